"""The one list of problems, and that the headline, `every_run` and the exit code all follow it."""

import json
import random
from argparse import Namespace

import pytest

from policies.cli.commands.verdict import fail_on
from policies.cli.output import FORMATS
from policies.cli.reports import DiagnosisReport
from policies.cli.safe import make_report_safe
from policies.diagnosis.result import exit_code
from policies.model import SERVICE, TASK_DEFINITION
from policies.model.opaque import UNKNOWN_STRING

from ..helpers import env, web
from ..pulumi_files import preview, state, step, values
from .previews import PLAIN, arn, ask, change, service, task, with_fields

FAULTY = values(web(environment=env(("FLAG", None))))
URN = f"urn:pulumi:dev::shop::{TASK_DEFINITION}::api"
EXEMPT = {"exempt": [{"resource": "*", "reason": "known"}]}


def printed(diagnosis, format_):
    report = make_report_safe(DiagnosisReport(command="explain", diagnoses=[diagnosis]), [format_])
    return "\n".join(FORMATS["why"][format_](report))


def answer(diagnosis):
    """Whether the headline says "every run", each service's `every_run`, and the exit code of `--fail-on perpetual`."""
    headline = printed(diagnosis, "text").partition("\n")[0]
    return (
        "on every run" in headline and "exempted" not in headline,
        [each["every_run"] for each in json.loads(printed(diagnosis, "json"))["services"]],
        exit_code(diagnosis.found, ["perpetual"]),
    )


