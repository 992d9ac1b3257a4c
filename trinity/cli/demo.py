"""`demo`: the real commands, engine, git and tests, with mock agents, in a temporary repository."""

from __future__ import annotations

import json
import os
import sys
import tempfile

from trinity import files
from trinity.app import App
from trinity.cli import waiting
from trinity.cli.arguments import Parser
from trinity.cli.gate import print_gate
from trinity.cli.output import print_json
from trinity.cli.zc import run_zc
from trinity.config import paths
from trinity.flows.gate import report, request
from trinity.flows.proof import bundle, documents
from trinity.git.run import IDENTITY, git

TASK = "implement mean() in stats.py"
CHECK = "python3 -m unittest"
_TESTS = """\
import unittest

from stats import mean


class MeanTest(unittest.TestCase):
    def test_values(self):
        self.assertEqual(mean([1, 2, 6]), 3)

    def test_no_values(self):
        self.assertEqual(mean([]), 0)
"""


def run_demo(argv: list[str]) -> int:
    parser = Parser(
        "demo",
        "Take mock agents through the gate in a temporary repository. No model is called.",
        "trinity demo",
        bus=False,
    )
    args = parser.parse_args(argv)
    folder = os.path.realpath(tempfile.mkdtemp(prefix="trinity-demo-"))
    home = os.path.join(folder, "home")
    try:
        return _run_commands(folder, _set_up(home), args.json)
    finally:
        files.delete(home)


def _set_up(home: str) -> str:
    """Move into a new repository, with a home and a bus of its own. Returns the agents file."""
    project, agents, state = (os.path.join(home, name) for name in ("stats", "agents.json", "state"))
    os.makedirs(project)
    os.chdir(project)
    os.environ.update(HOME=home, TRINITY_HOME=state, TRINITY_DB=f"{state}/bus.db", TRINITY_LITE_ALLOWED_ROOTS=home)
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    mock = paths.own_process("trinity.agents.demo")
    entries = {
        "mock-author": {"command": [*mock, "author"], "capabilities": ["code_edit"]},
        "mock-reviewer": {"command": [*mock, "reviewer"], "capabilities": ["code_review"]},
    }
    files = {"test_stats.py": _TESTS, ".gitignore": "__pycache__/\n", agents: json.dumps({"agents": entries})}
    for name, text in files.items():
        with open(name, "w", encoding="utf-8") as file:
            file.write(text)
    for command in (("init", "--quiet"), ("add", "."), ("commit", "--quiet", "-m", "Add the tests")):
        git(project, *command, env=IDENTITY)
    return agents


def _run_commands(folder: str, agents: str, as_json: bool) -> int:
    if not as_json:
        print('$ trinity zc --wait mock "say hello"\n')
        if code := run_zc(["--wait", "mock", "say hello"]):
            return code
        print(f'\n$ trinity orchestrate "{TASK}" --verify "{CHECK}" --fix-rounds 1\n', flush=True)
    with App(agents=agents) as context:
        bus = context.bus
        (started,) = request.begin(context, request.GateRequest(TASK, verify=(CHECK,), fix_rounds=1))
        (primary,) = waiting.wait(context, [started.id])
        found = report.gate_of(bus, primary.id)
        assert found
        page = documents.write(bundle.gather(context, primary.id), folder, ["html"])["html"]
        if as_json:
            print_json({**report.flow_json(bus, found), "proof": page})
        else:
            print_gate(context, found, next_steps=False)
            print(f"\nThe proof page: {page}")
            print('Next, in your own project: trinity zc --wait codex "explain this repository"')
        return waiting.exit_code(bus, [primary])
