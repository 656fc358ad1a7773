"""`explain` and `diff`: reads their files, and yields an explanation for each task definition."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..model import TASK_DEFINITION, Resource
from ..model.comparison import why_unreadable
from ..provider.versions import NEWEST
from ..runner.config import Setting
from .definition_file import DefinitionFile, holds_containers
from .explanation import Explanation, explain_deployed, explain_pair, explain_step
from .files import InputError, read_json
from .rollbacks import Rollback, find_rollbacks
from .state import is_export, is_preview, read_export, read_preview
from .terminal import warn


@dataclass(frozen=True)
class Report:
    explanations: Iterable[Explanation]  # lazy, so that a large stack is never held parsed all at once
    rollbacks: Sequence[Rollback] = ()


def explain(args: Namespace, settings: Sequence[Setting]) -> Report:
    file = read_json(args.file)
    if is_export(file.value):
        tasks = [task for task in read_export(file, args.provider_version) if task.type == TASK_DEFINITION]
        if not tasks:
            raise InputError(file.name, "holds no task definition, so nothing could be checked")
        return Report(explain_deployed(task, settings) for task in tasks)
    if not is_preview(file.value):
        raise InputError(
            file.name,
            "is not the output of `pulumi stack export` or `pulumi preview --json`. "
            "For a task definition file, use `check` or `diff`",
        )
    preview = read_preview(file, args.provider_version)
    steps = [step for step in preview.steps if step.new.type == TASK_DEFINITION]
    rollbacks = list(find_rollbacks(preview.steps))
    if preview.failed:
        if not (steps or rollbacks):
            raise InputError(file.name, "is a preview that failed before it reached a task definition")
        warn("the preview failed, so it may not have reached every task definition.")
    return Report((explain_step(step, settings) for step in steps), rollbacks)


def diff(args: Namespace, settings: Sequence[Setting]) -> Report:
    old, new = (_read_definition(name, args) for name in (args.old, args.new))
    explanation = explain_pair(old, new, settings, None)
    if explanation.not_checked:
        explanation.not_checked = f"in {'NEW' if why_unreadable(new) else 'OLD'}, {explanation.not_checked}"
    about_host_port = any(cause.difference.path[-1:] == ("hostPort",) for cause in explanation.causes)
    if about_host_port and not (old["networkMode"].known or new["networkMode"].known):
        explanation.notes.append("Neither file gives the network mode. If it is awsvpc, pass --network-mode awsvpc")
    return Report([explanation])


def _read_definition(name: str, args: Namespace) -> Resource:
    file = read_json(name)
    if not holds_containers(file.value, named_by_user=True):
        hint = ". Use `explain` for that" if is_export(file.value) or is_preview(file.value) else ""
        raise InputError(file.name, f"is not a task definition or a list of containers{hint}")
    return DefinitionFile(file, args.provider_version or NEWEST, args.network_mode).resource
