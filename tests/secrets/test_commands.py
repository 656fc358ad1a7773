"""No command prints a planted secret in any format, and hiding one changes no verdict."""

import json
from itertools import combinations, cycle

import pytest

from ..helpers import web
from ..pulumi_files import values
from .planting import PLACES, PLACES_IN_AN_INPUT, TEXT_PLACES, plant, secrets_for
from .recorded import as_sent

_ALL = ("--show-values", "--full", "--verbose")
OPTIONS = {
    "why": _ALL,
    "explain": _ALL,
    "explain_preview": _ALL,
    "diff": _ALL[:2],
    "check": _ALL[:1],
    "baseline": (),
    "mocks": (),
}
CASES = [
    *(
        (way, "input", place)
        for way in OPTIONS
        if way not in ("explain_preview", "diff")
        for place in PLACES_IN_AN_INPUT
    ),
    *(("why", "known", place) for place in PLACES),
]
COMMAND = "##[error]"


def choices_of(way, place):
    """All the options, then each smaller choice of them. Each place starts elsewhere among those."""
    options = OPTIONS[way]
    fewer = [choice for size in range(len(options)) for choice in combinations(options, size)] or [()]
    start = list(PLACES).index(place) % len(fewer)
    return cycle([options, *fewer[start:], *fewer[:start]])


@pytest.mark.parametrize(("way", "secrecy", "place"), CASES)
def test_a_secret_is_not_printed(request, way, secrecy, place):
    run = request.getfixturevalue(way)
    for planted, options in zip(plant(place), choices_of(way, place), strict=False):
        output = run(planted, secrecy, *options).everything
        assert not planted.traces_in(output), f"{options}\n{output}"


@pytest.mark.parametrize(("way", "secrecy", "place"), CASES)
def test_the_verdict_is_that_of_an_open_value(request, way, secrecy, place):
    run, planted = request.getfixturevalue(way), plant(place)[-1]
    assert run(planted, secrecy).verdict == run(planted, "open").verdict


@pytest.mark.parametrize(
    ("way", "place"),
    [
        *(("why", place) for place in PLACES),
        *(("explain", place) for place in PLACES if place not in ("label's key", "stray key", "tag's key")),
        *((way, place) for way in ("check", "baseline", "mocks") for place in ("label's key", "container's name")),
        *(("diff", place) for place in ("value", "option's key", "container's name", "unchanged number")),
        ("explain_preview", "tag's key"),
    ],
)
def test_an_open_value_is_found(request, way, place):
    """Without this, the search above could pass by looking in the wrong place."""
    planted = plant(place)[0]
    output = request.getfixturevalue(way)(planted, "open", *OPTIONS[way]).everything
    assert planted.traces_in(output), output


def test_a_saved_preview_does_not_give_away_the_key_of_a_masked_input(explain_preview):
    for planted, options in zip(plant("tag's key"), choices_of("explain_preview", "tag's key"), strict=False):
        output = explain_preview(planted, "input", *options).everything
        assert not planted.traces_in(output), output


@pytest.mark.parametrize("options", [(), ("--full",)])
@pytest.mark.parametrize("place", ["value", "old value"])
def test_diff_prints_a_value_only_on_request(diff, place, options):
    """A definition file need not have marks, so any of its values may be a secret."""
    for planted in plant(place):
        output = diff(planted, "open", *options).everything
        assert not planted.traces_in(output), output
    assert planted.traces_in(diff(planted, "open", "--show-values", *options).everything)


@pytest.mark.parametrize("place", [place for place in PLACES_IN_AN_INPUT if place != "tag's key"])
def test_diff_hides_a_definition_with_a_secret_that_was_copied_from_an_export(diff, place):
    def with_a_wrapper(inputs):
        first, *others = json.loads(inputs["containerDefinitions"])
        return values(first | {"user": as_sent("root")}, *others)

    for planted, options in zip(plant(place), choices_of("diff", place), strict=False):
        outcome = diff(planted._replace(new=with_a_wrapper(planted.new)), "open", *options)
        assert outcome.published["text"], outcome.errors
        assert not planted.traces_in(outcome.everything), outcome.everything


