"""The ids that droid gives to a user's own models: `custom:`, the display name, and the place in its settings."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from trinity import jsonfile
from trinity.agents.clis.event import Event
from trinity.errors import ConfigError


def with_ids(args: tuple[str, ...], home: str) -> tuple[str, ...]:
    """`args`, with each `custom:NAME` as droid knows it. A name that its settings lack is left for it to refuse."""

    def resolved(arg: str) -> str:
        found = re.fullmatch(r"(--[\w-]+=)?custom:(.+)", arg)
        return (found[1] or "") + _id(found[2], home) if found else arg

    return tuple(map(resolved, args))


def _id(name: str, home: str) -> str:
    models: list[Event] = []
    with suppress(ConfigError):
        models = Event(jsonfile.load(os.path.join(home, ".factory", "settings.json")))["customModels"].children
    ids = []
    by_name: dict[str, str] = {}
    for index, model in enumerate(models):
        shown = re.sub(r"\s+", "-", (model["displayName"].text or model["model"].text).strip())
        ids.append(model["id"].text or f"custom:{shown}-{index}")
        for spelling in (shown, model["model"].text, model["model"].text.rpartition("/")[2]):
            by_name.setdefault(spelling.casefold(), ids[-1])
    given = f"custom:{name}"
    return given if given in ids else by_name.get(name.casefold(), given)
