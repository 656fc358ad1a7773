"""Seeded secrets, and a task definition for each kind of place in which one can stand."""

import random
import re
from typing import NamedTuple

from ..helpers import env, web
from ..pulumi_files import values

# Each `{}` becomes a random run that no ordinary name has. Finding one run in an output is finding the secret.
_SHAPES = {
    "short": "{}",
    "long": "{}-" * 11 + "{}",  # messages cut a name at 80 characters
    "with an equals sign": "{}={}==",  # and at `=`
    "quoted": "{}\"{}\\{}'{}`{}|{}",
    "of several lines": "{}\n{}\r\n{}\t{}",
    "not ascii": "{}é{}秘{}\u2028{}",
}
_RUN = re.compile(r"(?:[a-z][A-Z]\d){3}|^\d{5}$")


class Planted(NamedTuple):
    """A task definition that was deployed with the inputs `old`, and now has `new`."""

    secret: str
    old: dict
    new: dict
    input: str = "containerDefinitions"  # the one that holds the secret
    name: str = "api"

    def traces_in(self, output):
        """The parts of the secret that stand in `output`."""
        return [run for run in _RUN.findall(self.secret) if run in output]


def _added(secret, **fields):
    return Planted(secret, values(web()), values(web(**fields)))


def _edited(secret, old, new):
    return Planted(secret, values(web(**old)), values(web(**new)))


def _in_a_port(secret):
    mappings = [{"containerPort": int(secret), "hostPort": 80}]
    old, new = (values(each, networkMode="awsvpc") for each in (web(), web(portMappings=mappings)))
    return Planted(secret, old, new)


def _as_an_awaited_container(secret):
    waiting = web(dependsOn=[{"containerName": secret, "condition": "HEALTHY"}])
    return Planted(secret, values(web()), values(waiting, web(name=secret)))


def _labels(*keys):
    return {"dockerLabels": dict.fromkeys(keys, "a")}


def _log_options(options):
    return {"logConfiguration": {"logDriver": "splunk", "options": options}}


_NO_VALUE = [{"name": "DEBUG"}]
PLACES = {
    "value": lambda text: _edited(text, {"environment": env(("A", "1"))}, {"environment": env(("A", f"x {text}"))}),
    "old value": lambda text: _edited(text, {"environment": env(("A", text))}, {"environment": env(("A", "1"))}),
    "image": lambda text: _added(text, image=f"nginx:{text}"),
    "label's key": lambda text: _added(text, dockerLabels={text: 1}),
    "new label's key": lambda text: _edited(text, _labels("team"), _labels("team", text)),
    "option's key": lambda text: _edited(text, _log_options({text: "a"}), _log_options({text: "b"})),
    "stray key": lambda text: _added(text, **{text: "a"}),
    "tag's key": lambda text: Planted(text, *(values(web(), tags={text: tag}) for tag in "ab"), input="tags"),
    "variable's name": lambda text: _added(text, environment=[{"name": text}]),
    "end of a long name": lambda text: _added(text, environment=[{"name": f"{'A_' * 35}{text}"}]),
    "container's name": lambda text: _added(text, name=text, environment=_NO_VALUE),
    "awaited container": _as_an_awaited_container,
    "resource's name": lambda text: _added(text, environment=_NO_VALUE)._replace(name=f"api-{text}"),
    "port number": _in_a_port,
    "unchanged number": lambda text: _edited(text, {"cpu": int(text)}, {"cpu": int(text), "image": "httpd"}),
}
TEXT_PLACES = [place for place in PLACES if not place.endswith("number")]
# A resource's name is no input, and the manual's rule lets a finding name a port.
PLACES_IN_AN_INPUT = [place for place in PLACES if place not in ("resource's name", "port number")]


def secrets_for(place):
    """One secret of each shape. They are the same on every run."""
    chance = random.Random(place)
    if place.endswith("number"):
        return [str(chance.randrange(40_000, 60_000))]

    def run():
        return "".join(map(chance.choice, ("abcdefgh", "JKLMNPQR", "23456789") * 3))

    return [shape.format(*(run() for _ in range(shape.count("{}")))) for shape in _SHAPES.values()]


def plant(place):
    return [PLACES[place](secret) for secret in secrets_for(place)]
