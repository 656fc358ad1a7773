"""The output formats of `explain` and `diff`."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..model import Opaque, printable
from ..model.comparison import locate, stored_against_sent, subject
from ..provider.difference import LISTS, OBJECTS, Difference
from ..runner.messages import in_container, sentence
from .explain import Report
from .explanation import Cause, Explanation
from .full_view import full_view
from .rollbacks import Rollback
from .terminal import complain, counted, paint, title

_MARKS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}
_ORIGINS = {"perpetual": "on every run", "edit": "your edit", "drift": "changed outside Pulumi"}
_EDITED = {"added": "the program now sends {}", "removed": "the program no longer sends {}", "changed": "{} changed"}
_FILES = {"added": "{} is only in NEW", "removed": "{} is only in OLD", "changed": "{} changed"}
_MAX_CAUSES = 100


def print_report(report: Report, args: Namespace) -> int:
    """Returns the exit code."""
    entries, checked, differing = [], Counter[bool](), bool(report.rollbacks)
    for explanation in report.explanations:
        checked[not explanation.not_checked] += 1
        differing = differing or bool(explanation.causes)
        if args.format == "json":
            entries.append(_json_entry(explanation, args.show_values))
        else:
            print("\n" * (checked.total() > 1) + "\n".join(_text_lines(explanation, args)))
    if args.format == "json":
        print(json.dumps({"resources": entries, "rollbacks": list(map(_rollback_json, report.rollbacks))}, indent=2))
    else:
        if not checked:
            print("This preview changes no task definition.")
        for rollback in report.rollbacks:
            print(f"\n{_rollback_text(rollback)}")
    if checked[False] and not (checked[True] or differing):
        complain("nothing could be checked.")
        return 2
    return int(differing)


def _text_lines(explanation: Explanation, args: Namespace) -> Iterator[str]:
    causes = explanation.causes
    if causes:
        verdict = paint(f"{counted(len(causes), 'difference')} force{'s' * (len(causes) == 1)} replacement", "red")
    elif explanation.not_checked:
        verdict = paint("not checked", "yellow")
    else:
        verdict = paint("no difference forces replacement", "green")
    yield f"{paint(title(explanation.new), 'bold')}: {verdict}"
    if explanation.not_checked:
        yield f"  {'Otherwise not checked: ' * bool(causes)}{sentence(explanation.not_checked)}"
    for cause in causes[:_MAX_CAUSES]:
        yield from _cause_lines(cause, args.show_values)
    if len(causes) > _MAX_CAUSES:
        yield f"  ... and {len(causes) - _MAX_CAUSES} more; --format json lists them all."
    if explanation.forgiven:
        yield paint(f"  {_noise(explanation)}", "dim")
    yield from (f"  {sentence(note)}" for note in explanation.notes)
    if args.full and not explanation.not_checked:
        yield ""
        yield from full_view(explanation, show_values=args.show_values)


def _cause_lines(cause: Cause, show_values: bool) -> Iterator[str]:
    difference = cause.difference
    origin = f" ({_ORIGINS[cause.origin]})" if cause.origin else ""
    yield f"  {paint(*_MARKS[difference.change])} {in_container(locate(difference)[0], _words(cause))}{origin}."
    if show_values:
        for label, value in _values(difference).items():
            if value is not None:
                yield f"      {label}: {printable(json.dumps(value, ensure_ascii=False), 2000)}"
    if cause.policy:
        yield f"      Policy: {cause.policy}"
    if cause.fix:
        yield f"      Fix: {sentence(cause.fix)}"
    elif cause.origin == "perpetual":
        yield "      No policy knows this cause. Fix: send what ECS stored" + (
            "." if show_values else "; --show-values prints it."
        )


def _words(cause: Cause) -> str:
    if cause.origin in ("perpetual", "drift"):
        return stored_against_sent(cause.difference)
    return (_EDITED if cause.origin else _FILES)[cause.difference.change].format(subject(cause.difference))


def _noise(explanation: Explanation) -> str:
    kinds = dict.fromkeys(
        "order" if noise.reordered else printable(str(noise.path[-1])) for noise in explanation.forgiven
    )
    examples = ", ".join(list(kinds)[:4]) + (", ..." if len(kinds) > 4 else "")
    harmless = counted(len(explanation.forgiven), "harmless difference")
    return f"{harmless} forgiven by {explanation.new.provider_version}: {examples}"


def _rollback_text(rollback: Rollback) -> str:
    verdict = paint(f"moves back to an older revision, from {rollback.running} to {rollback.planned}", "red")
    return (
        f"{paint(title(rollback.service), 'bold')}: {verdict}\n"
        "  If that is not your intent, `pulumi up` undoes a deployment that was made outside Pulumi.\n"
        f"  Fix: {sentence(rollback.fix)}"
    )


def _rollback_json(rollback: Rollback) -> dict[str, Any]:
    return {"resource": rollback.service.urn, "from": rollback.running, "to": rollback.planned, "fix": rollback.fix}


def _json_entry(explanation: Explanation, show_values: bool) -> dict[str, Any]:
    differences = []
    for cause in explanation.causes:
        container, path = locate(cause.difference)
        differences.append(
            {
                "container": container,
                "path": path,
                "change": cause.difference.change,
                "origin": cause.origin,
                "policy": cause.policy,
                "fix": cause.fix,
                **(_values(cause.difference) if show_values else {}),
            }
        )
    return {
        "resource": explanation.new.urn,
        "checked": not explanation.not_checked,
        "reason": explanation.not_checked,
        "differences": differences,
        "forgiven": len(explanation.forgiven),
        "notes": explanation.notes,
    }


def _values(difference: Difference) -> dict[str, Any]:
    if difference.reordered:
        sides = {"old": difference.old, "new": difference.new}
        return {side: [entry.get("name") for entry in value if entry] for side, value in sides.items()}
    return {"old": _plain(difference.old), "new": _plain(difference.new)}


def _plain(value: Any) -> Any:
    if isinstance(value, Opaque):
        return f"[{value.value}]"
    if isinstance(value, LISTS):
        return [_plain(entry) for entry in value if entry is not None]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, OBJECTS) else value
