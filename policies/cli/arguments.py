"""The commands' arguments and help."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from datetime import date
from pathlib import Path
from typing import NoReturn

from .. import __version__
from ..ecs.shapes import NETWORK_MODES
from ..model import printable
from ..provider.versions import Version, parse_version
from ..runner.exemptions import parse_day, today
from .output import FORMATS

_EXAMPLES = {
    "why": """\
  ecs-diff-guard why
  ecs-diff-guard why --cwd infra --stack prod --refresh -- --config-file other.yaml
  ecs-diff-guard why --stack dev --stack prod --output markdown=why.md""",
    "check": """\
  ecs-diff-guard check task-definition.json services/
  pulumi stack export | ecs-diff-guard check -""",
    "explain": """\
  pulumi preview --json | ecs-diff-guard explain -
  pulumi stack export --show-secrets | ecs-diff-guard explain -""",
    "diff": """\
  aws ecs describe-task-definition --task-definition api | ecs-diff-guard diff - containers.json""",
    "baseline": """\
  ecs-diff-guard baseline exports/ --config enforce.json --expires 2027-06-30 > ours.json""",
    "policy": """\
  ecs-diff-guard policy env-value-missing""",
}
_LONGEST_ERROR = 1000
_CHECK_WORDS = ("mandatory", "advisory", "unchecked")
_EXPLAIN_WORDS = ("perpetual", "edit", "drift", "unexplained", "refused", "rollback", "stale", "outage", "unchecked")


def _epilog(*commands: str, exit_1: str | None) -> str:
    examples = "\n".join(_EXAMPLES[command] for command in commands)
    codes = f"0 clean; 1 {exit_1}" if exit_1 else "0 done"
    return f"examples:\n{examples}\n\nexit codes: {codes}; 2 unusable input, Pulumi failed, or nothing could be checked"


class _LastValueWins(Action):
    """Stores an option's value as argparse does by default, and notes each option that is repeated."""

    def __call__(self, parser: ArgumentParser, args: Namespace, values: object, option: str | None = None) -> None:
        if option and self.dest in vars(args).setdefault("given", set()):
            vars(args).setdefault("repeated", {})[self.option_strings[0]] = None
        vars(args).setdefault("given", set()).add(self.dest)
        setattr(args, self.dest, values)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Reports a usage error. The message is escaped first, since it repeats the arguments as they were given."""
        super().error(printable(message, _LONGEST_ERROR))


def _output(text: str) -> tuple[str, Path]:
    format_, _, file = text.partition("=")
    if format_ not in FORMATS["why"] or file in ("", "-"):
        raise ArgumentTypeError(
            f"give a format and a file, as in markdown=why.md. The formats: {', '.join(FORMATS['why'])}"
        )
    return format_, Path(file).expanduser()


def _version(text: str) -> Version:
    if version := parse_version(text):
        return version
    raise ArgumentTypeError("give a version of pulumi-aws, such as 6.66.2")


def _last_day(text: str) -> date:
    day = parse_day(text)
    if day is None or day < today():
        raise ArgumentTypeError("give a day of the calendar that has not passed, as YYYY-MM-DD")
    return day


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="ecs-diff-guard",
        description="Finds what makes Pulumi replace an ECS task definition on every run. Start with `why`.",
        epilog=_epilog(*_EXAMPLES, exit_1="a mandatory finding or a difference"),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"ecs-diff-guard {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, exit_1: str | None = None) -> ArgumentParser:
        made = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=_epilog(name, exit_1=exit_1),
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,  # an abbreviation would stop working when a later option shares it
        )
        made.register("action", None, _LastValueWins)
        return made

    why = command(
        "why",
        "run `pulumi preview`, and say what it does to each service, and why",
        "a change on every run, or a mandatory finding",
    )
    _add_why(why)
    replaced = "a difference forces replacement"
    rolled_back = f"{replaced}, or a service rolls back"
    check = command("check", "run the policies on definition files, folders or a stack export", "a mandatory finding")
    _add_inputs(check, "a definition file or template, a stack export, a preview, or a folder to search")
    explain = command("explain", "say why a task definition, a service or a resource around it changes", rolled_back)
    _add_inputs(explain, "from `pulumi stack export` or `pulumi preview --json`, or a folder to search")
    diff = command("diff", "compare two definition files as the provider does", replaced)
    diff.add_argument("old", metavar="OLD", help="what ECS stored; `-` is standard input")
    diff.add_argument("new", metavar="NEW", help="what the program sends")
    _add_options(check, list(FORMATS["check"]))
    for name, each in (("explain", explain), ("diff", diff)):
        _add_options(each, list(FORMATS[name]))
        each.add_argument("--full", action="store_true", help="print the whole definition, with differences marked")
    for each in (why, explain):
        each.add_argument("--verbose", action="store_true", help="print the evidence for each verdict")
    _add_fail_on(check, _CHECK_WORDS)
    _add_fail_on(explain, _EXPLAIN_WORDS)
    baseline = command("baseline", "print the config, with an exemption for each finding that blocks today")
    _add_inputs(baseline, "as for check")
    _add_settings(baseline)
    baseline.add_argument("--expires", type=_last_day, metavar="DATE", help="the last day of the new exemptions")
    baseline.add_argument("--all-stacks", action="store_true", help="let them hold in each stack of the same project")
    baseline.set_defaults(format="text", show_values=False, fail_on=frozenset())
    policy = command("policy", "print one policy's page, or list them all")
    policy.add_argument("name", nargs="?", metavar="NAME")
    policy.set_defaults(format="text")
    commands.add_parser("mocks").set_defaults(format="json")  # without `help`, it is not listed
    return parser


def _add_why(why: ArgumentParser) -> None:
    why.add_argument("--cwd", "-C", action="append", metavar="DIR", help="the folder of a Pulumi project; repeatable")
    why.add_argument(
        "--stack", "-s", action="append", metavar="NAME", help="a stack (default: the one that is selected); repeatable"
    )
    why.add_argument(
        "--output", action="append", type=_output, metavar="FORMAT=FILE", help="write one more format; repeatable"
    )
    why.add_argument("--refresh", action="store_true", help="also find what was changed outside Pulumi")
    why.add_argument(
        "--replay",
        action="store_true",
        help="also run the program's own callbacks on placeholders, to see more; their side effects will happen",
    )
    why.add_argument("--allow-empty", action="store_true", help="exit 0 if the stack has no ECS in it")
    why.add_argument("--full", action="store_true", help="print the whole definition, with differences marked")
    _add_options(why, list(FORMATS["why"]), for_files=False)
    _add_fail_on(why, tuple(dict.fromkeys((*_EXPLAIN_WORDS, *_CHECK_WORDS))))
    why.add_argument("pulumi_arguments", nargs="*", metavar="-- PULUMI ARGS", help="passed on to `pulumi preview`")


def _add_inputs(command: ArgumentParser, files: str) -> None:
    command.add_argument("files", nargs="+", metavar="FILE", help=f"{files}; `-` is standard input")
    command.add_argument(
        "--exclude", action="append", default=[], metavar="GLOB", help="leave out a name or path; repeatable"
    )
    command.add_argument("--allow-empty", action="store_true", help="exit 0 if the input has no ECS in it")


def _add_fail_on(command: ArgumentParser, words: tuple[str, ...]) -> None:
    def parse(text: str) -> frozenset[str]:
        chosen = frozenset(word.strip().lower() for word in text.split(","))
        if not chosen <= set(words):
            raise ArgumentTypeError(f"give one or more of these, joined by commas: {', '.join(words)}")
        return chosen

    command.add_argument("--fail-on", type=parse, metavar="WORD,...", help=f"what exits 1: {', '.join(words)}")


def _add_options(command: ArgumentParser, formats: list[str], *, for_files: bool = True) -> None:
    command.add_argument("--format", choices=formats, default="text", help="what to print (default: text)")
    command.add_argument(
        "--show-values",
        action="store_true",
        help="print values, which may be secret" if for_files else "print the values that are not secret",
    )
    _add_settings(command, for_files=for_files)


def _add_settings(command: ArgumentParser, *, for_files: bool = True) -> None:
    command.add_argument(
        "--provider-version",
        type=_version,
        metavar="VERSION",
        help="the version of pulumi-aws (default: from the state, else the newest)",
    )
    command.add_argument("--config", metavar="FILE", help="the same file as for --policy-pack-config")
    if not for_files:
        return
    command.add_argument(
        "--network-mode",
        choices=NETWORK_MODES,
        help="for a definition file that does not give one",
    )
    command.add_argument(
        "--no-placeholders",
        dest="placeholders",
        action="store_false",
        help="read a definition file as it stands: ${...}, <NAME> and the like are text",
    )
