"""Workers: processes that take an agent's queued tasks, and supervise each as zc's supervisors do."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial

from trinity.bus.database import Topic
from trinity.bus.queue import WorkerRow
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.engine.recovery import after_own_run, reconcile
from trinity.errors import StorageError, TrinityError
from trinity.model import CHECK, Task
from trinity.runner import liveness
from trinity.runner.guard import Guard
from trinity.runner.supervisor import Supervisor, run_task
from trinity.text import duration, one_line
from trinity.workers import claiming
from trinity.workers.claiming import FolderMap, WorkerAgent
from trinity.workers.slots import ThreadSlot, ThreadSlots

POLL_SECONDS = 0.04
REFRESH_SECONDS = 2
# A thread that the bus can wake still looks this often, to notice a new folder or a request to stop.
LISTEN_SECONDS = 1


class WorkerThread:
    """Runs one task at a time, in the calling thread. It keeps its guard from one task to the next."""

    def __init__(self, context: Context, slot: ThreadSlot | None = None) -> None:
        self._context, self._slot = context, slot or ThreadSlot(ThreadSlots())
        self._guard: Guard | None = None
        self.task_id: str | None = None

    def run_next(self, setup: WorkerAgent, task_id: str | None = None) -> str | None:
        """Claim a task and run it to its end. Returns its id, or None if there was none."""
        bus = self._context.bus
        with ExitStack() as held:
            claim = claiming.claim(bus, setup, task_id, self._start, held)
            if claim is None:
                return None
            claimed = claim.task
            assert self._guard
            self.task_id = claimed.id
            try:
                quota = claiming.quota_plan(bus, setup, claimed)
                run_task(Supervisor(bus, self._guard, self._slot), claimed, setup.provider, quota)
            except BaseException:
                self.close()  # which ends the agent, before the lock says that nobody is watching it
                raise
            finally:
                self.task_id = None
            after_own_run(self._context, claimed)
        return claimed.id

    def _start(self, task: Task) -> Task | None:
        """Claim the task only once a guard is running, so that a failure to start one leaves the task queued."""
        if self._guard is None or not self._guard.alive:
            self.close()
            self._guard = Guard(self._context.bus)
        return self._context.bus.tasks.claim(task)

    def close(self) -> None:
        if self._guard:
            self._guard.close()
        self._guard = None


class Worker:
    """Runs one agent's tasks in one or more threads. `interrupt` may be called from a signal handler."""

    def __init__(
        self, context: Context, agent: str, log: Callable[[str], None] = lambda _: None, maps: Sequence[FolderMap] = ()
    ) -> None:
        self._context, self._agent, self._log, self._maps = context, agent, log, maps
        self._passed: set[str] = set()
        self._setup: WorkerAgent | None = self._current_setup()
        self._threads: list[WorkerThread] = []
        self._slots = ThreadSlots()
        self._interrupts = 0
        self._last_error = ""
        self._taking = True  # as the bus has it

    def interrupt(self) -> None:
        """The first lets current tasks finish. The second cancels them."""
        self._interrupts += 1
        self._slots.closing = True
        if self._interrupts > 1:
            threading.Thread(target=self._cancel).start()

    def once(self, task_id: str | None = None) -> Task | None:
        assert self._setup
        bus = self._context.bus
        reconcile(self._context)
        with closing(WorkerThread(self._context, ThreadSlot(self._slots))) as worker_thread:
            self._threads.append(worker_thread)
            done = worker_thread.run_next(self._setup, bus.tasks.resolve(task_id) if task_id else None)
        if done and (flow_id := bus.tasks.peek(done).step.flow_id):
            self._wait_for_checks(flow_id)
        return bus.tasks.get(done) if done else None

    def _wait_for_checks(self, flow_id: str) -> None:
        """A gate queues its review after its checks, and the caller's next `once` has to find that."""
        bus = self._context.bus
        while not self._interrupts and bus.owns(flow := bus.flows.peek(flow_id)) and not flow.finished_at:
            steps = bus.tasks.of_flow(flow_id)
            for_agent = any(not each.status.final and each.target_agent != CHECK for each in steps)
            if for_agent or not any(liveness.held(each.output_file) for each in steps if each.output_file):
                return
            time.sleep(POLL_SECONDS * 2)

    def serve(self, listed: WorkerRow, concurrency: int, poll: float) -> None:
        period = min(max(poll, 0.005), POLL_SECONDS) * concurrency
        for n in range(concurrency):
            self._slots.start(partial(self._work, period, n / concurrency))
        told, due = False, 0.0
        while threads := self._slots.alive():
            if self._interrupts and not told:
                self._log("Stopping after the current tasks. Signal again to cancel them.")
                told = True
                if any(worker_thread.task_id for worker_thread in self._threads):
                    with suppress(StorageError):
                        self._announce(listed, taking=False)
            if not self._interrupts and time.monotonic() >= due:
                self._refresh(listed)
                due = time.monotonic() + REFRESH_SECONDS
            threads[0].join(0.25)

    def _current_setup(self) -> WorkerAgent:
        return claiming.worker_agent(self._context, self._agent, self._maps)._replace(passing_over=self._pass_over)

    def _pass_over(self, folder: str) -> None:
        if folder not in self._passed:
            self._passed.add(folder)
            cure = "Use --map, or TRINITY_LITE_ALLOWED_ROOTS." if self._context.bus.shared else ""
            self._log(f"Passing over tasks in {one_line(folder, 200)}: it is not a folder in my roots. {cure}".strip())

    def _refresh(self, listed: WorkerRow) -> None:
        """Read the config again, in case the agent has been changed or is no longer trusted."""
        try:
            self._setup = self._current_setup()
        except (TrinityError, OSError) as error:
            self._setup = None
            self._log_error(error)
        try:
            self._announce(listed, taking=self._setup is not None)
            reconcile(self._context)
        except (TrinityError, OSError) as error:
            self._log_error(error)

    def _announce(self, listed: WorkerRow, taking: bool) -> None:
        if self._context.bus.shared or taking != self._taking:
            self._context.bus.queue.announce(listed._replace(taking=taking))
            self._taking = taking

    def _work(self, period: float, phase: float, slot: ThreadSlot) -> None:
        with self._context.fresh() as context, closing(WorkerThread(context, slot)) as worker_thread:
            self._threads.append(worker_thread)
            while not self._interrupts and slot.keep():
                try:
                    if self._setup and (done := worker_thread.run_next(self._setup)):
                        task = context.bus.tasks.peek(done)
                        self._log(f"{task.id} {(task.run.failure or task.status).value} after {duration(task.elapsed)}")
                        continue
                    # Idle threads that poll look in turn, so that many cost no more than one.
                    busy = any(other.task_id for other in self._threads)
                    poll = POLL_SECONDS if busy else period - (time.monotonic() - phase * period) % period
                    context.bus.pause(Topic.WORK, poll, LISTEN_SECONDS)
                except Exception as error:  # no task, and no trouble with the bus, may end the worker
                    self._log_error(error)
                    time.sleep(0.5)

    def _cancel(self) -> None:
        with self._context.fresh() as context, suppress(StorageError):
            for task_id in filter(None, [worker_thread.task_id for worker_thread in self._threads]):
                tasks.cancel(context, [task_id], wait_seconds=0)

    def _log_error(self, error: Exception) -> None:
        if str(error) != self._last_error:
            self._last_error = str(error)
            self._log(one_line(f"Waiting: {error}", 500))
