"""`demo`: the real commands and the real engine, with the mock agent, in a folder that is then removed."""

from __future__ import annotations

import os
import shlex
import tempfile

from trinity import errors
from trinity.cli.arguments import Parser
from trinity.cli.zc import run_zc

_STEPS = (
    ["mock:parser", "write a CSV parser", "mock:docs", "document the parser"],
    ["wait"],
    ["status"],
)


def run_demo(argv: list[str]) -> int:
    parser = Parser(
        "demo",
        "Dispatch to the mock agent in a temporary folder. No model is called.",
        "trinity demo",
        bus=False,
    )
    args = parser.parse_args(argv)
    with tempfile.TemporaryDirectory(prefix="trinity-demo-") as folder:
        os.chdir(folder)
        os.environ.update(
            HOME=folder,
            TRINITY_HOME=os.path.join(folder, "state"),
            TRINITY_DB=os.path.join(folder, "state", "bus.db"),
            TRINITY_LITE_ALLOWED_ROOTS=folder,
        )
        if args.json:
            return run_zc(["--json", "--wait", *_STEPS[0]])
        for step in _STEPS:
            print(f"$ trinity zc {shlex.join(step)}\n")
            if code := run_zc(step):
                return code
            print()
    print('Next, in your own project: trinity zc --wait codex "explain this repository"')
    return errors.DONE
