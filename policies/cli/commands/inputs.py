"""Reads what the commands are given: the config, the files and the folders."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ...explain.coverage import services_without_a_task
from ...jsontext.syntax import UnreadableError, parse_json
from ...model import printable
from ...readers import Assumptions, Document, InputError, NoEcsError, OtherFormatError, read
from ...readers.files import decode, find_files, name_of, read_bytes
from ...runner.config import Setting, parse_config
from ...runner.isolation import Warn
from ...runner.policy_exceptions import ConfigError
from ..reports import NAME_LIMIT, FileRead, Gap, Report

_FAILED = "the preview failed, so it may not have reached every resource. Mend its error, and preview again"
_UNREAD = "no policy reads this type of ECS resource"
_BY_HAND = "For a type that is not read, see `pulumi preview --diff`"
_IN_AN_APPLY = (
    "its task definition is not known yet, and comes from none in this preview. "
    "One that is made inside an `apply` does not exist until that can run"
)
_OUT_OF_THE_APPLY = "Make each task definition outside any `apply`, and pass it the Outputs"


def assumptions_of(args: Namespace) -> Assumptions:
    return Assumptions(args.provider_version, args.network_mode, args.placeholders)


def documents(args: Namespace, report: Report) -> Iterator[Document]:
    """One at a time, so that only one is in memory. What cannot be read goes into `report`."""
    for file, named_by_user in find_files(args.files, args.exclude, report.errors).items():
        try:
            document = read(file, assumptions_of(args), named_by_user=named_by_user)
        except InputError as error:
            if isinstance(error, NoEcsError) and (args.allow_empty or not named_by_user):
                report.other_files += 1
            elif isinstance(error, OtherFormatError) and not named_by_user:
                report.gaps.append(Gap(error.file, f"it {error.problem}"))
            else:
                report.errors.append(error)
            continue
        note_read(document, report)
        yield document


def note_read(document: Document, report: Report) -> None:
    if document.failed:
        report.gaps.append(Gap(document.name, _FAILED, failed=True))
    report.gaps += (Gap(document.name, _UNREAD, resource=urn, next_step=_BY_HAND) for urn in document.unread)
    for service in services_without_a_task(document):
        report.gaps.append(Gap(document.name, _IN_AN_APPLY, resource=service.urn, next_step=_OUT_OF_THE_APPLY))
    report.read.append(FileRead(document.name, document.kind, document.stack))


def read_config(file: str | None, warn: Warn) -> tuple[Any, tuple[Setting, ...]]:
    """The config as it is written, and what it means."""
    if file is None:
        return {}, parse_config({})
    name, data = name_of(file), read_bytes(file)
    if json.detect_encoding(data) != "utf-8":
        warn(
            f"{printable(name, NAME_LIMIT)} has a byte-order mark or is UTF-16. It works here, but Pulumi aborts "
            "on it. Save it as UTF-8 without a byte-order mark."
        )
    text = decode(name, data)
    try:
        config = parse_json(text) if text.strip() else {}  # Pulumi accepts an empty config file
        return config, parse_config(config, warn)
    except UnreadableError as error:
        raise InputError(name, f"{error.problem}. Fix: {error.fix}") from None
    except ConfigError as error:
        raise InputError(name, f"is not a valid config: {error}") from None
