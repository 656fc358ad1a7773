"""Flags a listener or a listener rule that a blue/green deployment switches, while Pulumi still manages its actions.

Each deployment, by ECS itself or by CodeDeploy, points it at the other target group. After a refresh, `pulumi up` puts
the program's actions back, and so sends traffic to the group that is now idle. That ECS's `testListenerRule` is changed
in the same way is inferred.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from ..model import SERVICE, Context, Example, Finding, Node, Resource, Rule, Stack, quoted
from ..model.resource_types import LISTENER_RULES, LISTENERS, TARGET_GROUPS
from ..rulekit.advice import how_to_ignore
from ..rulekit.links import Link
from ..rulekit.samples import LOAD_BALANCING, sample


@dataclass(frozen=True)
class _Switch:
    """What the deployments of one service switch."""

    service: Resource
    link: Link  # to its target groups under CodeDeploy, and else to its listener rules
    by_code_deploy: bool = False
    inferred: bool = False


def check(listener: Resource, context: Context) -> Iterator[Finding]:
    if not (switches := _switches(context.stack)):
        return
    noun, name = ("listener", "defaultActions") if listener.type in LISTENERS else ("rule", "actions")
    if any(_ignores_forwarding(listener, action) for action in listener[name]):
        return
    itself, groups = (
        Link.identify(listener),
        Link.to(_forwarded_to(listener[name]), listener.sources(name, *TARGET_GROUPS)),
    )
    switch = next((each for each in switches if each.link.meets(groups if each.by_code_deploy else itself)), None)
    if switch:
        deployer = "CodeDeploy" if switch.by_code_deploy else "ECS"
        basis = " (inferred, as it may be the test rule)" if switch.inferred else ""
        finding = listener[name].finding(
            f'{deployer} switches this {noun} on each deployment of "{quoted(switch.service.name)}"{basis}, '
            f"but Pulumi still manages `{name}`",
            "After a deployment and a refresh, `pulumi up` sends traffic back to the idle target group",
            how_to_ignore(listener, name, noun=noun),
        )
        yield replace(finding, inferred=switch.inferred)


def _ignores_forwarding(listener: Resource, action: Node) -> bool:
    field = "targetGroupArn" if action["forward"].absent else "forward"
    return not action[field].absent and listener.ignores(*action.address, field, partly=True)


def _forwarded_to(actions: Node) -> Iterator[Node]:
    if actions.unknown:
        yield actions
    for action in actions:
        groups = action["forward"]["targetGroups"]
        yield action["targetGroupArn"]
        yield from [groups] if groups.unknown else (group["arn"] for group in groups)


@lru_cache(maxsize=1)
def _switches(stack: Stack) -> list[_Switch]:
    found = [switch for service in stack.resources_of_type(SERVICE) for switch in _find_switches(service)]
    return sorted(found, key=lambda switch: switch.inferred)


def _find_switches(service: Resource) -> Iterator[_Switch]:
    given = service["loadBalancers"]
    if service["deploymentController"]["type"].text == "CODE_DEPLOY":
        balancers = [given] if given.unknown else [*given, *service.output("loadBalancers")]
        urns = service.sources("loadBalancers", *TARGET_GROUPS)
        yield _Switch(service, Link.to((each["targetGroupArn"] for each in balancers), urns), by_code_deploy=True)
    elif service["deploymentConfiguration"]["strategy"].text != "ROLLING":
        urns = service.sources("loadBalancers", *LISTENER_RULES, *LISTENERS)
        production, test = (
            Link.to((balancer["advancedConfiguration"][name] for balancer in given), urns)
            for name in ("productionListenerRule", "testListenerRule")
        )
        # While both ARNs are unknown, the dependencies do not say which of two rules is which.
        if not test.complete and len(urns) > 1:
            production = replace(production, urns=frozenset())
        if production.values or production.urns:
            yield _Switch(service, production)
        if test.values or test.urns:
            yield _Switch(service, test, inferred=True)


_BLUE = f"{LOAD_BALANCING}targetgroup/blue/1"
_RULE = {
    "listenerArn": f"{LOAD_BALANCING}listener/app/shop/1/2",
    "priority": 1,
    "conditions": [{"pathPattern": {"values": ["/*"]}}],
    "actions": [{"type": "forward", "targetGroupArn": _BLUE}],
}
_CODE_DEPLOY = {"deploymentController": {"type": "CODE_DEPLOY"}, "loadBalancers": [{"targetGroupArn": _BLUE}]}
_SERVICE = sample(SERVICE, _CODE_DEPLOY, "taskDefinition", "loadBalancers")

RULE = Rule(
    name="blue-green-listener",
    description="Pulumi should leave alone the listener that a blue/green deployment switches.",
    title="Blue/green listeners are left alone",
    level="advisory",
    severity="high",
    tags=("load-balancer", "drift"),
    why=__doc__,
    scope="stack",
    types=frozenset({*LISTENERS, *LISTENER_RULES}),
    reads=frozenset({SERVICE, *TARGET_GROUPS}),
    check=check,
    fix="Ignore changes to a rule's `actions`, or to a listener's `defaultActions`.",
    evidence=(
        "hashicorp/terraform-provider-aws#43905",
        "terraform-aws-modules/terraform-aws-alb#409",
        "terraform-aws-modules/terraform-aws-alb#322",
    ),
    example=Example(
        (sample(LISTENER_RULES[0], _RULE), _SERVICE), (sample(LISTENER_RULES[0], _RULE, "actions"), _SERVICE)
    ),
)
