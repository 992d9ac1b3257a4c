"""A worker in the background, which outlives whoever started it."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.runner import liveness
from trinity.runner.detach import detach
from trinity.workers import claiming, presence, worker

STOP_SECONDS = 5


@dataclass(frozen=True)
class Daemon:
    pid_file: str
    pid: int | None
    taking: bool = True


@dataclass(frozen=True)
class DaemonInput:
    context: Context
    project: str
    agent: str
    pid_file: str
    pipe: int  # takes the pid once the worker is at work, or else the error


def find(context: Context, agent: str) -> Daemon:
    """The agent's background worker. A pid counts only if it holds the file's lock and is a worker of this bus."""
    workers = [each for each in liveness.live_workers(context.bus) if liveness.is_here(context.bus, each)]
    if not any(each.agent == agent for each in workers) and not context.registry.find(agent):
        raise context.registry.unknown(agent, "agent")
    path = presence.pid_file(agent)
    pid = presence.holder(path)
    found = (Daemon(path, pid, each.taking) for each in workers if (each.pid, each.agent) == (pid, agent))
    return next(found, Daemon(path, None))


def start(context: Context, agent: str) -> Daemon:
    claiming.worker_agent(context, agent)
    path = presence.pid_file(agent)
    log = os.path.join(presence.folder(), os.path.basename(path).removesuffix(".pid") + ".log")
    ours, theirs = os.pipe()
    with open(ours, "rb") as pipe:
        try:
            unopened = type(context)(context.bus.opener, context.agents, context.routes)
            given = DaemonInput(unopened, context.project, agent, path, theirs)
            detach(context.bus, __name__, "worker", pickle.dumps(given), theirs, log)
        finally:
            os.close(theirs)
        report = pipe.read()
    if not report:
        raise TrinityError(f"The worker ended as it started. {log} tells why.")
    if isinstance(outcome := pickle.loads(report), TrinityError):
        raise outcome
    return Daemon(path, outcome)


def stop(daemon: Daemon) -> bool:
    """False if it is still finishing a task. Stopping it again cancels that task."""
    assert daemon.pid
    with suppress(ProcessLookupError):
        os.kill(daemon.pid, signal.SIGTERM)
    give_up = time.monotonic() + STOP_SECONDS
    while presence.holder(daemon.pid_file) == daemon.pid:
        if time.monotonic() > give_up:
            return False
        time.sleep(0.02)
    return True


def main() -> None:
    given: DaemonInput = pickle.load(sys.stdin.buffer)
    os.chdir(given.project)
    with given.context as context, ExitStack() as held:
        try:
            serving = worker.Worker(context, given.agent, _log)
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, lambda *_: serving.interrupt())
            held.enter_context(presence.holding(given.pid_file))
            listed = held.enter_context(presence.announced(context.bus, given.agent))
        except TrinityError as error:
            _report(given.pipe, error)
            return
        _report(given.pipe, os.getpid())
        serving.serve(listed, 1, worker.POLL_SECONDS)


def _report(pipe: int, outcome: int | TrinityError) -> None:
    with suppress(BrokenPipeError), open(pipe, "wb") as file:
        pickle.dump(outcome, file)


def _log(line: str) -> None:
    with suppress(OSError):
        print(line, file=sys.stderr, flush=True)
