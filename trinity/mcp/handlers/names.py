"""Which agents a client may name. The command line is more lenient, since its user owns the bus."""

from __future__ import annotations

from trinity.agents.registry import PEOPLE
from trinity.engine.context import Context
from trinity.runner import liveness


def check_source(context: Context, agent: str) -> None:
    """Refuse an unknown source: an invented name would get round the rule against delegating to oneself."""
    if agent not in ("user", "mcp") and not context.registry.find(agent):
        raise context.registry.unknown(agent, "source agent")


def check_known(context: Context, agent: str) -> None:
    """Refuse an agent that neither the config nor the bus knows."""
    bus = context.bus
    if agent in PEOPLE or bus.tasks.newest(1, agent) or bus.messages.has_taken_part(agent):
        return
    if not (context.registry.find(agent) or liveness.workers_for(bus, agent)):
        raise context.registry.unknown(agent, "agent")
