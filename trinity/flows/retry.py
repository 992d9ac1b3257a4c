"""Running a task again, which Trinity does only when asked: the first run may have edited files."""

from __future__ import annotations

from trinity import paths
from trinity.errors import TrinityError
from trinity.flows import launch, tasks
from trinity.flows.context import Context
from trinity.model import Access, Task, new_id


def retry(context: Context, prefix: str, access: Access | None = None, timeout: float | None = None) -> Task:
    old = tasks.status(context.bus, prefix)
    if not old.status.final:
        raise TrinityError(f"Task {old.id} is still {old.status.value}. Wait for it, or cancel it first.")
    cwd = paths.allowed_cwd(old.cwd)
    registry = context.registry_of(cwd)
    task = Task(
        id=new_id(),
        source_agent=old.source_agent,
        target_agent=old.target_agent,
        task_type=old.task_type,
        prompt=old.prompt,
        cwd=cwd,
        instance=old.instance,
        conversation=old.conversation,
        access=access or old.access,
        timeout=timeout or old.timeout,
        warn_after=None if timeout else old.warn_after,
        capped=True,
        retry_of=old.id,
    )
    run = launch.Run(task, registry.require(old.target_agent))
    return launch.start(context, [run], registry.config.max_parallel)[0]
