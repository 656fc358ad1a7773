"""`make fuzz`: runs each target in turn. A failing input is saved under .tools/fuzz."""

import subprocess
import sys
from argparse import ArgumentParser

from standin.tools import ROOT, TOOLS, venv_python

from ..bootstrap import ensure, pip_install
from .inputs import SEEDS


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120, help="for each target")
    parser.add_argument("--target", choices=list(SEEDS), action="append")
    args = parser.parse_args()
    venv = TOOLS / "atheris"
    ensure("atheris", venv, ["scripts/fuzz/__main__.py"], lambda: pip_install(venv, "atheris>=2.3,<4", "jsonschema"))
    for target in args.target or SEEDS:
        corpus = TOOLS / "fuzz" / target
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(SEEDS[target]()):
            (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
        options = [f"-max_total_time={args.seconds}", "-max_len=8192", "-timeout=10", f"-artifact_prefix={corpus}-"]
        command = [str(venv_python(venv)), "-m", "scripts.fuzz.targets", target, *options, str(corpus)]
        if subprocess.run(command, cwd=ROOT, check=False).returncode:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
