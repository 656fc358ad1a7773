"""The quick check never disagrees with jsonschema."""

import random
from collections import Counter

from policies.ecs.quick_check import quick_check
from policies.ecs.schema import _validator
from policies.ecs.shapes import CONTAINERS, SCHEMA

from ..generators import shaped
from ..helpers import task, web


def test_the_quick_check_agrees_with_jsonschema():
    rng, verdicts = random.Random(0), Counter()
    quick = quick_check(SCHEMA)
    for _ in range(450):
        container = shaped(rng, CONTAINERS.item, noise=0.1)
        # One field at a time, or nearly every case would hold some fault.
        for key, value in container.items() if isinstance(container, dict) else ():
            containers = task(web() | {key: value}).decoded.sent
            assert quick(containers) == _validator().is_valid(containers), (key, value)
            verdicts[quick(containers)] += 1
    assert min(verdicts[True], verdicts[False]) > 500
    assert not quick_check({"type": "string", "maxLength": 9})("a")
