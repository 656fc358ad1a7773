import os
import signal
from pathlib import Path

import pytest

from policies.live import process

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it sends a hang-up")


def run_and_hang_up(handler):
    before = signal.signal(signal.SIGHUP, handler)
    try:
        return process.run(["sh", "-c", "kill -HUP $PPID; sleep 0.2; echo done"], Path.cwd(), os.environ)
    finally:
        signal.signal(signal.SIGHUP, before)


def test_a_closed_terminal_interrupts():
    with pytest.raises(KeyboardInterrupt):
        run_and_hang_up(signal.SIG_DFL)


def test_under_nohup_it_goes_on():
    assert run_and_hang_up(signal.SIG_IGN).output == b"done\n"
