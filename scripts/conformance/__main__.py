"""`make conformance`. Exits 1 on any disagreement with the real provider."""

import json
import sys
from argparse import ArgumentParser

from policies.compare.resources import compare_resources
from policies.model import TASK_DEFINITION, Resource, Rule
from policies.provider.versions import Version
from standin.ecs_api import EcsApi

from .examples import rules_that_predict_a_diff, run_examples
from .pairs import Pair, generate
from .provider import changed_on_second_plan, literal

OLD, NEWEST = "5.31.0", "6.46.0"
PULUMI_AWS = {OLD: Version(6, 18, 0), NEWEST: Version(7, 31, 0)}  # inferred from what the releases contain


def build_for(rule: Rule) -> str:
    """An example names a provider version only where newer ones are not affected."""
    return OLD if rule.example.before[0].provider_version else NEWEST


def check_examples(build: str) -> int:
    faults = 0
    for outcome in run_examples(build, [rule for rule in rules_that_predict_a_diff() if build_for(rule) == build]):
        before, after = ("diffs" if diffs else "is clean" for diffs in (outcome.before_diffs, outcome.after_diffs))
        agrees = outcome.before_diffs and not outcome.after_diffs
        print(f"{build}  {outcome.rule.name}: before {before}, after {after}{'' if agrees else '  DISAGREES'}")
        faults += not agrees
    return faults


def predicts_diff(pair: Pair, build: str) -> bool:
    def task(text: str) -> Resource:
        inputs = {"containerDefinitions": text, "networkMode": pair.network_mode}
        return Resource(TASK_DEFINITION, "", "", inputs, provider_version=PULUMI_AWS[build])

    return bool(compare_resources(task(json.dumps(pair.stored)), task(pair.sent)).differences)


def check_pairs(build: str, seed: int, count: int) -> int:
    pairs = {f"pair-{number}": pair for number, pair in enumerate(generate(seed, count))}
    ecs = EcsApi(lambda request: request | {"containerDefinitions": pairs[request["family"]].stored})
    tasks = {
        name: {"family": name, "network_mode": pair.network_mode, "container_definitions": literal(pair.sent)}
        for name, pair in pairs.items()
    }
    changed = changed_on_second_plan(build, {"aws_ecs_task_definition": tasks}, ecs)
    wrong = [name for name, pair in pairs.items() if predicts_diff(pair, build) != changed[name]]
    for name in wrong:
        print(f"{build}  DISAGREES on {name}: {json.dumps({'diffs': changed[name], **vars(pairs[name])})}")
    diffs = sum(changed.values())
    print(f"{build}  {count - len(wrong)} of {count} pairs agree; the provider diffs on {diffs}", flush=True)
    return len(wrong)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pairs", type=int, default=500)
    args = parser.parse_args()
    return min(1, sum(check_examples(build) + check_pairs(build, args.seed, args.pairs) for build in PULUMI_AWS))


if __name__ == "__main__":
    sys.exit(main())
