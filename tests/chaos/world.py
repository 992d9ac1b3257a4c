"""The scratch home in which a campaign runs, and the record of what its users were told."""

from __future__ import annotations

import json
import shlex
import shutil
import subprocess
import threading
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from chaos import ledger, repositories
from trinity.limits import SPARE_COPY_FILES

from forks import Fork
from support import User, write_json

PROVIDERS = ("plain", "queued", "vandal", "author-a", "author-b", "reviewer-a", "reviewer-b")
REVIEWERS = ("reviewer-a", "reviewer-b")
PANEL = ",".join(REVIEWERS)
PRESETS = {"presets": {"pair": {"providers": list(REVIEWERS), "task_type": "review"}}}
# The user's own part of the file in which Trinity keeps resume pointers.
PROJECT_CONFIG = {**PRESETS, "mine": ["数", 1]}
STEPS = {"a": [], "b": [], "c": ["a", "b"]}


class Reply(NamedTuple):
    job: str | None  # if this call began one
    text: str
    errors: str = ""
    code: int | None = None
    pid: int | None = None


class World:
    def __init__(self, folder, unpacked, processes, forks=None):
        self.user = user = User(folder / "disk", unpacked, forks)
        self.records = folder.resolve() / "records"
        for name in ("plans", "heard", "logs"):
            (self.records / name).mkdir(parents=True)
        (self.records / "ledger").touch()
        user.state.mkdir(mode=0o700)
        user.env.update(CHAOS=str(self.records), TRINITY_PROCESSES=processes, TRINITY_MCP_TOKEN=folder.name * 2)
        self.temporary = user.home / "tmp"
        self.temporary.mkdir()
        user.env["TMPDIR"] = str(self.temporary)
        for tool in ("setsid", "rm"):
            (user.bin / tool).symlink_to(shutil.which(tool))
        (user.home / ".gitconfig").write_text("[user]\nname = User\nemail = user@example.com\n")
        user.script("trinity", f'exec {shlex.join(user.command())} "$@"', "/bin/sh")
        for part in (*PROVIDERS, "claude", "check"):
            user.script(part, Path(__file__).with_name("agent.sh").read_text(), "/bin/sh")
        for part in PROVIDERS:
            user.declare(part, part)
        write_json(user.config, {**json.loads(user.config.read_text()), "verify": ["exec check"], **PRESETS})
        write_json(user.project_config, PROJECT_CONFIG)
        steps = [
            {
                "id": name,
                "agent": "plain",
                "task_type": "testing",
                "prompt_template": f"{{task}} {name}",
                "needs": needs,
            }
            for name, needs in STEPS.items()
        ]
        self.pipeline = write_json(user.home / "pipeline.json", {"name": "three", "steps": steps})
        gated = {"agent": "author-a", "task_type": "implementation", "gate": True}
        steps = [{**each, **gated, "prompt_template": f"{{task}} piece={each['id']}"} for each in steps]
        self.plan = write_json(user.home / "plan.json", {"name": "three", "steps": steps})
        repositories.make_template(user.home / "template")
        repositories.make_template(user.home / "large", SPARE_COPY_FILES)  # its reviews use each other's copies

        self.replies, self.hung = [], []
        self.cancelled = set()  # the jobs and flows that a user tried to cancel, or that were stopped
        self.continued = set()  # the jobs whose users go on after a fault
        self.steered = set()  # the tasks that took a message
        self.stops = []  # why the flows that were continued had stopped
        self.stuck = []
        self.undone = []  # for each undo: its name, the files that it should give, and those that it gave
        self.landed = {}  # the pieces of each job that `land` has taken
        self.waiting = []  # what each process used while it only waited
        self.callers = set()  # pids
        self.room = threading.Lock()  # held while the disk is full. The user's own work waits for it
        self._counted, self._counting = (0, 0), threading.Lock()
        self.killed = set()  # pids
        self.counts = Counter()  # of the jobs and the faults
        self.spared = set()  # the commands that have been tried so often that no new fault begins until they end

    def harm(self):
        """It changes with each fault that can make a command fail."""
        with self.room:
            return len(self.killed), self.counts["fault: disk full"], self.counts["fault: database locked"]

    def ledger(self):
        return ledger.read(self.records / "ledger")

    def runs(self):
        with self._counting, open(self.records / "ledger", "rb") as file:
            size, count = self._counted
            file.seek(size)
            new = file.read()
            new = new[: new.rfind(b"\n") + 1]
            self._counted = size + len(new), count + new.count(b"start ")
            return self._counted[1]

    def start(self, args, cwd=None):
        user, pipes = self.user, dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = {"env": user.env, "cwd": cwd or user.project, "text": True, "start_new_session": True, **pipes}
        command = user.command(*args)
        process = Fork(user.forks, command, **options) if user.forks else subprocess.Popen(command, **options)
        self.callers.add(process.pid)
        return process

    def sql(self, query, *parameters):
        with self.room:
            return self.user.sql(query, *parameters)

    def first_tasks(self, folder, since, accepted=False):
        """The ids that stand for the work that was begun in a job's repository."""
        query = """SELECT id FROM tasks WHERE created_at >= ? AND (fronts OR flow_id IS NULL)
            AND (cwd = ?2 OR (SELECT project FROM flows WHERE id = flow_id) = ?2) AND (accepted_at > '' OR NOT ?3)"""
        return [row[0] for row in self.sql(f"{query} ORDER BY created_at", since, str(folder), accepted)]

    def flow_of(self, task_id):
        """Its id, why it was stopped, and whether it passed."""
        query = "SELECT id, stopped, result = 'passed' FROM flows WHERE id = (SELECT flow_id FROM tasks WHERE id = ?)"
        return next(iter(self.sql(query, task_id)), (None, None, False))

    def repository(self, job, large=False):
        with self.room:
            return shutil.copytree(self.user.home / ("large" if large else "template"), self.user.home / job)

    def repositories(self):
        return sorted(self.user.home.glob("job-*"))

    def all_replies(self):
        """With those that agents got to their own dispatches, and all that workers and servers have logged."""
        files = [*(self.records / "heard").iterdir(), *(self.records / "logs").iterdir()]
        return [*self.replies, *(Reply(None, path.read_text()) for path in files)]
