from pathlib import Path

import pytest

from standin.stack import Stack


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks every test in this folder as slow, but for the smoke tests. It runs before `-m` selects by the marks."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent) and not item.get_closest_marker("smoke"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def stack(tmp_path):
    """The real Pulumi CLI. Without one, this raises: an engine test is never skipped."""
    return Stack(tmp_path)
