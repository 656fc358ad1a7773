"""Runs one command to its end. What it writes stays in memory, and no process outlives it."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

HAS_PIPES = hasattr(os, "mkfifo")
_SECONDS_TO_STOP = 2
_PREFIX = "ecs-diff-guard-"
_END = b"\0"  # which no JSON holds


@dataclass(frozen=True)
class Finished:
    exit_code: int
    output: bytes
    errors: str
    plan: bytes = b""
    missed_the_pipe: bool = False  # there is none, or Pulumi could not open it, as from within a container


def run(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], *, with_plan: bool = False, given: bytes = b""
) -> Finished:
    """Runs a command with `given` as its input.

    `with_plan` asks a preview for its plan too. That holds secrets in plain text, so it is saved into a pipe.
    """
    plan = bytearray()
    pipe = None
    with _interrupt_on_signals(), ExitStack() as cleanup:
        if with_plan and HAS_PIPES:
            with suppress(OSError):
                pipe = cleanup.enter_context(_drain_pipe(plan))
        options = ["--show-secrets", f"--save-plan={pipe}"] if pipe else []
        exit_code, output, errors = _run([*command, *options], folder, environment, given)
    # Pulumi opens it last, after it has printed the whole preview. Its error may have any word of the path masked
    # as a secret, so only the random part is looked for.
    is_unreachable = bool(
        pipe and exit_code and output and not plan and pipe.parent.name.removeprefix(_PREFIX) in errors
    )
    missed = with_plan and (not pipe or is_unreachable or not (exit_code or plan))
    return Finished(0 if is_unreachable else exit_code, output, errors, bytes(plan), missed)


def _run(command: Sequence[str], folder: Path, environment: Mapping[str, str], given: bytes) -> tuple[int, bytes, str]:
    # Pulumi gives each plugin a process group of its own, so only a session holds them all.
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE if given else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(given or None)
        finally:
            _stop(process)
    return process.returncode, output, errors.decode(errors="replace")


@contextmanager
def _drain_pipe(data: bytearray) -> Iterator[Path]:
    """Makes a pipe, and collects in `data` all that is written to it.

    It is a named pipe, because a launcher such as Pulumi's npm package does not pass descriptors on.
    """
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as folder:  # which only its owner can enter
        path = Path(folder, "plan")
        os.mkfifo(path, 0o600)
        # Opened for reading and writing, so that neither side blocks. It then never closes, so `_END` ends the data.
        with path.open("r+b", buffering=0) as pipe:

            def drain() -> None:
                while not data.endswith(_END):
                    data.extend(pipe.read(64 * 1024))
                data.pop()

            reader = threading.Thread(target=drain, daemon=True)
            reader.start()
            try:
                yield path
            finally:
                pipe.write(_END)
                reader.join()


@contextmanager
def _interrupt_on_signals() -> Iterator[None]:
    """Makes a cancelled job and a closed terminal act like Ctrl-C. What `nohup` ignores stays ignored."""
    numbers = (signal.SIGTERM, signal.SIGHUP) if os.name == "posix" else ()
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, signal.default_int_handler) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Ends the process and all that it started."""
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
