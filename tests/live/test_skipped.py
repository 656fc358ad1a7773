"""Which callbacks may make resources, as each hook tells from their code."""

import functools
import json
import subprocess

import pulumi
import pytest

from policies.live.hook.skipped import may_make_resources

from ..helpers import ROOT

PORT = 80


class Service(pulumi.CustomResource):
    pass


class Factory:
    def make(self, name):
        return Service("a:b:C", name)


FACTORY = Factory()


def to_url(host):
    return f"https://{host.lower()}:{PORT}"


def serve(name):
    return Service("a:b:C", name)


@pytest.mark.parametrize(
    "callback",
    [
        len,
        json.dumps,
        "https://{}".format,
        to_url,
        lambda host: f"{host}:{FACTORY.port}",
        lambda hosts: json.dumps([to_url(each) for each in hosts]),
        lambda host: pulumi.log.info(host.strip()),
    ],
)
def test_python_that_only_computes(callback):
    assert not may_make_resources(callback)


@pytest.mark.parametrize(
    "callback",
    [
        serve,
        Service,
        FACTORY.make,
        functools.partial(serve),
        lambda names: [serve(each) for each in names],
        lambda names: list(map(serve, names)),
        lambda name: FACTORY.make(name.lower()),
        lambda name, make=serve: make(name),
        lambda name: pulumi.CustomResource("a:b:C", name),
    ],
)
def test_python_that_may_make_resources(callback):
    assert may_make_resources(callback)


JAVASCRIPT = {
    "JSON.stringify": False,
    "(host) => `https://${host.toLowerCase()}`": False,
    "function url(host) { if (host) { return new URL(host).href; } }": False,
    "(hosts) => hosts.filter(Boolean).map((each) => each.trim()).join()": False,
    "(host) => console.log('a new Service (ready)', host)": False,
    "(host) => (0, pulumi_1.secret)(host)": False,
    "(host) => __awaiter(void 0, void 0, void 0, function* () { return host.trim(); })": False,
    "(name) => new aws.ecs.Service(name)": True,
    "(name) => new Service": True,
    "(name) => (0, lib_1.serve)(name)": True,
    "(name) => `it's ${serve(name)}, isn't it`": True,
    "(name) => makers[name]()": True,
    "(names) => names.map(serve)": True,
    "(names) => names.forEach((each) => this.serve?.(each))": True,
    "((name) => name).bind(null)": True,
}


@pytest.mark.nodejs
def test_javascript():
    module = ROOT / "policies" / "live" / "hook" / "node" / "hook" / "callbackText.js"
    script = f"JSON.stringify([{', '.join(JAVASCRIPT)}].map(require(process.argv[1]).mayMakeResources))"
    answers = json.loads(subprocess.check_output(["node", "-p", script, module]))
    assert dict(zip(JAVASCRIPT, answers, strict=True)) == JAVASCRIPT
