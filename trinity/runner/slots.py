"""Whose turn it is: the cap on parallel runs, and one turn at a time on each instance."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.model import Conversation, Status, Task


def may_start(task_id: str, unfinished: Sequence[Task], cap: int) -> bool:
    """Whether a queued task may start, given every unfinished supervised task, oldest first."""
    # A parent may be waiting for its child, so among children it does not count.
    parents = {task.spawned_by for task in unfinished}
    running = [task for task in unfinished if task.status is Status.RUNNING]
    holders = [task for task in running if task.capped]
    busy = {_conversation(task) for task in running}
    for task in unfinished:
        if task.status is not Status.QUEUED:
            continue
        conversation = _conversation(task)
        taken = sum(task.depth == 0 or holder.id not in parents for holder in holders)
        ready = (conversation is None or conversation not in busy) and (taken < cap or not task.capped)
        if task.id == task_id:
            return ready
        # An older task goes first, so it is counted as if it had started.
        busy.add(conversation)
        if ready and task.capped:
            holders.append(task)
    return False


def _conversation(task: Task) -> tuple[str, str | None] | None:
    return None if task.conversation is Conversation.APART else (task.cwd, task.instance)
