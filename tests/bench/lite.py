"""Trinity Lite 0.7.2 from PyPI, as the baseline. It is installed once, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "trinity-dev"


def command(*args):
    program = CACHE / "lite" / "bin" / "trinity-lite"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / "lite"], check=True)
        subprocess.run([program.with_name("pip"), "install", "-q", "trinity-lite==0.7.2"], check=True)
    return [program, *map(str, args)]
