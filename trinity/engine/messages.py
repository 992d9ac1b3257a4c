"""Sending and reading messages."""

from __future__ import annotations

import json
from itertools import accumulate

from trinity.agents.registry import PEOPLE
from trinity.bus.store import Bus
from trinity.engine.context import Context
from trinity.engine.dispatch import check_name
from trinity.engine.launch import check_prompt
from trinity.engine.recovery import reconcile
from trinity.errors import SelfDelegationError
from trinity.model import Message, identity
from trinity.runner.liveness import workers_for


def check_recipient(context: Context, agent: str) -> None:
    """Refuse a name that looks like a typo. Other unknown names are allowed, since a script may read that inbox."""
    check_name("agent", agent)
    bus, registry = context.bus, context.registry
    known = agent in PEOPLE or registry.find(agent) or workers_for(bus, agent) or bus.messages.has_taken_part(agent)
    if not known and registry.nearest(agent):
        raise registry.unknown(agent, "agent")


def send(bus: Bus, source: str, target: str, text: str, task_id: str | None = None) -> Message:
    for name, value in (("source agent", source), ("agent", target), ("task id", task_id or None)):
        check_name(name, value)
    if identity(source) == identity(target):
        raise SelfDelegationError(f"{source} cannot send a message to itself. Name another agent, or --source.")
    return bus.messages.add(source, target, check_prompt(text, "Message"), task_id or None)


def inbox(
    context: Context,
    agent: str,
    unread_only: bool = True,
    mark_read: bool = False,
    limit: int = 20,
    room: int | None = None,
) -> list[Message]:
    """An agent's messages, newest first. With `mark_read`, two readers never get the same unread one.

    With `room`, it marks and returns only as many as fit in that many bytes of JSON, but at least one.
    """
    bus = context.bus
    check_name("agent", agent)
    reconcile(context)
    if not mark_read:
        return bus.messages.newest(agent, unread_only, limit)
    with bus.transaction():
        found = bus.messages.newest(agent, unread_only, limit)
        if room:
            sizes = accumulate(len(json.dumps(each._asdict(), ensure_ascii=False).encode()) for each in found)
            found = found[: max(1, sum(size <= room for size in sizes))]
        for message in found:
            bus.messages.mark_read(message)
    return found
