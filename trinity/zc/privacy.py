"""Keeping prompts and session ids, which zc writes into a folder's `.claude`, out of the user's commits.

A `.gitignore` there, which also ignores itself, does that. A file that git tracks is never written.
"""

from __future__ import annotations

import os
from contextlib import suppress

from trinity import files
from trinity.config import jsonfile, paths, pointers, project
from trinity.errors import TrinityError

VIEW = "trinity-zc.json"
_CONFIG, _IGNORE, _ASIDE = "trinity.json", ".gitignore", ".trinity*.json.tmp"
_RULES = f"""\
# Written by Trinity, for its own files. To commit rules of your own here, drop the next line.
/{_IGNORE}
/{VIEW}
/{_ASIDE}
"""
_WITH_CONFIG = f"{_RULES}# While it holds nothing but resume pointers:\n/{_CONFIG}\n"


def arrange(folder: str) -> bool:
    """Hide our files from git, and put the pointers where they may be. Says whether the view may be written."""
    config = paths.config_file(folder)
    claude = os.path.dirname(config)
    # Work goes on in a project that cannot be written to, or that git cannot read. The pointers then stay private.
    with suppress(OSError, TrinityError):
        found = project.find(claude)
        ours = _only_for_pointers(folder)
        has_rules = _write_rules(claude, _WITH_CONFIG if ours else _RULES)
        if found.git_dir:
            if has_rules and _view_is_newest(folder, found.index_file):
                return True
            return _arrange_in_repository(folder, found.git_dir, has_rules, ours)
        if not os.path.islink(config):
            pointers.move_to_project(folder)
        return True
    return False


def _view_is_newest(folder: str, index: str) -> bool:
    """The view is written only after git was asked. Until one of these files changes, the answer stands."""
    view, *inputs = (os.path.join(folder, ".claude", name) for name in (VIEW, _IGNORE, _CONFIG))
    others = filter(os.path.exists, (*inputs, index, pointers.private_file(folder)))
    # A pointer that was written while git was being asked is older than the view, and has yet to be moved.
    waiting = pointers.are_private(folder) and _only_for_pointers(folder)
    return (
        not waiting and os.path.exists(view) and all(os.path.getmtime(each) < os.path.getmtime(view) for each in others)
    )


def _arrange_in_repository(folder: str, git_dir: str, has_rules: bool, ours: bool) -> bool:
    from trinity.git import ignoring
    from trinity.git.ignoring import Tracking

    config = paths.config_file(folder)
    claude = os.path.dirname(config)
    # Where the user has a `.gitignore` of their own, it is not ours to change.
    if not (has_rules or ignoring.would_ignore(claude, VIEW)):
        ignoring.exclude(git_dir, [f"**/.claude/{VIEW}", f"**/.claude/{_ASIDE}"])
    found = ignoring.tracking(claude, [_CONFIG, VIEW])
    if not os.path.islink(config):
        if found[_CONFIG] is Tracking.UNTRACKED and pointers.KEY in (_keys(config) or ()):
            pointers.move_out_of_project(folder)
            if ours:
                os.unlink(config)
        elif found[_CONFIG] is Tracking.IGNORED and (os.path.exists(config) or (ours and has_rules)):
            pointers.move_to_project(folder)
    return found[VIEW] is Tracking.IGNORED and (has_rules or ignoring.would_ignore(claude, VIEW))


def config_changed(folder: str) -> None:
    """The user has put settings in a file that may have been ours, and will want to commit it."""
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
    """False if the user has a file of their own there."""
    path = os.path.join(claude, _IGNORE)
    with jsonfile.locked(path):
        if os.path.islink(path) or (text := jsonfile.read_text(path)) not in (None, _RULES, _WITH_CONFIG):
            return False
        if text != rules:
            files.replace(path, rules, aside=".trinity-rules.json.tmp")
    return True
