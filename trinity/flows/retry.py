"""Running a task again, which Trinity does only when asked: the first run may have edited files."""

from __future__ import annotations

from trinity import paths
from trinity.errors import TrinityError
from trinity.flows import launch, tasks
from trinity.flows.context import Context
from trinity.flows.terms import at_most, with_terms
from trinity.model import Access, Task, new_id


def retry(context: Context, prefix: str, access: Access | None = None, timeout: float | None = None) -> Task:
    old = tasks.status(context.bus, prefix)
    if not old.status.final:
        raise TrinityError(f"Task {old.id} is still {old.status.value}. Wait for it, or cancel it first.")
    if not old.can_retry:
        raise TrinityError(f"Task {old.id} is a step of a review or a gate. Run that command again instead.")
    ours = context.bus.owns(old)
    cwd = paths.allowed_cwd(old.cwd if ours else old.mapped_from or old.cwd)
    registry = context.at(cwd).registry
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
        route_json=old.route_json,
        capped=True,
        retry_of=old.id,
    )
    provider = registry.require(old.target_agent)
    if not (ours or access):  # another machine's row does not choose the access here
        task = at_most(task, registry.access(provider))
    run = launch.Run(with_terms(task, provider, registry), provider)
    return launch.start(context, [run], registry.config.max_parallel)[0]
