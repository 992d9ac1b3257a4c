"""Resume pointers: the conversation that each instance of a folder continues.

Their place is `sessions` in the folder's trinity.json. In a repository they are first written to the state folder,
and are moved only if git would not take them from there. An entry in the state folder is always the newer one.
"""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Callable

from trinity.config import jsonfile, paths

NEW = "NEW"
KEY = "sessions"


def _private_root() -> str:
    return os.path.join(paths.state_dir(), "pointers")


def private_file(folder: str) -> str:
    """Where a folder's pointers are in the state folder."""
    return paths.config_file(_private_root() + os.path.realpath(folder))


def _in_file(path: str) -> dict[str, object]:
    with jsonfile.flocked(path, fcntl.LOCK_SH):
        return jsonfile.section(path, jsonfile.load(path), KEY)


def _sessions(folder: str) -> dict[str, object]:
    private = private_file(folder)
    with jsonfile.flocked(_private_root(), fcntl.LOCK_SH):  # so that none is on its way between the two files
        found = {**_in_file(paths.config_file(folder)), **_in_file(private)}
    return {key: entry for key, entry in found.items() if entry is not None}


def read(folder: str, key: str) -> str | None:
    entry = _sessions(folder).get(key)
    session_id = entry.get("session_id") if isinstance(entry, dict) else None
    return None if session_id in (None, "", NEW, "UNKNOWN") else str(session_id)


def keys(folder: str) -> list[str]:
    return list(_sessions(folder))


def write(folder: str, key: str, session_id: str, summary: str) -> None:
    entry = {"session_id": session_id, "last_used": time.strftime("%Y-%m-%dT%H:%M:%S"), "task_summary": summary}
    _save(folder, {key: entry})


def clear(folder: str, matches: Callable[[str], bool]) -> None:
    if cleared := dict.fromkeys(filter(matches, keys(folder))):
        _save(folder, cleared)


def _save(folder: str, entries: dict[str, object]) -> None:
    """An entry of None marks a pointer as cleared, since a committed file may still hold it."""
    from trinity.config import project  # `session read` starts quicker without it

    path, private = paths.config_file(folder), private_file(folder)
    if not (project.find(os.path.dirname(os.path.realpath(path))).git_dir or os.path.exists(private)):
        return _put(path, entries)
    with jsonfile.flocked(paths.private_dir(_private_root()), fcntl.LOCK_EX), jsonfile.editing(private, 0o600) as data:
        return jsonfile.section(private, data, KEY).update(entries)


def _put(path: str, entries: dict[str, object]) -> None:
    with jsonfile.editing(path) as data:
        merged = {**jsonfile.section(path, data, KEY), **entries}
        data[KEY] = {key: entry for key, entry in merged.items() if entry is not None}


def forget_below(folder: str) -> None:
    """Delete the pointers of a folder that is gone, and of the folders in it."""
    from trinity import files

    files.delete(_private_root() + os.path.realpath(folder))


def are_private(folder: str) -> bool:
    """Whether any of the folder's pointers are in the state folder."""
    return os.path.exists(private_file(folder))


def move_to_project(folder: str) -> None:
    private = private_file(folder)
    with jsonfile.flocked(_private_root(), fcntl.LOCK_EX):
        if entries := _in_file(private):
            _put(paths.config_file(folder), entries)
            os.unlink(private)


def move_out_of_project(folder: str) -> None:
    path, private = paths.config_file(folder), private_file(folder)
    with jsonfile.flocked(paths.private_dir(_private_root()), fcntl.LOCK_EX), jsonfile.editing(path) as config:
        with jsonfile.editing(private, 0o600) as data:
            data[KEY] = {**jsonfile.section(path, config, KEY), **jsonfile.section(private, data, KEY)}
        del config[KEY]
