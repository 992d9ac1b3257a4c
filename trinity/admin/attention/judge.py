"""Whether ended work still needs the user. The bus, the worktrees and git say so; no flag does."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from trinity.admin.attention.entries import TopWork
from trinity.engine.context import Context
from trinity.engine.outcome import Verdict
from trinity.errors import TrinityError
from trinity.model import FlowKind, Task

if TYPE_CHECKING:  # most work is judged by its row, without the code of flows and git
    from trinity.admin.attention.ended_flows import EndedFlows

_NEED_NOBODY = (Verdict.CANCELLED, Verdict.ALL_PASS, Verdict.NEEDS_FIXES)


class Judge:
    """It remembers what it has asked git, so make one for each call."""

    def __init__(self, context: Context) -> None:
        self._context, self._bus = context, context.bus
        self._turns: dict[str, set[str]] = {}

    def needs_user(self, work: TopWork) -> bool:
        return not (self.is_over(work) or self.is_dealt_with(work))

    def is_over(self, work: TopWork) -> bool:
        """Whether the bus alone shows that it needs nobody. That never changes again."""
        found, task = work.outcome, work.task
        if found.verdict in _NEED_NOBODY or (task.times.cancel_requested_at and not work.flow):
            return True
        if work.flow:
            return work.flow.kind is FlowKind.PIPELINE and not (found.exit_code or found.next)  # nothing to land
        if found.verdict not in (Verdict.FAILED, Verdict.NEEDS_INPUT):
            return True
        return self._bus.attention.is_followed(task.id) or bool(task.turn.instance and not self._is_last_turn(task))

    def is_dealt_with(self, work: TopWork) -> bool:
        """Whether files or later work show that. This may change, as when the user resets a branch."""
        try:
            if work.flow:
                return self._flows.is_dealt_with(work, work.flow)
            if not os.path.isdir(work.task.cwd):
                return True
            return bool(work.task.run.changes) and self._flows.checkouts.has_left(work.task)
        except (TrinityError, OSError):  # there is no telling, so it is not hidden
            return False

    @cached_property
    def _flows(self) -> EndedFlows:
        from trinity.admin.attention.ended_flows import EndedFlows

        return EndedFlows(self._context)

    def _is_last_turn(self, task: Task) -> bool:
        """False too once its instance has been cleared."""
        folder = task.turn.project or task.cwd
        if folder not in self._turns:
            self._turns[folder] = {
                *{each.turn.instance: each.id for each in self._bus.instances.tasks(folder)}.values()
            }
        return task.id in self._turns[folder]
