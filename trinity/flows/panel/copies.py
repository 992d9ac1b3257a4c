"""The disposable copies in which reviewers work."""

from __future__ import annotations

import os
import posixpath
import re
import shutil
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import compress

from trinity import limits
from trinity.agents import known
from trinity.agents.clis import project_files
from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.errors import TrinityError
from trinity.flows.panel import spare_copies
from trinity.git.copying import ReviewCopy
from trinity.git.store import Entry, Store
from trinity.patterns import lazy

SET_ASIDE = ".trinity-disabled"
AS_BEFORE = "agents take instructions from it, so the copy has it as it was before the change"
# The space that must be left for the bus and the reviewers' output.
_SPARE_BYTES = 2 * limits.MB
# What some agent CLI reads without being asked. Paths are compared in lower case, as a disk that ignores case does.
_TEXTS = (
    r"(claude|agents?|gemini|qwen|context|\.?hermes|conventions|crush|warp|iflow)(\.local|\.override)?\.md"
    r"|\.(cursor|cline|windsurf|roo|kilocode)?rules|\.goosehints"
    r"|\.github/(copilot-instructions\.md|(instructions|skills|agents|prompts|hooks)/.*)"
)
_FOLDERS = (
    r"\.(claude|codex|gemini|qwen|opencode|factory|agents|cursor|copilot|clinerules|kiro|amazonq|goose|crush|roo"
    r"|kilocode|windsurf|continue|junie|augment|openhands|trae)(/.*)?"
)
_SETTINGS = r"opencode\.jsonc?|\.?crush\.json|\.aider\.conf\.yml|\.mcp\.json|\.(gemini|qwen)ignore"
_OBEYED = lazy(rf"(?s)/(?:{_TEXTS}|{_FOLDERS}|{_SETTINGS}|(?<=^/)review\.md)\Z")
_IMPORT = lazy(r"(?<![\w@])@((?:\\ |[^\s`\"'<>()\[\]*#])+)")
# The settings in which opencode, and gemini and qwen, name further files of instructions.
_NAMING = lazy(r'"(?:instructions|fileName|contextFileName)"\s*:\s*(\[[^\]]*\]|"[^"]*")')
_SYMLINK = "120000"


def make(store: Store, frozen: FrozenChange, folders: list[str]) -> list[LeftOut]:
    """Check the change out in each folder. Returns the files that are not there as the change has them."""
    earlier = _earlier_instructions(store, frozen.before, frozen.after)
    tree = store.amended(frozen.after, earlier)
    worth_keeping = len(store.paths(frozen.before)) >= limits.SPARE_COPY_FILES
    moved: set[str] = set()
    for copy in map(ReviewCopy, folders):
        if worth_keeping:
            os.makedirs(os.path.dirname(copy.folder), exist_ok=True)
            spare_copies.take(store, copy)
        lacking = copy.prepare(store, frozen.before, tree)
        _check_space(store, _entries(store, frozen.before, tree, lacking))
        copy.write(lacking)
        moved |= _set_settings_aside(os.path.realpath(copy.folder))
        if worth_keeping:
            copy.seal()
    return [
        *(LeftOut(each.path, AS_BEFORE) for each in earlier if each.path not in moved),
        *(LeftOut(path, f"an agent's settings, moved to {SET_ASIDE}/ in the copy") for path in sorted(moved)),
    ]


def _entries(store: Store, before: str, after: str, names: Sequence[str]) -> list[Entry]:
    """These files of `after`. That tree is not listed, since `before` has been."""
    changed = {new.path: new for _, new in store.differences(before, after)}
    unchanged = store.entries(before, (name for name in names if name not in changed))
    return [*unchanged, *(changed[name] for name in names if name in changed)]


def _check_space(store: Store, entries: Sequence[Entry]) -> None:
    block = os.statvfs(store.path).f_frsize
    needed = sum(-(-size // block) * block for size in store.sizes(entries)) + _SPARE_BYTES
    if needed > shutil.disk_usage(store.path).free:
        spare_copies.delete_all(store.path)
    if needed > (free := shutil.disk_usage(store.path).free):
        raise TrinityError(
            f"No space for the review's copy: it needs {needed / limits.MB:.1f} MB, and the state folder's disk has "
            f"{free / limits.MB:.1f} MB free. Make room, or set TRINITY_HOME to a folder on a larger disk."
        )


def instructs(path: str) -> bool:
    """Whether agents take instructions from a file of this name."""
    return bool(_OBEYED.search(f"/{path.casefold()}"))


def _set_settings_aside(folder: str) -> set[str]:
    """Move the files from which an agent CLI would run hooks or servers."""
    obeyed = {
        os.path.relpath(path, folder)
        for cli in map(known.load, known.NAMES)
        for described in (cli.project_files, cli.committed_files, {".codex/*": ()})
        for path, _, _ in project_files.obeyed(folder, described)
        if path.startswith(folder + os.sep)
    }
    for path in obeyed:
        os.renames(os.path.join(folder, path), os.path.join(folder, SET_ASIDE, path))
    return obeyed


def _earlier_instructions(store: Store, before: str, after: str) -> list[Entry]:
    """The earlier version of each file of instructions that differs, and of each that those import."""
    differences = store.differences(before, after)
    if not differences:
        return []
    names = store.paths(before)
    folded = [*map(str.casefold, names)]
    paths = {*folded, *(old.path.casefold() for old, _ in differences)}
    obeyed = waiting = {path for path in paths if _OBEYED.search(f"/{path}")}
    while entries := [
        each for each in store.entries(before, compress(names, map(waiting.__contains__, folded))) if each.is_file
    ]:
        store.fetch_blobs(before, entries)
        texts = (blob.decode(errors="replace") if blob else "" for blob in store.read_all(entries, limits.MB))
        waiting = {path for entry, text in zip(entries, texts) for path in _imports(entry, text, paths)} - obeyed
        obeyed = obeyed | waiting
    return [old for old, _ in differences if old.path.casefold() in obeyed]


def _imports(entry: Entry, text: str, paths: set[str]) -> Iterator[str]:
    folder = posixpath.dirname(entry.path)
    if entry.path.casefold().endswith((".json", ".jsonc")):
        for name in re.findall(r'"([^"]+)"', " ".join(_NAMING.findall(text))):
            pattern = "*/" + posixpath.normpath(name).casefold().replace("**/", "*")
            yield from (path for path in paths if fnmatchcase(f"/{path}", pattern))
        return
    for name in [text] if entry.mode == _SYMLINK else _IMPORT.findall(text):
        for spelling in (name, name.replace("\\ ", " ").rstrip(".,;:!?")):
            yield posixpath.normpath(posixpath.join(folder, spelling)).casefold()
