"""No row of the judge's table can be removed or changed without a failing test.

`test_judge.test_row` is made from the table, so it cannot miss a row that is gone. These tests start from the cases.
"""

import pytest

from policies.diagnosis.judge import TABLE, judge
from policies.diagnosis.signs import Sign

from .test_judge import ROWS


def test_each_case_has_its_row():
    assert {row.name: row.origin for row in TABLE} == {name: origin for name, (_, origin) in ROWS.items()}


# A row with alternatives has one case in test_judge.py, which reaches only one of them.
@pytest.mark.parametrize(
    ("signs", "row"),
    [
        ({Sign.MAY_NOT_REACH, Sign.VARIES}, "may not reach ECS"),
        ({Sign.MAY_NOT_REACH, Sign.CLOCK}, "may not reach ECS"),
        ({Sign.REFRESHED}, "changed outside"),
        ({Sign.LATER_REVISION}, "changed outside"),
        ({Sign.UNSEEN}, "unseen"),
        ({Sign.UNKNOWN}, "unseen"),
    ],
)
def test_each_alternative_of_a_row_is_enough(signs, row):
    assert judge(frozenset(signs)).name == row
