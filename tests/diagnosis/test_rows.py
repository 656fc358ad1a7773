"""A row says enough for a review, in the text and in Markdown."""

import re

import pytest

from policies.cli.output import FORMATS
from policies.cli.output.markdown_text import write_prose
from policies.cli.reports import DiagnosisReport
from policies.cli.safe import make_report_safe
from policies.model import SERVICE, TASK_DEFINITION
from policies.model.known_secrets import KnownSecrets

from ..helpers import env, web
from ..pulumi_files import secret, state, step, values
from .previews import PLAIN, arn, ask, change, service, task, with_fields

DIGEST = "sha256:" + "0123456789abcdef" * 4
OTHER_DIGEST = "sha256:" + "fedcba9876543210" * 4


def printed(steps, format_="text", **evidence):
    report = make_report_safe(DiagnosisReport(command="explain", diagnoses=[ask(steps, **evidence)]), [format_])
    return "\n".join(FORMATS["why"][format_](report))


def table(steps, **evidence):
    return [re.split(r"   +", line.strip()) for line in printed(steps, **evidence).split("\n\n")[1].splitlines()]


def why_of_an_edit(old, new, **evidence):
    definition = task(old, new)
    [[_, _, why]] = table([definition, service(definition)], **evidence)
    return why


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (
            values(web(image="shop/api:1.4.2", environment=env(("DEBUG", "1"), ("MODE", "a")))),
            values(web(image="shop/api:1.5.0", environment=env(("SENTRY_DSN", "x"), ("MODE", "b")))),
            "web: image 1.4.2 -> 1.5.0, adds SENTRY_DSN, changes MODE, removes DEBUG",
        ),
        (PLAIN, values(web(environment=env(("FLAG", "1")))), "web: adds FLAG"),
        (values(web(), web(name="sidecar")), PLAIN, 'removes the container "sidecar"'),
        (
            values(web(memory=512), memory="1024"),
            values(web(memory=1024), memory="2048"),
            "web: `memory` 512 -> 1024; the task's `memory` 1024 -> 2048",
        ),
    ],
    ids=["variables", "first variable", "container", "memory"],
)
def test_an_edit(old, new, why):
    assert why_of_an_edit(old, new) == why


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("host:5000/app", "host:5000/app:2", "latest -> 2"),
        (f"app@{DIGEST}", f"app@{OTHER_DIGEST}", "0123456789ab -> fedcba987654"),
        (f"app:1@{DIGEST}", f"app:1@{OTHER_DIGEST}", "0123456789ab -> fedcba987654"),
        (f"app:1@{DIGEST}", f"app:2@{OTHER_DIGEST}", "1 -> 2"),
        ("app:1", f"app@{DIGEST}", "1 -> 0123456789ab"),
        ("user:password@host/app", "user:other@host/app", None),
        ("private/one:1", "private/two:1", "from another repository"),
    ],
)
def test_an_image_shows_its_tag_or_digest_and_nothing_else(old, new, why):
    expected = f"web: image {why}" if why else "web: changes `image`"
    assert why_of_an_edit(values(web(image=old)), values(web(image=new))) == expected


def test_the_tags_of_a_secret_image_stay_hidden():
    old, new = values(web(image="tulip/app:1")), values(web(image="tulip/app:2"))
    assert why_of_an_edit(old, new, secrets=KnownSecrets(lambda: ["tulip"])) == "web: changes `image`"
    marked = new | {"containerDefinitions": secret(value=new["containerDefinitions"])}
    assert why_of_an_edit(old, marked) == "web: changes `image`"


def tagged(name):
    return change(name, {"tags": {"team": "a"}}, {"tags": {"team": "b"}}, SERVICE)


def by_tag(entry):
    return with_fields(entry, detailedDiff={"tags.team": {"kind": "update"}})


def test_services_with_the_same_fate_and_reasons_share_a_row():
    names = ["mailer", "cron", *(f"worker-{number}" for number in range(10))]
    assert table([by_tag(tagged(name)) for name in names]) == [
        ["cron, mailer + 10 more", "updated", "tag `team` changes"]
    ]


def test_each_service_with_a_warning_keeps_its_row():
    steps = [change(name, {"desiredCount": 2}, {"desiredCount": 0}, SERVICE) for name in ("a", "b")]
    assert table(steps) == [[name, "scaled to zero", "`desiredCount` 2 -> 0"] for name in ("a", "b")]


def refused():
    inputs = {"deploymentController": {"type": "CODE_DEPLOY"}, "loadBalancers": [{"targetGroupArn": "a"}]}
    old, new = (inputs | {"networkConfiguration": {"subnets": [subnet]}} for subnet in "ab")
    return [
        with_fields(change("checkout", old, new, SERVICE), new={"ignoreChanges": ["taskDefinition", "loadBalancers"]})
    ]


def test_a_refused_update_says_so_in_its_row_and_in_the_headline():
    assert table(refused())[0][:2] == ["checkout", "ECS will refuse it"]
    assert table(refused())[0][2].startswith("CodeDeploy owns `networkConfiguration`")
    assert printed(refused()).startswith("shop/dev: this run updates 1 service. ECS will refuse checkout.")


def test_a_warning_stands_in_view_in_markdown():
    said = printed(refused(), "markdown")
    assert "**Warning (refused)**: for checkout, ECS will refuse this update" in said
    assert not re.search("<details>|```", said)


def test_a_long_name_does_not_move_the_columns():
    deleted = step("delete", state({}, type_=SERVICE), None)
    lines = printed([deleted, change("y" * 60, None, {"taskDefinition": arn(1)}, SERVICE)]).split("\n\n")[1]
    assert lines.splitlines() == [
        "  api   deleted   it is no longer in the program",
        f"  {'y' * 60}",
        "        created   it is new",
    ]


def test_services_are_not_listed_again_under_the_names_of_their_definitions():
    faulty = values(web(environment=env(("FLAG", None))))
    place = {"sourcePosition": "project:///index.ts#3"}
    steps = []
    for name in ("api", "worker"):
        definition = with_fields(change(name, None, faulty, TASK_DEFINITION), new=place)
        steps += [definition, change(name, None, {"taskDefinition": arn(1)}, SERVICE, taskDefinition=[definition])]
    said = printed(steps)
    assert 'In: api (task definition, container "web"), worker (task definition, container "web")' in said
    assert "Services:" not in said


@pytest.mark.parametrize(
    ("line", "markdown"),
    [
        ('the task "api" sets `cpu`, twice.', 'the task "api" sets `cpu`, twice.'),
        ('ask "@team" (#12) about GH-1.', 'ask "`@team`" (`#12`) about `GH-1`.'),
        ("see www.example.com, <img src=x> or [a](b)", "see `www.example.com`, `<img` `src=x>` or `[a](b`)"),
        ("a ` b", "a `` ` `` b"),
        ("*bold* :tada: $x$", "`*bold*` `:tada`: `$x$`"),
        ("`a`<b>`c`", "`` `a`<b>`c` ``"),
    ],
)
def test_users_text_stays_text_in_a_sentence(line, markdown):
    assert write_prose(line) == markdown
