"""Measure the built zipapp: run.py [GROUP...]. Prints a Markdown table."""

import importlib
import itertools
import os
import platform
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path += [str(TESTS), str(TESTS.parent)]

from support import User  # noqa: E402

GROUPS = (
    "startup",
    "calls",
    "supervision",
    "waiting",
    "workers",
    "commands",
    "history",
    "merge",
    "mcp_start",
    "scaling",
    "checkpoints",
    "gate",
    "large",
    "plans",
    "status",
    "reviews",
)


def main():
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Measure | Result | At most | | Medians |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="trinity-bench-") as name:
        folder, numbers = Path(name), itertools.count()
        for group in sys.argv[1:] or GROUPS:
            importlib.import_module(group).run(lambda: User(folder / str(next(numbers)), folder / "app"))


if __name__ == "__main__":
    main()
