"""Where the development tools are. Standard library only, because the bootstrap script imports it."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tools"
PULUMI_PREFIX = TOOLS / "pulumi"


def venv_python(venv: Path) -> Path:
    return venv / "Scripts" / "python.exe" if os.name == "nt" else venv / "bin" / "python"


def find_pulumi() -> str | None:
    return shutil.which("pulumi") or shutil.which("pulumi", path=PULUMI_PREFIX / "bin")


def offline_environment(pulumi: str, home: Path) -> dict[str, str]:
    """Keeps the CLI away from the user's stacks, logins and credentials, and from outside hosts."""
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(("PULUMI_", "AWS_"))},
        "PATH": os.pathsep.join([str(Path(pulumi).parent), os.environ["PATH"]]),
        "PULUMI_HOME": str(home),
        "PULUMI_BACKEND_URL": home.as_uri(),
        "PULUMI_SKIP_UPDATE_CHECK": "true",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
        "PIP_CACHE_DIR": str(TOOLS / "pip-cache"),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
