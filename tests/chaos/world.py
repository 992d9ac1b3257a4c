"""The scratch home in which a campaign runs, and the record of what its users were told."""

from __future__ import annotations

import json
import shlex
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from chaos import ledger

from repos import commit
from support import User, write_json

PROVIDERS = ("plain", "queued", "author-a", "author-b", "reviewer-a", "reviewer-b")
REVIEWERS = ("reviewer-a", "reviewer-b")
# The user's own part of the file in which Trinity keeps resume pointers.
PROJECT_CONFIG = {"presets": {"pair": {"providers": list(REVIEWERS), "task_type": "review"}}, "mine": ["数", 1]}
STEPS = {"a": [], "b": [], "c": ["a", "b"]}


class Reply(NamedTuple):
    job: str | None  # if this call began one
    text: str
    errors: str = ""
    code: int | None = None
    pid: int | None = None


class World:
    def __init__(self, folder, unpacked, processes):
        self.user = user = User(folder, unpacked)
        self.records = folder.resolve() / "records"
        for name in ("plans", "heard", "logs"):
            (self.records / name).mkdir(parents=True)
        (self.records / "ledger").touch()
        user.state.mkdir(mode=0o700)
        user.env.update(CHAOS=str(self.records), TRINITY_PROCESSES=processes, TRINITY_MCP_TOKEN=folder.name * 2)
        (user.bin / "setsid").symlink_to(shutil.which("setsid"))
        user.script("trinity", f'exec {shlex.join(user.command())} "$@"', "/bin/sh")
        for part in (*PROVIDERS, "claude", "check"):
            user.script(part, Path(__file__).with_name("agent.sh").read_text(), "/bin/sh")
        for part in PROVIDERS:
            user.declare(part, part)
        write_json(user.config, {**json.loads(user.config.read_text()), "verify": ["exec check"]})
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
        commit(user.home / "template", {"app.py": "x = 1\n"})

        self.replies, self.hung = [], []
        self.cancelled = set()  # the jobs that a user tried to cancel
        self.killed = set()  # pids
        self.counts = Counter()  # of the jobs and the faults

    def ledger(self):
        return ledger.read(self.records / "ledger")

    def runs(self):
        return (self.records / "ledger").read_bytes().count(b"start ")

    def repository(self, job):
        return shutil.copytree(self.user.home / "template", self.user.home / job)

    def all_replies(self):
        """With those that agents got to their own dispatches, and all that workers and servers have logged."""
        files = [*(self.records / "heard").iterdir(), *(self.records / "logs").iterdir()]
        return [*self.replies, *(Reply(None, path.read_text()) for path in files)]
