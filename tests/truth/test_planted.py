"""The planted roots agree with the program that plants them."""

import random
from typing import get_args

import pytest

from scripts.truth.planted import list_findings, list_roots
from scripts.truth.services import Family, draw

from ..helpers import ROOT


@pytest.mark.parametrize("family", get_args(Family))
def test_each_quotation_names_one_line_of_the_program(family):
    lines = (ROOT / "scripts" / "truth" / "program.py").read_text(encoding="utf-8").splitlines()
    services = draw(random.Random(1), 1000, "refresh", family, cli=(3, 260))
    quotations = {root.line for service in services for root in list_roots(service)}
    quotations |= {finding.line for service in services for finding in list_findings(service).values()}
    counts = {each: sum(each in line for line in lines) for each in quotations if each}
    assert counts == dict.fromkeys(counts, 1)
