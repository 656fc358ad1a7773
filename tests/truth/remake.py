"""Records recording.json again, on the real CLI. That is needed when the format or the planted roots change."""

import tempfile
from pathlib import Path

from scripts.truth.run import record

from .test_sabotage import RECORDING

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        recording = record(Path(folder), "sabotage", 21, "plain", "tangled")
    RECORDING.write_text(recording.to_json() + "\n", encoding="utf-8")
