"""Whether a supervisor, a flow's caller or a worker is alive. Each holds a lock, which the kernel drops at death."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterable

from trinity.bus.store import Bus
from trinity.config import jsonfile, paths
from trinity.hints import TYPE_CHECKING
from trinity.model import Flow, Task, identity, now

if TYPE_CHECKING:
    from trinity.bus.queue import WorkerRow


def lock_file(output_file: str) -> str:
    return output_file[: output_file.rfind("/") + 1] + "lock"


def hold(output_file: str) -> int:
    """Create a run's folder and take its lock, before the bus names it. A child may inherit the lock."""
    folder = os.path.dirname(output_file)
    runs = os.path.dirname(folder)
    for level in () if os.path.isdir(runs) else (paths.state_dir(), runs):
        paths.private_dir(level)
    with jsonfile.flocked(runs, fcntl.LOCK_SH):  # so that `prune` never sees the folder without its lock
        paths.private_dir(folder)
        return hold_file(lock_file(output_file))


def hold_file(path: str) -> int:
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    except OSError as error:
        raise paths.unwritable(os.path.dirname(path), error.strerror) from None
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    return descriptor


def held(output_file: str) -> bool:
    return is_locked(lock_file(output_file))


def caller_lock_file(flow: Flow) -> str:
    """Locked by a process that still has something to do for `flow`, other than supervising a task."""
    return os.path.join(flow.folder, "keeper")


def has_live_process(flow: Flow, tasks: Iterable[Task]) -> bool:
    """Whether some live process is going to take a flow's next step."""
    return is_locked(caller_lock_file(flow)) or any(held(task.output_file) for task in tasks if task.output_file)


def is_locked(path: str) -> bool:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except (FileNotFoundError, NotADirectoryError):
        return False
    try:
        # Shared, so that two readers do not take each other for the supervisor.
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def live_workers(bus: Bus) -> list[WorkerRow]:
    return [worker for worker in bus.queue.workers() if worker_is_alive(bus, worker)]


def is_here(bus: Bus, worker: WorkerRow) -> bool:
    return worker.machine == bus.machine.id


def worker_is_alive(bus: Bus, worker: WorkerRow) -> bool:
    return is_locked(worker.lock_file) if is_here(bus, worker) else (worker.lease_until or "") > now()


def _names(worker: WorkerRow) -> tuple[str, str]:
    """A worker may have been started as AGENT@MODEL."""
    return worker.agent, worker.agent.partition("@")[0]


def workers_for(bus: Bus, agent: str) -> list[WorkerRow]:
    return [worker for worker in live_workers(bus) if identity(agent) in map(identity, _names(worker))]
