"""Flags a health check that leaves out `interval`, `timeout` or `retries`.

ECS fills in `interval` 30, `timeout` 5 and `retries` 3. pulumi-aws forgives the timeout from 6.42.1, and the other two
from 6.50.0. The policy fires on every version, and says whether yours diffs. awsx brings its own version of the
provider.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..ecs.shapes import HEALTH_CHECK_DEFAULTS
from ..model import Context, Finding, Resource, Rule, listed
from ..model.resource_types import PACKAGED_AWSX
from ..provider.versions import FORGIVES_HEALTH_CHECK_DEFAULT, Version
from ..rulekit.advice import REPLACES, find_component, upgrade_to
from ..rulekit.samples import example, sample_task


def check(task: Resource, context: Context) -> Iterator[Finding]:
    version = task.provider_version
    for container in task.containers:
        health = container["healthCheck"]
        missing = {name: value for name, value in HEALTH_CHECK_DEFAULTS.items() if health[name].absent}
        if not missing or not health["command"].given:
            continue
        forgiven_from = max(FORGIVES_HEALTH_CHECK_DEFAULT[name].first for name in missing)
        if version is None:
            effect = f"The provider's version is unknown; before {forgiven_from}, every `pulumi up` replaces the task"
        elif version < forgiven_from:
            effect = f"On {version} that counts as a change, {REPLACES}"
        elif context.options.get("onlyAffectedProviders"):
            continue
        else:
            effect = f"There is no diff on {version}, but there is one before {forgiven_from}"
        fix = "add " + listed(f'"{name}": {value}' for name, value in missing.items())
        if version and version < forgiven_from and find_component(task) in PACKAGED_AWSX:
            fix += f", or {upgrade_to(forgiven_from, task)}"
        place = health[next(iter(missing))] if len(missing) == 1 else health
        finding = place.finding(
            f"{health} has no {listed(missing, 'or')}",
            f"ECS stores its {'default' if len(missing) == 1 else 'defaults'}. {effect}",
            fix,
            [edit for name, value in missing.items() for edit in health[name].set(value, safe=True)],
            explains=[health[name] for name in missing],
        )
        yield replace(finding, is_forgiven=version is not None and version >= forgiven_from)


_COMMAND = {"command": ["CMD", "/healthz"]}

RULE = Rule(
    name="health-check-defaults",
    description="Health checks should state their interval, timeout and retries.",
    title="Health checks state their defaults",
    level="advisory",
    severity="medium",
    tags=("task-definition", "perpetual-diff"),
    why=__doc__,
    check=check,
    options={
        "onlyAffectedProviders": {
            "type": "boolean",
            "default": False,
            "description": "Stay silent where the version of pulumi-aws is known to forgive the missing settings.",
        }
    },
    fix="State `interval`, `timeout` and `retries`.",
    remediates="Adds the defaults that ECS would store.",
    evidence=("pulumi/pulumi-aws#1738", "pulumi/pulumi-aws#847", "hashicorp/terraform-provider-aws#22060"),
    example=example(
        sample_task({"healthCheck": _COMMAND}),
        sample_task({"healthCheck": {**_COMMAND, **HEALTH_CHECK_DEFAULTS}}),
        provider=Version(6, 18, 0),
    ),
)
