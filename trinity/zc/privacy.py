"""Keeping prompts and session ids, which zc writes into a folder's `.claude`, out of the user's commits.

A `.gitignore` there, which also ignores itself, does that. A file that git tracks is never written.
"""

from __future__ import annotations

import os
from contextlib import suppress

from trinity import files
from trinity.config import jsonfile, paths, pointers, project
from trinity.errors import TrinityError

STATE_FILE = "trinity-zc.json"
_CONFIG, _IGNORE, _ASIDE = "trinity.json", ".gitignore", ".trinity*.json.tmp"
_RULES = f"""\
# Written by Trinity, for its own files. To commit rules of your own here, drop the next line.
/{_IGNORE}
/{STATE_FILE}
/{_ASIDE}
"""
_WITH_CONFIG = f"{_RULES}# While it holds nothing but resume pointers:\n/{_CONFIG}\n"


def arrange(folder: str) -> bool:
    """Hide our files from git, and put the pointers where they may be. True if the state file may be written."""
    config = paths.config_file(folder)
    claude = os.path.dirname(config)
    # Work goes on in a project that cannot be written to, or that git cannot read. The pointers then stay private.
    with suppress(OSError, TrinityError):
        found = project.find(claude)
        ours = _only_for_pointers(folder)
        has_rules = _write_rules(claude, _WITH_CONFIG if ours else _RULES)
        if found.git_dir:
            if has_rules and _nothing_changed(folder, found.index_file):
                return True
            return _arrange_in_repository(folder, found.git_dir, has_rules, ours)
        if not os.path.islink(config):
            pointers.move_to_project(folder)
        return True
    return False


def _nothing_changed(folder: str, index: str) -> bool:
    """Whether git's last answer still holds: the state file, written after asking, is newer than all its inputs."""
    state, *inputs = (os.path.join(folder, ".claude", name) for name in (STATE_FILE, _IGNORE, _CONFIG))
    others = filter(os.path.exists, (*inputs, index, pointers.private_file(folder)))
    # A pointer that was written while git was being asked is older than the state file, and has yet to be moved.
    if (pointers.are_private(folder) and _only_for_pointers(folder)) or not os.path.exists(state):
        return False
    return all(os.path.getmtime(each) < os.path.getmtime(state) for each in others)


def _arrange_in_repository(folder: str, git_dir: str, has_rules: bool, ours: bool) -> bool:
    from trinity.git import ignoring  # most zc calls need not ask git, and start quicker without it
    from trinity.git.ignoring import Tracking

    config = paths.config_file(folder)
    claude = os.path.dirname(config)
    # Where the user has a `.gitignore` of their own, it is not ours to change.
    if not (has_rules or ignoring.would_ignore(claude, STATE_FILE)):
        ignoring.exclude(git_dir, [f"**/.claude/{STATE_FILE}", f"**/.claude/{_ASIDE}"])
    found = ignoring.tracking(claude, [_CONFIG, STATE_FILE])
    if not os.path.islink(config):
        if found[_CONFIG] is Tracking.UNTRACKED and pointers.KEY in (_keys(config) or ()):
            pointers.move_out_of_project(folder)
            if ours:
                os.unlink(config)
        elif found[_CONFIG] is Tracking.IGNORED and (os.path.exists(config) or (ours and has_rules)):
            pointers.move_to_project(folder)
    return found[STATE_FILE] is Tracking.IGNORED and (has_rules or ignoring.would_ignore(claude, STATE_FILE))


def config_changed(folder: str) -> None:
    """Stop ignoring a trinity.json that held only pointers, now that the user has put settings in it."""
    if jsonfile.read_text(os.path.join(folder, ".claude", _IGNORE)) == _WITH_CONFIG:
        arrange(folder)


def _only_for_pointers(folder: str) -> bool:
    """Whether the folder's trinity.json holds pointers and nothing else, or is yet to be written for them."""
    config = paths.config_file(folder)
    if os.path.islink(config):  # another repository may track it
        return False
    return _keys(config) == {pointers.KEY} if os.path.exists(config) else pointers.are_private(folder)


def _keys(config: str) -> set[str] | None:
    try:
        return set(jsonfile.load(config))
    except TrinityError:
        return None


def _write_rules(claude: str, rules: str) -> bool:
    """Write our `.gitignore`. Returns False if the user has one of their own there."""
    path = os.path.join(claude, _IGNORE)
    with jsonfile.locked(path):
        if os.path.islink(path) or (text := jsonfile.read_text(path)) not in (None, _RULES, _WITH_CONFIG):
            return False
        if text != rules:
            files.replace(path, rules, aside=".trinity-rules.json.tmp")
    return True
