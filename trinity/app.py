"""The context that every front end opens: the engine, joined to flows and to zc."""

from __future__ import annotations

from trinity.engine.context import Context
from trinity.model import Trigger


class App(Context):
    """Most commands need neither flows nor zc, so each is imported when it is first used."""

    def advance_flow(self, flow_id: str, trigger: Trigger) -> None:
        from trinity.flows import steps

        steps.advance(self, flow_id, trigger)

    def instances_changed(self, folder: str) -> None:
        from trinity.zc import state_file

        state_file.refresh(self.bus, folder)