@pytest.mark.parametrize("secret", secrets_for("error"))
class TestAFailingProgram:
    def test_its_words_are_on_standard_error_alone(self, why, secret):
        planted = PLACES["value"]("1")
        outcome = why(planted, "open", *_ALL, error=f"invalid literal: {secret}")
        published = "\n".join(outcome.published.values())
        assert not planted._replace(secret=secret).traces_in(published), published
        assert planted._replace(secret=secret).traces_in(outcome.errors), outcome.errors

    @pytest.mark.parametrize("written", [str, json.dumps])
    def test_a_known_secret_is_masked_there_too(self, why, secret, written):
        planted = PLACES["value"](secret)
        outcome = why(planted, "known", error=f"invalid literal: {written(secret)}")
        assert not planted.traces_in(outcome.everything), outcome.everything
        assert "invalid literal" in outcome.errors


@pytest.mark.parametrize("word", ["name", "true", "value", "policy", "mandatory", "environment", "shop", "dev", "1"])
def test_an_ordinary_word_as_a_secret_leaves_our_own_words(why, word):
    """The user wrote none of these words but as fields of ECS, and as the project's and the stack's name."""
    planted = PLACES["variable's name"]("DEBUG")._replace(secret=word)
    assert why(planted, "known", "--verbose").published == why(planted, "open", "--verbose").published


def test_an_ordinary_word_is_hidden_where_the_user_wrote_it(why):
    planted = PLACES["variable's name"]("DEBUG")._replace(secret=web()["name"])
    hidden, shown = (why(planted, secrecy).published["json"] for secrecy in ("known", "open"))
    assert json.loads(hidden) == json.loads(shown.replace("web", "(secret)"))


@pytest.mark.parametrize("way", OPTIONS)
@pytest.mark.parametrize("place", TEXT_PLACES)
def test_no_text_becomes_a_command_of_githubs_runner(request, way, place):
    output = request.getfixturevalue(way)(PLACES[place](COMMAND), "open", *OPTIONS[way]).everything
    assert "##[" not in output, output


def test_nor_does_a_programs_error(why):
    assert "##[" not in why(PLACES["value"]("1"), "open", error=COMMAND).everything


@pytest.mark.parametrize("command", ["check", "explain"])
@pytest.mark.parametrize("content", [[web(environment=[{"name": "A"}])], f"{{{COMMAND}"], ids=["faulty", "unreadable"])
def test_nor_does_a_files_name(in_each_format, command, content):
    output = in_each_format(command, f"{COMMAND}.json", files={f"{COMMAND}.json": content}).everything
    assert "##[" not in output, output


@pytest.mark.parametrize("way", ["why", "check", "explain"])
@pytest.mark.parametrize(
    "setting",
    [
        {"exempt": [{"resource": "api", "reason": COMMAND}]},
        {"exempt": [{"resource": "api", "reason": COMMAND, "expires": "2020-01-01"}]},
        {"exempt": [{"resource": COMMAND, "reason": "unused"}]},
    ],
    ids=["reason", "expired", "unused"],
)
def test_nor_does_the_config(request, tmp_path, way, setting):
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"env-value-missing": setting}))
    output = request.getfixturevalue(way)(PLACES["variable's name"]("A"), "open", f"--config={config}").everything
    assert "##[" not in output, output


@pytest.mark.parametrize(
    "arguments",
    [[COMMAND], ["check", "a", f"--{COMMAND}"], ["check", "a", "--format", COMMAND], ["policy", COMMAND]],
    ids=" ".join,
)
def test_nor_does_an_argument(cli, arguments):
    ran = cli(*arguments)
    assert ran.code == 2
    assert "##[" not in ran.out + ran.err, ran.err


@pytest.mark.parametrize("config", [{COMMAND: "advisory"}, {"env-value-missing": {COMMAND: True}}], ids=str)
def test_nor_does_a_config_that_is_refused(cli, config):
    ran = cli("check", "task.json", "--config=config.json", files={"task.json": [web()], "config.json": config})
    assert "error]" in ran.err
    assert "##[" not in ran.out + ran.err, ran.err
