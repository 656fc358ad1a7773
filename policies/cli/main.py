"""The entry point. Exit 1 means a finding, so no other failure may leave here as a traceback."""

import io
import os
import sys
from contextlib import suppress

from ..crash import crash_report

_INTERRUPTED = 130  # as shells report Ctrl-C


def main(argv: list[str] | None = None) -> int:
    try:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")  # a Windows code page cannot encode every name
        if sys.stdout is None:
            return _give_up("standard output is closed.")
        from .dispatch import dispatch  # here, so that Ctrl-C during the imports is caught too

        try:
            return dispatch(argv)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        _give_up(None)
        return _INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has left
        return _give_up(None)
    except OSError as error:
        return _give_up(f"{error.strerror or type(error).__name__}.")
    except MemoryError:
        return _give_up("there is not enough memory for this input.")
    except RecursionError:
        return _give_up("the input is nested too deeply.")
    except Exception as error:
        return _give_up(f"failed with {type(error).__name__}. {crash_report(error)}")


def _give_up(message: str | None) -> int:
    """Prints an error if it can, leaves the streams in a state in which Python can exit, and returns 2."""
    if message and sys.stderr:
        with suppress(OSError, ValueError):
            print(f"error: {message}", file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except (OSError, ValueError):
            # Python would try again at exit, complain, and exit 120.
            with suppress(OSError, ValueError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return 2
