"""Running a task again, which Trinity does only when asked: the first run may have edited files."""

from __future__ import annotations

from trinity.config import paths
from trinity.engine import launch, tasks
from trinity.engine.context import Context
from trinity.engine.defaults import at_most
from trinity.errors import TrinityError
from trinity.model import Access, InstanceTurn, Origin, Task, Terms, new_id


def retry(context: Context, prefix: str, access: Access | None = None, timeout: float | None = None) -> Task:
    old = tasks.status(context, prefix)
    if not old.status.final:
        raise TrinityError(f"Task {old.id} is still {old.status.value}. Wait for it, or cancel it first.")
    if not old.can_retry:
        raise TrinityError(f"Task {old.id} is a step of a review or a gate. Run that command again instead.")
    ours = context.bus.owns(old)
    cwd = paths.allowed_cwd(old.cwd if ours else old.owner.mapped_from or old.cwd)
    registry = context.at(cwd).registry
    task = Task(
        id=new_id(),
        source_agent=old.source_agent,
        target_agent=old.target_agent,
        task_type=old.task_type,
        prompt=old.prompt,
        cwd=cwd,
        route_json=old.route_json,
        turn=InstanceTurn(instance=old.turn.instance, conversation=old.turn.conversation),
        terms=Terms(access=access or old.terms.access, timeout=timeout or old.terms.timeout),
        origin=Origin(retry_of=old.id),
    )
    provider = registry.require(old.target_agent)
    if not (ours or access):  # another machine's row does not choose the access here
        task = at_most(task, registry.access(provider))
    return launch.start(context, [launch.Run.of(task, provider, registry)])[0]
