"""Record what a release stores: `python3 tests/released/record.py ZIPAPP NAME` writes the folder NAME beside this file.

Run it once for each release, after adding the kinds of work that are new in it. `test_released.py` opens every such
folder, and none is ever recorded again. `names.json` gives the id of each piece of work.
"""

import json
import os
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import archive

HERE = Path(__file__).resolve().parent
TOOLS = ("sh", "git", "cat", "grep", "sleep", "make", "true", "false")
# Work that waits for a worker has agents of its own, so that a worker takes just the task that is meant.
AGENTS = {
    "write": ("writer", "at-work", "at-review", "at-fix", "first", "second"),
    "pass": ("lenient", "at-review-judge", "rivals-judge", "at-work-judge"),
    "strict": ("strict", "at-fix-judge"),
    "repeat": ("repeater", "step-one", "step-two", "queued", "worked"),
    **{deed: (deed,) for deed in ("hide", "bend", "revert", "idle", "fail", "delegate", "stall")},
}
NO_PROCESS = 2**22 + 1  # above any pid, so that no test signals a stranger


class Recorder:
    def __init__(self, zipapp, home):
        self.home, self.command, self.names = home, [sys.executable, zipapp], {}
        self.env = {"HOME": str(home), "PATH": str(home / "bin"), "SHIV_ROOT": str(home / "app"), "LANG": "C.UTF-8"}
        shutil.copytree(HERE / "bin", home / "bin")
        for tool in TOOLS:
            (home / "bin" / tool).symlink_to(shutil.which(tool))
        (home / "stalled").mkdir()
        self.write("trinity", f'#!/bin/sh\nexec {shlex.join(self.command)} "$@"\n').chmod(0o755)
        providers = {name: {"cli": f"agent {deed}"} for deed, names in AGENTS.items() for name in names}
        for name in providers:
            self.write(f".claude/agents/trinity-{name}.md", "")
        preset = {"providers": ["lenient", "strict"], "optional_providers": ["absent"], "task_type": "review"}
        config = {"providers": providers, "presets": {"both": preset}, "defaults": {"max_parallel": 20}}
        self.write(".claude/trinity.json", json.dumps(config, indent=1))

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)
        return self.home / name

    def project(self, name, config=None):
        self.write(f"{name}/app.py", "x = 1\n")
        self.write(f"{name}/Makefile", "test:\n\tgrep 'x = 2' app.py\n")
        identity = ["-c", "user.name=User", "-c", "user.email=user@localhost"]
        for args in (["init", "-qb", "main", "--template="], ["add", "-A"], [*identity, "commit", "-qm", "Begin"]):
            subprocess.run(["git", *args], cwd=self.home / name, env=self.env, check=True)
        if config:
            self.write(f"{name}/.claude/trinity.json", json.dumps(config))
            self.run("trust", at=name)

    def run(self, command, *args, code=0, at="project"):
        words = [*self.command, command, "--json", *map(str, args)]
        done = subprocess.run(words, cwd=self.home / at, env=self.env, capture_output=True, text=True, input="")
        assert done.returncode == code, (words, done.stdout, done.stderr)
        return json.loads(done.stdout)

    def newest(self, name, where):
        with closing(sqlite3.connect(self.home / archive.BUS)) as bus:
            (self.names[name],) = bus.execute(f"SELECT id FROM tasks WHERE {where} ORDER BY rowid DESC").fetchone()

    def zc(self, name, *args, **options):
        self.names[name] = self.run("zc", *args, **options)["tasks"][0]["id"]

    def gate(self, name, *args, **options):
        self.names[name] = self.run("orchestrate", "implement it", *args, **options)["primary_task"]["id"]

    def pipeline(self, name, first, second, *args):
        steps = [
            {"id": "a", "agent": first, "task_type": "t", "prompt_template": "{task}"},
            {"id": "b", "agent": second, "task_type": "t", "prompt_template": "{steps.a.result}", "needs": ["a"]},
        ]
        file = self.write("pipeline.json", json.dumps({"name": "two", "steps": steps}))
        self.names[name] = self.run("orchestrate", "go", "--pipeline", file, *args)["steps"][0]["task_id"]

    def work(self, *agents):
        for agent in agents:
            self.run("worker", agent, "--once")

    def stalled(self, count):
        while len(os.listdir(self.home / "stalled")) < count:
            time.sleep(0.05)

    def crash(self):
        """End all that this recording has started, at one moment, as a reboot does."""
        rows = subprocess.check_output(["ps", "-ww", "-eo", "pid,args"], text=True).splitlines()
        ours = [int(row.split()[0]) for row in rows if f"{self.home}/" in row]
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in ours:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)
        for mark in (self.home / "stalled").iterdir():
            mark.unlink()
        time.sleep(0.5)


