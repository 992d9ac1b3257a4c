"""Every command and MCP tool, on small inputs and at ten times the usual size, beside its floor.

The floor is a start of Python, two more for each run (its supervisor and its guard), a `git status` for each look at
a checkout, and a `git worktree add` for each checkout. The agents and the check take no time.
"""

import json
import os
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

import command_table
from history import FILL
from measure import compare, report, seconds

from trinity.cli.main import COMMANDS
from trinity.mcp.catalog import TOOLS

from repos import FIX, PASS, commit, fence, git, write
from support import until

ROUNDS = int(os.environ.get("BENCH_ROUNDS", 2))  # the quicker counts, since the first makes what later ones reuse
READS = 'cat "${1##*Prompt file: }" > /dev/null 2>&1'  # a review counts only if a long prompt's file was opened
MOST = 10  # times the floor


class Size(NamedTuple):
    files: int
    changed: int  # files, of 150 lines each
    prompt_bytes: int
    tasks: int
    skills: int


SMALL, TEN_TIMES = Size(5, 1, 30, 20, 1), Size(5000, 100, 1_000_000, 100_000, 200)


def missing():
    """The commands, tools and actions that have no row."""
    commands = set(COMMANDS) - {row.call.split()[0] for row in (*command_table.COMMANDS, command_table.DEMO)}
    calls = [row.call.split() for row in command_table.TOOLS] + [each.split() for each in command_table.NOT_TIMED]
    covered = {words[0] for words in calls} | {" ".join(words[:2]) for words in calls}
    actions = {f"{tool.name} action={action.name}" for tool in TOOLS.values() for action in tool.actions}
    return sorted(commands | ({*TOOLS, *actions} - covered))


class Session:
    """A user's project of some size, with an MCP server running in it."""

    def __init__(self, user, size):
        self.user, self.names = user, {"text": "Fix the date parser, and test.\n" * (size.prompt_bytes // 30)}
        commit(user.project, {f"d{n % 50}/m{n}.py": f"x = {n}\n" for n in range(size.files)})
        for key, value in (("user.name", "bench"), ("user.email", "bench@example.com"), ("gc.auto", "0")):
            git(user.project, "config", key, value)
        paths = " ".join(f"d{n % 50}/m{n}.py" for n in range(size.changed))
        finding = {"title": "Off by one in case $$", "evidence": "d0/m0.py:1"}
        bodies = {
            "author": f'for path in {paths}; do seq -f "value_%g = $$" 150 > $path; done; echo Done.',
            "reverter": "git checkout -q .; echo $$ > new.py; echo Done.",
            "slow": "echo > ~/notes/started; exec sleep 300",
            "judge": f"{READS}; cat ~/pass",
            "critic": f'{READS}; sed "s/[$][$]/$$/" ~/fix',
            "codex": "echo Done.",
        }
        for name, body in bodies.items():
            user.declare(name, str(user.script(f"{name}-agent", body, "/bin/sh")))
        user.config.write_text(json.dumps({**json.loads(user.config.read_text()), "verify": ["true"]}))
        skill = "---\nname: s{}\ndescription: How to mend a parser\n---\n" + "Read it first.\n" * 200
        write(user.home, {f".claude/skills/s{n}/SKILL.md": skill.format(n) for n in range(size.skills)})
        write(user.home, {"pass": fence(PASS), "fix": fence({**FIX, "blocking": [finding]}), "text": self["text"]})
        user.env["TMPDIR"] = str(user.home)  # where `demo` leaves its repository
        user.run("tasks")
        user.sql(FILL, size.tasks)
        self.server = user.start("mcp", "serve", stdin=subprocess.PIPE)
        self._ask("initialize", protocolVersion="2025-11-25")

    def __getitem__(self, name):
        if name == "review":
            return max((self.user.project / ".trinity/reviews").glob("*/"), key=os.path.getmtime)
        return self.names[name]

    def started(self):
        until((self.user.notes / "started").exists)
        (self.user.notes / "started").unlink()

    def find(self):
        self.names["finding"] = next(each["id"] for each in self.user.json("findings") if each["state"] != "dismissed")

    def clean(self):
        commit(self.user.project)

    def _ask(self, method, **params):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=self.server.stdin)
        self.server.stdin.flush()
        return json.loads(self.server.stdout.readline())

    def seconds(self, row):
        user = self.user
        if row.before:
            getattr(self, row.before)()
        name, *words = (word.format_map(self) for word in row.call.split())
        ((last,),) = user.sql("SELECT max(rowid) FROM tasks")
        began = time.perf_counter()
        if name in TOOLS:
            reply = self._ask("tools/call", name=name, arguments=dict(map(_argument, words)))
            code = int(reply["result"]["isError"]) if "result" in reply else None
        else:
            with open(user.home / "text") as text:
                how = {"stdin": text, "capture_output": True, "env": user.env, "cwd": user.project}
                reply = subprocess.run(user.command(name, *words), **how)
            code = reply.returncode
        took = time.perf_counter() - began
        assert code == row.code, f"{row.call}: {str(reply)[:3000]}"
        for (task_id,) in user.sql("SELECT id FROM tasks WHERE rowid > ? ORDER BY rowid LIMIT 1", last):
            self.names["task"] = task_id
        return took

    def floors(self):
        """The seconds of a start of Python, of a look at the checkout, and of a new checkout."""
        user, spare = self.user, self.user.home / "spare"
        python = median(seconds([sys.executable, "-c", "pass"], user) for _ in range(9))
        look = median(seconds(["git", "status"], user) for _ in range(5))
        checkout = seconds(["git", "worktree", "add", "-q", "--detach", spare], user)
        git(user.project, "worktree", "remove", spare)
        return python, look, checkout


def _argument(word):
    name, _, value = word.partition("=")
    return name, json.loads(value) if value == "true" or value.startswith("[") else value


def measure(user, size, rows, count=ROUNDS):
    """Each row's seconds, and its floor."""
    session = Session(user, size)
    try:
        rounds = [([session.seconds(row) for row in rows], session.floors()) for _ in range(count)]
    finally:
        user.clean_up()
    times, (python, look, checkout) = ([min(each) for each in zip(*part)] for part in zip(*rounds))
    floors = [python * (1 + 2 * row.runs) + look * row.looks + checkout * row.checkouts for row in rows]
    return list(zip(times, floors))


def run(new_user):
    assert not missing(), f"command_table.py has no row for {', '.join(missing())}"
    rows = (*command_table.COMMANDS, *command_table.TOOLS)
    found = zip(rows, *(measure(new_user(), size, rows) for size in (SMALL, TEN_TIMES)))
    ratios = [(max(took / floor for took, floor in sizes), row, sizes) for row, *sizes in found]
    for ratio, row, sizes in sorted(ratios, key=lambda each: -each[0]):
        small, large = (f"{took * 1000:.0f} ms, floor {floor * 1000:.0f}" for took, floor in sizes)
        report(f"`{row.call}`", ratio, MOST, detail=f"small: {small}; ten times the usual: {large}")
    ((took, floor),) = measure(new_user(), SMALL, [command_table.DEMO], count=1)
    compare("`demo`", took, floor, MOST, "floor")
