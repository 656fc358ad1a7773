"""The perpetual diff itself, with one task definition for each remediation."""

from ..helpers import env, web
from .programs import created, program

HEALTH = {"command": ["CMD", "true"]}
ROUTER = {"firelensConfiguration": {"type": "fluentbit"}, "logConfiguration": {"logDriver": "awsfirelens"}}

# By policy: the fault, and what the remediation makes of it.
CASES = {
    "env-value-missing": ({"environment": env(("A", "1"), ("B", None))}, {"environment": env(("A", "1"))}),
    "env-name-duplicate": ({"environment": env(("A", "1"), ("A", "1"))}, {"environment": env(("A", "1"))}),
    "health-check-defaults": (
        {"healthCheck": HEALTH},
        {"healthCheck": {**HEALTH, "interval": 30, "timeout": 5, "retries": 3}},
    ),
    "firelens-user": (ROUTER, {**ROUTER, "user": "0"}),
    "capabilities-lists": (
        {"linuxParameters": {"capabilities": {"drop": ["ALL"]}}},
        {"linuxParameters": {"capabilities": {"drop": ["ALL"], "add": []}}},
    ),
}
REMEDIATE = dict.fromkeys(CASES, "remediate")
ALL_REPLACED = sorted(("replace", name) for name in CASES)


def faults(image="nginx"):
    return {name: [web(image=image, **fault)] for name, (fault, _) in CASES.items()}


def deploy(stack, definitions, **options):
    stack.write_program(
        program(f"""
        for name, containers in {definitions!r}.items():
            task(name, containers, ResourceOptions(version="6.40.0") if name == "health-check-defaults" else None)
        """)
    )
    run = stack.up(**options)
    assert run.exit_code == 0, run.display
    return run


def test_without_the_pack_the_second_up_replaces(stack):
    control = {"forgiven": [web(environment=env(("B", "1"), ("A", "1")), healthCheck=HEALTH)]}
    assert created(deploy(stack, faults() | control, pack=None)) == faults() | control
    second = deploy(stack, faults() | control, pack=None)
    assert (sorted(second.changes), created(second)) == (ALL_REPLACED, faults())


def test_with_the_pack_it_settles_even_after_a_replacement(stack):
    first = deploy(stack, faults(), config=REMEDIATE)
    assert created(first) == {name: [web(**cure)] for name, (_, cure) in CASES.items()}
    second = deploy(stack, faults(), config=REMEDIATE)
    assert (second.changes, second.calls) == ([], [])

    third = deploy(stack, faults("nginx:2"), config=REMEDIATE)
    assert sorted(third.changes) == ALL_REPLACED
    # The engine discards remediations when it replaces a resource. They must still match what ECS then stores.
    assert created(third) == faults("nginx:2")
    fourth = deploy(stack, faults("nginx:2"), config=REMEDIATE)
    assert (fourth.changes, fourth.calls) == ([], [])
    assert first.violations + second.violations + third.violations + fourth.violations == []
