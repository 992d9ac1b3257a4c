"""Keeping a change from instructing its own reviewers: their copy has the instructions from before it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from trinity import limits
from trinity.git.store import Entry, Store

# What some agent CLI reads unasked. Paths are compared in lower case, as a disk that ignores case does.
_TEXTS = (
    r"(claude|agents?|gemini|qwen|context|\.?hermes)(\.local|\.override)?\.md|\.(cursor|cline|windsurf)rules"
    r"|\.github/(copilot-instructions\.md|(instructions|skills|agents|prompts|hooks)/.*)"
)
_FOLDERS = r"\.(claude|codex|gemini|qwen|opencode|factory|agents|cursor|copilot|clinerules)(/.*)?"
_SETTINGS = r"opencode\.jsonc?|\.mcp\.json|\.(gemini|qwen)ignore"
_OBEYED = re.compile(rf"(?s)(^|/)({_TEXTS}|{_FOLDERS}|{_SETTINGS})\Z")
_IMPORT = re.compile(r"(?<![\w@])@((?:\\ |[^\s`\"'<>()\[\]*#])+)")
# The settings in which opencode, and gemini and qwen, name further files of instructions.
_NAMING = re.compile(r'"(?:instructions|fileName|contextFileName)"\s*:\s*(\[[^\]]*\]|"[^"]*")')
_SYMLINK = "120000"


def as_before(store: Store, before: str, after: str) -> list[Entry]:
    """The earlier version of each file of instructions that differs, and of each that those import."""
    differences = store.differences(before, after)
    if not differences:
        return []
    files: dict[str, list[Entry]] = {}
    for entry in store.entries(before):
        files.setdefault(entry.path.casefold(), []).append(entry)
    changed = {old.path.casefold() for old, _ in differences}
    known = {*files, *changed}
    obeyed = waiting = set(filter(_OBEYED.search, known))
    while entries := [each for path in sorted(waiting) for each in files.get(path, ()) if each.is_file]:
        store.fetch_blobs(before, entries)
        texts = (blob.decode(errors="replace") if blob else "" for blob in store.read_all(entries, limits.MB))
        waiting = {path for entry, text in zip(entries, texts) for path in _named(entry, text, known)} - obeyed
        obeyed = obeyed | waiting
    return [old for old, _ in differences if old.path.casefold() in obeyed]


def _named(entry: Entry, text: str, known: set[str]) -> Iterator[str]:
    folder = posixpath.dirname(entry.path)
    if entry.path.casefold().endswith((".json", ".jsonc")):
        for name in re.findall(r'"([^"]+)"', " ".join(_NAMING.findall(text))):
            pattern = "*/" + posixpath.normpath(name).casefold().replace("**/", "*")
            yield from (path for path in known if fnmatchcase(f"/{path}", pattern))
        return
    for name in [text] if entry.mode == _SYMLINK else _IMPORT.findall(text):
        for spelling in (name, name.replace("\\ ", " ").rstrip(".,;:!?")):
            yield posixpath.normpath(posixpath.join(folder, spelling)).casefold()
