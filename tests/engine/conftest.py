import pytest

from standin.stack import Stack


@pytest.fixture
def stack(tmp_path):
    """The real Pulumi CLI. Without one, this raises: an engine test is never skipped."""
    return Stack(tmp_path)
