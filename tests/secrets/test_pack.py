"""The pack hides what `why` hides, with the gate and in a user's own pack."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf.json_format import MessageToDict
from pulumi.runtime import proto

from policies.model import TASK_DEFINITION

from ..pack.served import levels, urn_of
from .conftest import Outcome
from .planting import PLACES, PLACES_IN_AN_INPUT, TEXT_PLACES, plant
from .recorded import ARN, CONFIG_KEY, as_sent, marked

PRINTED = ["label's key", "stray key", "variable's name", "container's name", "awaited container", "new label's key"]
with_the_gate = pytest.mark.parametrize("gated", [True])
pytestmark = pytest.mark.usefixtures("own_config")


def request_of(planted, secrecy):
    request = proto.AnalyzeRequest(type=TASK_DEFINITION, name=planted.name, urn=urn_of(planted.name))
    request.properties.update(marked(planted.new, planted, secrecy, as_sent))
    return request


@pytest.fixture
def pack(serve, capsys):
    """Runs an update, in which ECS stores the old inputs."""

    def run(planted, secrecy, *, config=None, stored_as=None):
        servicer, request = serve("update", config).servicer, request_of(planted, secrecy)
        if secrecy == "known":
            stack_config = {CONFIG_KEY: planted.secret}
            named = proto.AnalyzerStackConfigureRequest(config=stack_config, config_secret_keys=[CONFIG_KEY])
            servicer.ConfigureStack(named, None)
        stack = proto.AnalyzeStackRequest()
        stored = stack.resources.add(type=request.type, name=request.name, urn=request.urn)
        stored.properties.update(marked(planted.old, planted, stored_as or secrecy, as_sent) | {"arn": ARN})
        answers = [servicer.Analyze(request, None), servicer.AnalyzeStack(stack, None)]
        messages = "\n".join(each.message for answer in answers for each in answer.diagnostics)
        return Outcome({"messages": messages}, capsys.readouterr().err, list(map(levels, answers)))

    return run


@pytest.mark.parametrize("place", PLACES_IN_AN_INPUT)
def test_a_secret_input_is_not_printed(pack, place):
    for planted in plant(place):
        output = pack(planted, "input").everything
        assert not planted.traces_in(output), output


@with_the_gate
@pytest.mark.parametrize("place", PRINTED)
def test_an_open_value_is_found(pack, place):
    planted = plant(place)[0]
    assert planted.traces_in(pack(planted, "open").everything)


@pytest.mark.parametrize("place", PLACES_IN_AN_INPUT)
def test_the_verdict_is_that_of_an_open_value(pack, place):
    planted = plant(place)[0]
    assert pack(planted, "input").verdict == pack(planted, "open").verdict


@with_the_gate
@pytest.mark.parametrize("place", PLACES)
def test_a_secret_that_the_engine_names_is_not_printed(pack, place):
    for planted in plant(place):
        outcome = pack(planted, "known")
        assert not planted.traces_in(outcome.everything), outcome.everything
    assert outcome.verdict == pack(planted, "open").verdict


@pytest.mark.parametrize("place", [*PRINTED, "end of a long name", "resource's name", "port number"])
def test_a_secret_that_it_does_not_name_is_hidden_or_left_whole_for_it_to_mask(pack, monkeypatch, place):
    for planted in plant(place):
        monkeypatch.setenv("PULUMI_CONFIG", json.dumps({CONFIG_KEY: planted.secret}))
        output = pack(planted, "open").everything.replace(planted.secret, "[secret]")
        assert not planted.traces_in(output), output


@with_the_gate
def test_an_open_value_of_the_config_is_printed(pack, monkeypatch):
    planted = plant("variable's name")[0]
    monkeypatch.setenv("PULUMI_CONFIG", json.dumps({CONFIG_KEY: planted.secret}))
    assert planted.secret in pack(planted, "open").everything


def test_a_secret_output_counts_too(pack):
    planted = plant("new label's key")[0]
    only_stored = planted._replace(old=planted.new, new=planted.old)
    output = pack(only_stored, "open", stored_as="input").everything
    assert "dockerLabels" in output
    assert not planted.traces_in(output), output


def test_an_exemption_matches_a_hidden_name(pack):
    planted = plant("container's name")[0]
    exemption = {"resource": "api", "container": planted.secret, "reason": "known"}
    config = {"env-value-missing": ("mandatory", {"exempt": [exemption]}), "read-back": ("disabled", {})}
    assert pack(planted, "input", config=config).verdict == [[], []]


def test_a_remediation_is_that_of_an_open_value_and_stays_secret(serve):
    planted = plant("variable's name")[0]
    servicer = serve("preview", {"env-value-missing": ("remediate", {})}).servicer
    hidden, shown = (
        MessageToDict(servicer.Remediate(request_of(planted, secrecy), None).remediations[0].properties)
        for secrecy in ("input", "open")
    )
    assert hidden["containerDefinitions"] == as_sent(shown["containerDefinitions"])


@with_the_gate
def test_requests_that_are_served_at_once_keep_their_own_marks(serve):
    planted, servicer = plant("variable's name")[0], serve("preview").servicer

    def is_printed(secrecy):
        return bool(planted.traces_in(str(servicer.Analyze(request_of(planted, secrecy), None))))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(is_printed, ["open", "input"] * 20)) == [True, False] * 20


@pytest.mark.parametrize("place", TEXT_PLACES)
def test_no_text_becomes_a_command_of_githubs_runner(pack, place):
    assert "##[" not in pack(PLACES[place]("##[error]"), "open").everything
