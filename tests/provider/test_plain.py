"""The one-pass reader never disagrees with the decoder and the schema."""

import json
import random
from collections import Counter

import pytest

from policies.ecs.shapes import CONTAINERS
from policies.jsontext.syntax import parse_keeping_repeats
from policies.provider.definition import decode_containers
from policies.provider.plain import read_plain
from policies.provider.versions import fields_too_new_for, parse_version

from ..generators import shaped
from ..helpers import raw, web


@pytest.mark.parametrize("version", ["5.42.0", "6.49.1", "7.31.0"])
def test_what_it_reads_the_decoder_reads_the_same_and_finds_nothing_in(version):
    rng, version, verdicts = random.Random(version), parse_version(version), Counter()
    for _ in range(250):
        container = shaped(rng, CONTAINERS.item, noise=0.05, string=lambda _, usual: usual.replace("\ud800", "a"))
        # One field at a time, or nearly every case would hold some fault.
        for key, value in container.items() if isinstance(container, dict) else ():
            parsed = parse_keeping_repeats(json.dumps([web() | {key: value}]).replace("\\ud800", "a"))
            plain = read_plain(parsed, fields_too_new_for(version))
            verdicts[plain is not None] += 1
            if plain is not None:
                full = decode_containers(parsed, version, None)
                assert (full.sent, *map(len, (full.violations, full.dropped, full.repeated, full.spellings))) == (
                    plain,
                    0,
                    0,
                    0,
                    0,
                )
    assert min(verdicts[True], verdicts[False]) > 300


@pytest.mark.parametrize(
    "members", ['"cpu": 1, "cpu": 2', '"dockerLabels": {"a": "1", "a": "2"}', '"mountPoints": [{}]', '"cpu": true']
)
def test_it_gives_up_on_what_the_provider_changes(members):
    assert read_plain(parse_keeping_repeats(raw(members)), frozenset()) is None
