"""Reading a tool call, and the files that it writes. The CLIs name their tools and inputs much alike."""

from __future__ import annotations

import re

from trinity.agents.clis.event import Event
from trinity.agents.transcript import Transcript

# Tool names, in lower case and without underscores.
_WRITERS = ("write", "writefile", "create", "edit", "multiedit", "replace", "notebookedit")
_PATCHERS = ("patch", "applypatch")
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"


def read_call(tool: str, given: Event, log: Transcript) -> None:
    log.calls(tool, given.subject)
    name = tool.lower().replace("_", "")
    if name in _WRITERS:
        log.writes(given[key].text for key in _PATH_KEYS)
    elif name in _PATCHERS:
        for patch in (given, *given.children):
            log.writes(path.strip() for path in re.findall(_PATCHED_FILE, patch.text))
