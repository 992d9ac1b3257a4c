"""Resume pointers: the conversation that each instance continues, kept in the project's trinity.json."""

from __future__ import annotations

import fcntl
import time
from collections.abc import Callable

from trinity import jsonfile, paths

NEW = "NEW"


def _sessions(project: str) -> dict[str, object]:
    path = paths.config_file(project)
    with jsonfile.flocked(path, fcntl.LOCK_SH):
        return jsonfile.section(path, jsonfile.load(path), "sessions")


def read(project: str, key: str) -> str | None:
    entry = _sessions(project).get(key)
    session_id = entry.get("session_id") if isinstance(entry, dict) else None
    return None if session_id in (None, "", NEW, "UNKNOWN") else str(session_id)


def write(project: str, key: str, session_id: str, summary: str) -> None:
    path = paths.config_file(project)
    with jsonfile.editing(path) as data:
        jsonfile.section(path, data, "sessions")[key] = {
            "session_id": session_id,
            "last_used": time.strftime("%Y-%m-%dT%H:%M:%S"),
            "task_summary": summary,
        }


def keys(project: str) -> list[str]:
    return list(_sessions(project))


def clear(project: str, matches: Callable[[str], bool]) -> None:
    if not any(map(matches, keys(project))):
        return
    path = paths.config_file(project)
    with jsonfile.editing(path) as data:
        sessions = jsonfile.section(path, data, "sessions")
        for key in list(filter(matches, sessions)):
            del sessions[key]
