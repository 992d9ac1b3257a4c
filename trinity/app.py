"""The context that every front end opens: the engine, joined to flows and to zc."""

from __future__ import annotations

from contextlib import suppress

from trinity.engine.context import Context
from trinity.errors import StorageError
from trinity.hints import TYPE_CHECKING
from trinity.model import Task, Trigger

if TYPE_CHECKING:
    from trinity.agents.provider import Provider


class App(Context):
    """Most commands need neither flows nor zc, so each is imported when it is first used."""

    def advance_flow(self, flow_id: str, trigger: Trigger) -> None:
        from trinity.flows import steps

        steps.advance(self, flow_id, trigger)
        self.tell_user()

    def instances_changed(self, folder: str) -> None:
        from trinity.zc import state_file

        state_file.refresh(self.bus, folder)

    def placed(self, task: Task, provider: Provider | None) -> tuple[Task, Provider | None]:
        from trinity.zc import placing

        # A worker of a shared bus may be on a machine that lacks the worktree.
        if not placing.may_need_placing(task) or (self.bus.shared and not provider):
            return task, provider
        from trinity.zc import worktrees

        return worktrees.placed(self, task, provider)

    def tell_user(self) -> None:
        with suppress(StorageError):  # the next reader tries again
            if due := self.bus.notices.due():
                from trinity.admin.attention import notify

                notify.send(self, due)
