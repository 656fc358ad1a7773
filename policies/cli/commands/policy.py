"""`policy`: prints one policy's page, or the list."""

from argparse import Namespace

from ...model import printable
from ...model.text import did_you_mean
from ...policy_pages import default_level, page
from ...rules import RULES
from ...runner.isolation import Warn
from ..reports import TextReport


def run(args: Namespace, _: Warn) -> TextReport:
    rules = {rule.name: rule for rule in RULES}
    if args.name is None:
        width = max(map(len, rules))
        return TextReport(
            text="\n".join(f"{rule.name:{width}}  {default_level(rule):15}  {rule.description}" for rule in RULES)
        )
    if args.name in rules:
        return TextReport(text=page(rules[args.name]))
    hint = did_you_mean(args.name, rules) or "`ecs-diff-guard policy` lists them."
    return TextReport(2, complaint=f"there is no policy `{printable(args.name)}`; {hint}")
