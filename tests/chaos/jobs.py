"""What the campaign's users ask for. The seed and a job's number decide all of it."""

import http.client
import json
import random
import signal
import threading
from contextlib import contextmanager, suppress

from mcp_support import Http, request

from chaos import herd, stories
from chaos.world import PANEL, REVIEWERS, Reply
from trinity.model import now

PATIENCE_SECONDS = 120


class Job:
    def __init__(self, world, services, seed, number, plain=0):
        self.world, self.services, self.name = world, services, f"job-{number}"
        self.began, self.last, self.disturbed = now(), None, True
        self.chance = chance = random.Random(f"{seed} {number}")
        self.plan = {
            "nap": chance.choice([0, 0, 0.1, 0.3, 0.8]),
            "code": chance.choice([0] * 7 + [5]),
            "stray": chance.choice([0] * 7 + [1]),
            "nest": 0,
            "rivalry": "none",
            "slow": "nobody",
            "waits": chance.choice(["", "--wait"]),
            "quirk": chance.choice(["none"] * 8 + ["crash", "babble"]),
            "passes_from": chance.choice([1, 1, 1, 2, 9]),
            "checks_from": chance.choice([1, 1, 1, 2, 9]),
        }
        # Dealt from a deck, so that even a short campaign has every kind.
        deal, position = divmod(number, len(cards := deck(plain)))
        self.kind = random.Random(f"{seed} deck {deal}").sample(cards, len(cards))[position]

    def run(self):
        self.world.counts[f"job: {self.kind.__name__}"] += 1
        self.planned()
        try:
            self.kind(self)
        except Exception as error:  # it is a violation, and must not cost a long campaign its other results
            self.world.stuck.append(f"{self.name} ({self.kind.__name__}): {error!r}")

    def planned(self, **changes):
        self.plan.update(changes)
        (self.world.records / "plans" / self.name).write_text("".join(f"{k}={v}\n" for k, v in self.plan.items()))

    def maybe(self, *words):
        return words if self.chance.random() < 0.5 else ()

    @contextmanager
    def _process(self, args, cwd=None):
        with self.world.start(args, cwd) as process:

            def give_up():
                self.world.hung.append(f"{self.name}: {args}")
                process.kill()

            timer = threading.Timer(PATIENCE_SECONDS, give_up)
            timer.start()
            yield process
            timer.cancel()
        self.world.callers.discard(process.pid)

    def call(self, command, *args, cwd=None, begins=True, kill_after=None):
        with self._process([command, "--json", *args], cwd) as process:
            killer = threading.Timer(kill_after, self._kill, [process.pid])
            if kill_after:
                killer.start()
            text, errors = process.communicate()
            killer.cancel()
        self.last = Reply(self.name if begins else None, text, errors, process.returncode, process.pid)
        self.world.replies.append(self.last)
        return json.loads(text) if process.returncode == 0 else None

    def _kill(self, pid):
        if herd.send(self.world, pid, signal.SIGKILL):
            self.world.killed.add(pid)
            self.world.counts["fault: kill apply, undo or land"] += 1

    def tool(self, name, **arguments):
        """Through the long-lived HTTP server, or a stdio server of its own."""
        message = request("tools/call", name=f"trinity_{name}", arguments=arguments)
        if self.maybe("http") and (port := self.services.port()):
            with suppress(OSError, http.client.HTTPException, json.JSONDecodeError):  # the server was killed
                _, reply = Http(port, self.world.user.env["TRINITY_MCP_TOKEN"]).send(message)
                self.world.replies.append(Reply(self.name, json.dumps(reply)))
            return
        with self._process(["mcp", "serve"]) as process:
            with suppress(BrokenPipeError):
                process.stdin.buffer.raw.write(json.dumps(message).encode() + b"\n")
            text = process.stdout.readline()
            errors = process.communicate()[1]
        self.world.replies.append(Reply(self.name, text, errors, process.returncode, process.pid))

    def changed(self, folder):
        with self.world.room:
            (folder / "w.work").write_text(f"{self.name} user 1 good\n")
        return folder

    def changed_repository(self):
        return self.changed(self.world.repository(self.name))


def zc(job):
    pairs = [word for n in range(3) for word in (f"plain:{job.chance.randrange(12)}", f"{job.name} {n}")]
    job.call("zc", *job.maybe("--wait"), *pairs)


def resumed(job):
    instance = f"claude:{job.chance.randrange(4)}"
    job.call("zc", "--wait", instance, f"{job.name} first", instance, f"{job.name} second")


def nested(job):
    job.planned(nest=job.chance.choice([1, 2]))
    job.call("zc", "--wait", f"plain:{job.name}", f"{job.name} top")


def timed_out(job):
    job.planned(nap=600)
    job.call("dispatch", "plain", f"{job.name} slow", "--timeout", "0.5", "--start")


def cancelled(job):
    job.world.cancelled.add(job.name)
    job.planned(nap=2)
    if task := job.call("dispatch", "plain", f"{job.name} unwanted", "--start"):
        job.call("cancel", task["id"], begins=False)


def queued(job):
    tasks = [job.call("dispatch", "queued", f"{job.name} {n}", begins=False) for n in range(4)]
    if ids := [task["id"] for task in tasks if task]:
        job.call("wait", *ids, begins=False)


def read(job):
    job.call(*job.chance.choice([["tasks"], ["zc", "status"], ["zc", "heartbeat"], ["inbox", "user"]]), begins=False)


def mcp_dispatch(job):
    agent, wait = job.chance.choice([("queued", False), ("plain", True)])
    job.tool("dispatch", target_agent=agent, task=f"{job.name} mcp", wait=wait)


def panel(job):
    args = job.chance.choice([["review", job.name, "--providers", PANEL], ["zc", "--wait", "pair", job.name]])
    job.call(*args, cwd=job.changed_repository())


def mcp_panel(job):
    job.tool("review", focus=job.name, providers=REVIEWERS, cwd=str(job.changed_repository()), wait=True)


def _orchestrate(job, *args):
    options = ["--reviewers", PANEL, "--fix-rounds", job.chance.choice([0, 1, 1])]
    job.call("orchestrate", f"implement {job.name}", *options, *args, cwd=job.world.repository(job.name))


def gate(job):
    _orchestrate(job, "--agent", "author-a", *job.maybe("--no-run", "--wait"))


def worktree_gate(job):
    _orchestrate(
        job, *job.chance.choice([["--best-of", "author-a,author-b"], *[["--agent", "author-a", "--worktree"]] * 2])
    )


def mcp_gate(job):
    cwd, task = str(job.world.repository(job.name)), f"implement {job.name}"
    job.tool("orchestrate", task=task, cwd=cwd, best_of=["author-a"], reviewers=REVIEWERS, wait=True)


def pipeline(job):
    job.call("orchestrate", job.name, "--pipeline", job.world.pipeline, *job.maybe("--start"))


KINDS = (
    zc, resumed, nested, timed_out, cancelled, queued, read, mcp_dispatch,
    panel, mcp_panel, gate, worktree_gate, mcp_gate, pipeline, *stories.KINDS,
)  # fmt: skip


def deck(plain):
    """Every kind of job once, and `plain` more of each of those that cost least for a task."""
    return KINDS + (zc, queued) * plain
