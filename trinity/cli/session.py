"""`session`: resume pointers, with the interface of the trinity skill's session.py.

A skill calls this before every dispatch, so it loads as little as it can.
"""

from __future__ import annotations

import json
import os
import sys

from trinity import errors
from trinity.config import jsonfile, paths, pointers
from trinity.errors import TrinityError

# The version of the interface. Skills that call it compare this for equality.
INTERFACE = "3.3.0"
_ARGUMENTS = {
    "read": "DIR KEY",
    "write": "DIR KEY ID SUMMARY",
    "clear": "DIR KEY|all",
    "heartbeat": "FILE",
    "--version": "",
}
_HELP = """\
usage: trinity session read DIR KEY               print the session id, or NEW
       trinity session write DIR KEY ID SUMMARY   store it, where git will not take it
       trinity session clear DIR KEY|all          forget it
       trinity session heartbeat FILE             a transcript's length and last activity
       trinity session --version                  the version of this interface

example:
  trinity session read "$PWD" codex:auth"""


def run_session(argv: list[str]) -> int:
    if argv[:1] in (["--help"], ["-h"]) or argv[1:] in (["--help"], ["-h"]):
        print(_HELP)
        return errors.DONE
    as_json = "--json" in (argv[:1] + argv[-1:])
    name, *words = (argv[1:] if argv[:1] == ["--json"] else argv[:-1] if as_json else argv) or [""]
    try:
        if name not in _ARGUMENTS:
            raise TrinityError(f"Unknown command: {name[:40]!r}. Use one of: {', '.join(_ARGUMENTS)}.")
        if len(words) != len(_ARGUMENTS[name].split()):
            raise TrinityError(f"Usage: trinity session {name} {_ARGUMENTS[name]}")
        answer = _answer(name, words)
    except (TrinityError, OSError) as error:
        print(
            json.dumps({"error": str(error)}) if as_json else f"trinity-scripts: {error}",
            file=sys.stdout if as_json else sys.stderr,
        )
        return errors.FAILED
    if as_json:
        print(json.dumps({"result": answer}))
    elif answer is not None:
        if not answer.isprintable():
            from trinity.text import printable

            answer = printable(answer)
        print(answer)
    return errors.DONE


def _answer(name: str, words: list[str]) -> str | None:
    if name == "--version":
        return INTERFACE
    if name == "heartbeat":
        from trinity.zc.claude_transcript import heartbeat

        return heartbeat(words[0])
    project, key = os.path.abspath(words[0]), words[1]
    if name == "write":
        pointers.write(project, key, *words[2:])
        _arrange(project)
        return None
    path = paths.config_file(project)
    if os.path.isfile(path) and not os.path.getsize(path):
        jsonfile.parse(path, "")  # an empty file may be a config that another tool lost, so say so
    if name == "read":
        return pointers.read(project, key) or pointers.NEW
    pointers.clear(project, lambda stored: key in (stored, "all"))
    _arrange(project)
    return None


def _arrange(project: str) -> None:
    if pointers.are_private(project):
        from trinity.zc import privacy

        privacy.arrange(project)