@pytest.mark.parametrize("old", [PLAIN, None], ids=["deployed", "new"])
@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("mandatory", (True, [True], 1)),
        ("advisory", (False, [None], 0)),
        ("remediate", (False, [None], 0)),
        ("disabled", (False, [None], 0)),
        (EXEMPT, (False, [True], 0)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_fault_that_is_not_deployed_yet(old, setting, expected):
    definition = task(old, FAULTY)
    assert answer(ask([definition, service(definition)], config={"env-value-missing": setting})) == expected


def test_a_new_faulty_definition_without_a_service_fails_as_its_headline_says():
    assert answer(ask([task(None, FAULTY)])) == (True, [], 1)


def test_a_fault_that_only_a_replay_shows_leaves_it_open():
    definition = task(PLAIN, FAULTY)
    assert answer(ask([definition, service(definition)], replayed={URN: [()]})) == (False, [None], 0)


def test_an_advisory_policy_that_a_config_raises_does_not_make_a_diff_certain():
    definition = task(PLAIN, values(web(), cpu="1 vCPU"))
    diagnosis = ask([definition, service(definition)], config={"task-size-units": "mandatory"})
    assert answer(diagnosis) == (False, [None], 0)


def test_a_fault_that_its_service_ignores_recurs_on_the_definition():
    definition = task(PLAIN, FAULTY)
    ignoring = with_fields(
        service(definition, new={"taskDefinition": arn(1)}), new={"ignoreChanges": ["taskDefinition"]}
    )
    assert answer(ask([definition, ignoring])) == (True, [False], 1)


def test_explain_selects_a_new_fault_as_perpetual_too(cli):
    files = {"in.json": preview(task(None, FAULTY))}
    assert cli("explain", "in.json", "--fail-on=perpetual", files=files).code == 1


@pytest.mark.parametrize("command", ["check", "why"])
def test_fail_on_advisory_selects_mandatory_findings_too(command):
    chosen = fail_on(Namespace(command=command, fail_on=frozenset({"advisory"})))
    assert exit_code({"mandatory"}, chosen) == 1


@pytest.mark.parametrize("skipped", [False, True])
def test_a_deletion_is_open_if_a_callback_was_skipped_and_is_still_an_outage(skipped):
    diagnosis = ask([step("delete", state({}, type_=SERVICE), None)], may_miss_resources=skipped)
    assert [(each.fate, each.certain) for each in diagnosis.services] == [("deleted", not skipped)]
    assert diagnosis.services[0].every_run is (None if skipped else False)
    assert exit_code(diagnosis.found, ["outage"]) == 1


def test_one_changing_tag_in_several_images_is_one_problem():
    def images(tag):
        return [
            change(
                name,
                values(web(image=f"shop/{name}:1")),
                values(web(image=f"shop/{name}:{tag}")),
                TASK_DEFINITION,
                operation="replace",
            )
            for name in ("api", "mailer", "worker")
        ]

    [problem] = ask(images("5f3a9c1e"), images("77b0d2aa")).problems_of_kind("perpetual")
    assert len(problem.members) == 3


def generated_service(chance, name):
    """The steps of one service and its definition in two previews."""
    deployed = chance.choice([None, "clean", "clean", "faulty"])
    sent = chance.choice(["clean", "faulty", "edited", "changing", "unknown", "in units"])
    tag = chance.choice(["same", "same", "edited", "changing"])
    is_new, ignores, has_service = (chance.random() < share for share in (0.2, 0.2, 0.85))

    def in_preview(number):
        inputs = {
            "clean": PLAIN,
            "faulty": FAULTY,
            "edited": values(web(memory=256)),
            "changing": values(web(environment=env(("RUN", f"run-{number}")))),
            "unknown": PLAIN | {"containerDefinitions": UNKNOWN_STRING},
            "in units": values(web(), cpu="1 vCPU"),
        }
        stored = {"arn": arn(1), **values(web(environment=[]))} if deployed == "faulty" else {"arn": arn(1)}
        definition = change(name, inputs.get(deployed), inputs[sent], TASK_DEFINITION, stored, "replace")
        stays = definition["op"] == "same" or ignores
        tags = {"same": "a", "edited": "b", "changing": f"tag-{number}"}[tag]
        old = None if is_new else {"taskDefinition": arn(1), "tags": {"t": "a"}}
        new = {"taskDefinition": arn(1) if stays else UNKNOWN_STRING, "tags": {"t": tags}}
        own = change(name, old, new, SERVICE, taskDefinition=[definition])
        return [definition, *[with_fields(own, new={"ignoreChanges": ["taskDefinition"] * ignores})] * has_service]

    return in_preview(1), in_preview(2)


@pytest.mark.parametrize("seed", range(10))
def test_the_headline_every_run_and_the_exit_code_agree(seed):
    chance = random.Random(seed)
    outcomes = set()
    for _ in range(30):
        services = [generated_service(chance, f"s{number}") for number in range(chance.randint(1, 2))]
        first, second = ([each for previews in services for each in previews[index]] for index in (0, 1))
        setting = chance.choice(["mandatory", "mandatory", "advisory", "disabled", "remediate", EXEMPT])
        config = {"env-value-missing": setting, "changing-values": chance.choice(["advisory", "advisory", EXEMPT])}
        diagnosis = ask(first, second, config=config)
        says_every_run, every_run, code = answer(diagnosis)
        text = printed(diagnosis, "text")

        assert says_every_run == (code == 1), text
        if True in every_run:
            assert says_every_run or "only what is exempted changes on every run" in text, text
        named = [each.every_run for each in diagnosis.services if each.recurring]
        assert named == [True] * len(named), text
        if says_every_run:
            assert any(each.recurring for each in (*diagnosis.services, *diagnosis.others)), text
        outcomes.add(code)
    assert outcomes == {0, 1}


@pytest.mark.parametrize(
    ("skipped", "variables", "kinds"), [(False, [], ["rename"]), (True, [], []), (False, env(("ROLE", "mail")), [])]
)
def test_the_same_image_alone_makes_no_rename(skipped, variables, kinds):
    old_task = step("delete", state(values(web(environment=variables), family="old"), name="old"), None)
    uses_it = {"taskDefinition": [old_task["urn"]]}
    old = step("delete", state({}, name="old", type_=SERVICE, propertyDependencies=uses_it), None)
    new_task = task(None, PLAIN)
    new = change("new", None, {"taskDefinition": UNKNOWN_STRING}, SERVICE, taskDefinition=[new_task])
    diagnosis = ask([old_task, old, new_task, new], may_miss_resources=skipped)
    assert [warning.kind for each in diagnosis.services for warning in each.warnings] == kinds
