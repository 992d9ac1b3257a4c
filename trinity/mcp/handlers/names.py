"""Which agents a client may name."""

from __future__ import annotations

from trinity.agents.registry import PEOPLE
from trinity.flows import messages
from trinity.flows.context import Context


def check_source(context: Context, agent: str) -> None:
    """An invented name would get round the rule against delegating to oneself."""
    if agent not in PEOPLE and not context.registry.find(agent):
        raise context.registry.unknown(agent, "source agent")


def check_known(context: Context, agent: str) -> None:
    """For looking things up, where an agent that has since left the config still counts."""
    if agent not in PEOPLE and not context.bus.tasks.newest(1, agent):
        messages.check_recipient(context, agent)