def tasks(user):
    user.zc("completed", "--wait", "claude:talk", "你好, remember this")
    user.zc("failed", "--wait", "fail", "it broke", code=1)
    user.zc("auth", "--wait", "fail", "not logged in", code=1)
    user.zc("quota", "--wait", "fail", "quota exceeded", code=1)
    user.zc("timeout", "--wait", "--timeout", "1", "stall", "wait", code=1)
    user.zc("cancelled", "stall", "wait")
    user.stalled(2)
    user.run("cancel", user.names["cancelled"])
    user.zc("lost", "stall", "wait")
    user.stalled(3)
    user.crash()
    user.names["retried"] = user.run("retry", user.names["failed"], "--wait", code=1)["id"]
    user.zc("parent", "--wait", "delegate", "pass it on")
    user.newest("child", "spawned_by IS NOT NULL")
    for name in ("worked", "queued"):
        user.names[name] = user.run("dispatch", name, "for a worker")["id"]
    user.work("worked")
    user.run("send", "writer", "an unread message")


def ended_flows(user):
    user.gate("gate with a fix round", "--worktree", "--agent", "writer", "--preset", "both", "--fix-rounds", "1")
    user.gate("best-of", "--best-of", "writer,idle,fail,bend", "--reviewers", "lenient")
    user.pipeline("pipeline", "repeater", "repeater", "--access", "read")
    user.run("worktree", "create", "by hand", "--task-id", "by-hand")
    user.project("in-place")
    user.write("in-place/notes.txt", "the user's own\n")
    at = {"at": "in-place"}
    user.gate("gate in place", "--agent", "hide", "--reviewers", "lenient", **at)
    user.gate("failed check", "--agent", "idle", "--type", "orchestration", "--verify", "false", code=1, **at)
    moves = ("--agent", "idle", "--type", "orchestration", "--verify", "echo >> app.py")
    user.gate("broken check", *moves, code=1, **at)
    user.project("undone")
    user.write("undone/app.py", "x = 2\n")
    user.gate("undone edits", "--agent", "revert", "--reviewers", "lenient", "--verify", "true", code=3, at="undone")
    user.gate("inconclusive review", "--agent", "writer", "--reviewers", "claude", code=3, **at)
    user.write("project/app.py", "x = 3\n")
    user.run("review", "--preset", "both", code=1)
    user.newest("panel", "target_agent = 'strict'")
    user.write("project/app.py", "x = 1\n")


def flows_for_workers(user):
    def gate(name, agent, *args, **options):
        user.gate(name, "--no-run", "--agent", agent, "--reviewers", f"{agent}-judge", *args, **options)

    gate("gate awaiting its author", "at-work", at="in-place")
    gate("gate awaiting its review", "at-review", "--worktree")
    user.work("at-review")
    gate("gate awaiting its fix", "at-fix", "--worktree", "--fix-rounds", "1")
    user.work("at-fix", "at-fix-judge")
    user.gate("best-of awaiting one", "--no-run", "--best-of", "first,second", "--reviewers", "rivals-judge")
    user.work("first")
    user.pipeline("pipeline awaiting a step", "step-one", "step-two", "--no-run", "--access", "full")
    user.work("step-one")


def killed(user):
    user.project("set-up", {"worktree": {"setup": "agent stall"}})
    user.zc("killed", "stall", "wait")
    user.gate("gate killed in its set-up", "--start", "--worktree", "--agent", "writer", "--reviewers", "lenient", at="set-up")  # fmt: skip
    user.gate("gate killed in its check", "--start", "--worktree", "--agent", "writer", "--reviewers", "lenient", "--verify", "agent stall")  # fmt: skip
    user.pipeline("pipeline killed", "repeater", "stall", "--start", "--access", "edit")
    user.write("set-up/app.py", "x = 3\n")
    user.stalled(4)
    panel = [*user.command, "review", "--providers", "lenient,stall"]
    with subprocess.Popen(panel, cwd=user.home / "set-up", env=user.env) as caller:
        user.stalled(5)
        user.newest("panel killed", "target_agent = 'lenient'")
        user.newest("panel's killed reviewer", "target_agent = 'stall'")
        while user.run("status", user.names["panel killed"])["status"] != "completed":
            time.sleep(0.05)
        caller.kill()
        user.crash()


def main(zipapp, name):
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve() / "home"
        user = Recorder(os.path.abspath(zipapp), home)
        try:
            user.project("project", {"verify": "make test"})
            for record in (tasks, ended_flows, flows_for_workers, killed):
                record(user)
        finally:
            user.crash()
        for journal in home.glob(".trinity-lite/runs/*/lock"):
            journal.write_text(re.sub(r'\[\d+, "', f'[{NO_PROCESS}, "', journal.read_text()))
        # The test brings its own programs, and the rest can be made again: git's logs and a review's reports.
        spare = re.compile(
            r"(bin|app|stalled|trinity|pipeline.json)(/|$)|.*(/bus\.db|\.git/(.*/)?logs|\.(html|sarif)$)"
        )
        paths = (path for path in home.rglob("*") if path.is_file() or not any(path.iterdir()))
        (folder := HERE / name).mkdir()
        archive.save(home, [path for path in paths if not spare.match(str(path.relative_to(home)))], folder)
        (folder / "names.json").write_text(json.dumps(user.names, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
