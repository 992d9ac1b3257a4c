"""One instance under each of its agent's names: `claude-code:auth` is `claude:auth`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress

from trinity.config import pointers
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.model import Conversation, names_of


def in_use(context: Context, key: str, also: Iterable[str | None] = ()) -> str:
    """`key`, as this folder already spells it. If it has conversations under two spellings, each keeps its own."""
    agent = re.split("[@:]", key)[0]
    if len(names_of(agent)) == 1:
        return key
    turns = (task.turn for task in context.bus.instances.tasks(context.project))
    known = {*also, *(turn.instance for turn in turns if turn.conversation is not Conversation.APART)}
    with suppress(TrinityError):  # the turn itself says so
        known.update(pointers.keys(context.project))
    if key in known:
        return key
    spellings = (name + key.removeprefix(agent) for name in context.registry.aliases(agent))
    return next((each for each in spellings if each in known), key)
