"""Reads what the commands are given: the config, the files and the folders."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ...diagnosis.coverage import gaps_of
from ...diagnosis.result import Gap
from ...jsontext.syntax import UnreadableError, parse_json
from ...model import printable
from ...readers import Assumptions, Document, InputError, NoEcsError, OtherFormatError, read
from ...readers.files import decode, find_files, name_file, read_bytes
from ...runner.config import Setting, parse_config
from ...runner.isolation import Warn
from ...runner.policy_exceptions import ConfigError
from ..reports import NAME_LIMIT, FileRead, Report


def make_assumptions(args: Namespace) -> Assumptions:
    return Assumptions(args.provider_version, args.network_mode, args.placeholders)


def documents(args: Namespace, report: Report) -> Iterator[Document]:
    """Reads the files one at a time, so that only one is in memory. What cannot be read is noted in `report`."""
    for file, named_by_user in find_files(args.files, args.exclude, report.errors).items():
        try:
            document = read(file, make_assumptions(args), named_by_user=named_by_user)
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
    report.gaps += gaps_of(document)
    report.read.append(FileRead(document.name, document.kind, document.stack))


def read_config(file: str | None, warn: Warn) -> tuple[Any, tuple[Setting, ...]]:
    """Reads the file of `--config`. Returns it as it is written, and the setting of each policy."""
    if file is None:
        return {}, parse_config({})
    name, data = name_file(file), read_bytes(file)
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
