"""`demo`: the real commands, engine, git and tests, with mock agents, in a temporary repository."""

from __future__ import annotations

import json
import os
import sys
import tempfile

from trinity import errors, files
from trinity.app import App
from trinity.cli import land, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json
from trinity.cli.pipeline import print_for_people
from trinity.cli.zc import run_zc
from trinity.config import paths
from trinity.flows import continuing
from trinity.flows.gate.request import GateRequest
from trinity.flows.landing import queue
from trinity.flows.pipeline import request, view
from trinity.flows.proof import bundle, documents
from trinity.git.run import git
from trinity.model import Task

TASK = "finish the statistics package"
CHECK = "python3 -m unittest"
# Each step's id, its task, and what it needs.
_STEPS: tuple[tuple[str, str, list[str]], ...] = (
    ("mean", "Add mean() to stats.py", []),
    ("median", "Add median() to stats.py", []),
    ("rename", "Rename load() to parse()", []),
    ("total", "Add total() for a line of numbers", []),
    ("cli", "Add a command line", ["mean", "rename"]),
)
_STORY = """\
A plan of five steps. The reviewer finds a fault in mean, and mean and median edit the same lines.
rename and total each pass the tests, but not together. The agent of cli runs out of quota."""
_FILES = {
    ".gitignore": "__pycache__/\n",
    "stats.py": '"""Statistics."""\n',
    "reading.py": "def load(text):\n    return [float(word) for word in text.split()]\n",
    "test_reading.py": """\
import unittest

import reading


class ReadingTest(unittest.TestCase):
    def test_numbers(self):
        self.assertEqual(reading.load("1 2"), [1, 2])
""",
}
_GIT_SETTINGS = {
    "user.name": "Demo",
    "user.email": "demo@example.com",
    "commit.gpgsign": "false",
    "core.hooksPath": os.devnull,
}


def run_demo(argv: list[str]) -> int:
    parser = Parser(
        "demo",
        "Take mock agents from a plan to commits in a temporary repository. No model is called.",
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
    steps = [
        {"id": name, "agent": "mock-author", "task_type": "implementation", "prompt_template": text, "needs": needs}
        for name, text, needs in _STEPS
    ]
    plan = {"name": "stats", "steps": [{**step, "gate": True} for step in steps]}
    for name, text in {**_FILES, "plan.json": json.dumps(plan), agents: json.dumps({"agents": entries})}.items():
        with open(name, "w", encoding="utf-8") as file:
            file.write(text)
    settings = (("config", *each) for each in _GIT_SETTINGS.items())
    for command in (("init", "--quiet"), *settings, ("add", "."), ("commit", "--quiet", "-m", "Read numbers")):
        git(project, *command)
    return agents


def _run_commands(folder: str, agents: str, as_json: bool) -> int:
    def say(text: str) -> None:
        if not as_json:
            print(text, flush=True)

    def ended(handle: Task) -> Task:
        (handle,) = waiting.wait(context, [handle.id])
        if not as_json:
            print_for_people(context, handle)
        return handle

    say('$ trinity zc --wait mock "say hello"\n')
    if not as_json and (code := run_zc(["--wait", "mock", "say hello"])):
        return code
    with App(agents=agents) as context:
        say(f'\n{_STORY}\n\n$ trinity orchestrate "{TASK}" --pipeline plan.json --verify "{CHECK}" --fix-rounds 1\n')
        handle = ended(request.begin(context, "plan.json", GateRequest(TASK, verify=(CHECK,), fix_rounds=1))[0])
        say(f"\n$ trinity continue {handle.id}\n")
        handle = ended(continuing.begin(context, continuing.ContinueRequest(handle.id)))
        say(f"\n$ trinity land {handle.id}\n")
        report = queue.land(context, queue.LandRequest((handle.id,)), waiting.wait)
        say(land.for_people(report))
        say(f"\n$ git log --oneline --reverse -{len(report.landed)}\n")
        say(git(context.project, "log", "--format=%h %s", "--reverse", f"-{len(report.landed)}").decode())
        page = documents.write(bundle.gather(context, handle.id), folder, ["html"])["html"]
        say(f"The proof page: {page}")
        say('Next, in your own project: trinity zc --wait codex "explain this repository"')
        if as_json:
            print_json({**view.pipeline_json(context.bus, handle), **report.as_json(), "proof": page})
        return errors.FAILED if report.refused else waiting.exit_code(context.bus, [handle])
