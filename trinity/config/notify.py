"""The `notify` command. Only the user's own file is read, so that no project chooses what runs."""

from __future__ import annotations

from trinity.config import trinity_json
from trinity.hints import NamedTuple

SECONDS = 10


class NotifyCommand(NamedTuple):
    argv: tuple[str, ...]
    seconds: float


def load() -> NotifyCommand | None:
    """A string is run by `sh`, and a list as it is."""
    user = trinity_json.of_user()
    command = user.get("notify")
    if not (command.value is None or isinstance(command.value, (str, list))):
        raise command.expected("a command, as a string or a list of strings")
    if not command.value:
        return None
    shell = ("/bin/sh", "-c") if isinstance(command.value, str) else ()
    return NotifyCommand((*shell, *command.texts()), user.get("notify_timeout").seconds() or SECONDS)
