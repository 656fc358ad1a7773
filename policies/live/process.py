"""Runs one Pulumi command to its end. What it writes stays in memory, and no process outlives it."""

import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

HAS_PIPES = os.name == "posix" and Path("/dev/fd").is_dir()
_SECONDS_TO_STOP = 2
_END = b"\0"  # which no JSON holds


@dataclass(frozen=True)
class Finished:
    exit_code: int
    output: bytes
    errors: str
    plan: bytes = b""


def run(command: Sequence[str], folder: Path, environment: Mapping[str, str], *, with_plan: bool = False) -> Finished:
    """The plan holds secrets in plain text, so it is saved into a pipe."""
    if not with_plan:
        return Finished(*_run(command, folder, environment, ()))
    plan = bytearray()
    with _drained_pipe(plan) as pipe:
        results = _run([*command, "--show-secrets", f"--save-plan=/dev/fd/{pipe}"], folder, environment, (pipe,))
    return Finished(*results, bytes(plan))


def _run(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], pipes: Sequence[int]
) -> tuple[int, bytes, str]:
    # Pulumi gives each plugin a process group of its own, so only a session holds them all.
    with (
        _interrupted_by_signals(),
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=pipes,
            start_new_session=True,
        ) as process,
    ):
        try:
            output, errors = process.communicate()
        finally:
            _stop(process)
    return process.returncode, output, errors.decode(errors="replace")


@contextmanager
def _drained_pipe(data: bytearray) -> Iterator[int]:
    """Its end is marked, because a process that has inherited the pipe may keep it open for ever."""
    reading, writing = os.pipe()

    def drain() -> None:
        while not data.endswith(_END):
            data.extend(os.read(reading, 1024 * 1024))
        data.pop()

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    try:
        yield writing
    finally:
        os.write(writing, _END)
        reader.join()
        os.close(writing)
        os.close(reading)


@contextmanager
def _interrupted_by_signals() -> Iterator[None]:
    """A cancelled job and a closed terminal stop Pulumi, as Ctrl-C does. What `nohup` ignores stays ignored."""
    numbers = (signal.SIGTERM, signal.SIGHUP) if os.name == "posix" else ()
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, signal.default_int_handler) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _stop(process: subprocess.Popen[bytes]) -> None:
    if os.name != "posix":  # there Ctrl-C reaches every process of the console
        process.kill()
        return
    try:
        # The first interrupt lets Pulumi cancel in order, and the second ends it.
        for _ in range(2):
            if process.poll() is None:
                _signal_session(process.pid, signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    process.communicate(timeout=_SECONDS_TO_STOP)
    finally:
        _signal_session(process.pid, signal.SIGKILL)


def _signal_session(session: int, number: int) -> None:
    has_proc = Path("/proc/self").exists()  # a slim Linux image has no `ps`, and macOS has no /proc
    ids = os.listdir("/proc") if has_proc else subprocess.check_output(["ps", "-A", "-o", "pid="], text=True).split()  # noqa: PTH208
    for pid in map(int, filter(str.isdecimal, ids)):
        with suppress(OSError):
            if os.getsid(pid) == session:
                os.kill(pid, number)
