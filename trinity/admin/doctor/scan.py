"""The checks of a deployment: a tree that is to be published, a runtime folder, and ports that should be closed.

They report paths, never contents.
"""

from __future__ import annotations

import os
import socket
import stat
from collections.abc import Iterator

from trinity import limits, sensitive
from trinity.admin.doctor.check import DoctorCheck, Level
from trinity.git.ignoring import published

_RETIRED = ("codeproxy.pid", "codeproxy.log", "trinity_learn.db", "trinity_learn.db-wal", "trinity_learn.db-shm")
_PRIVATE_NAMES = (*_RETIRED, ".env", "auth.json", "trinity_bus.db", "trinity_state.json", "metrics.jsonl")
_RUNTIME_SUFFIXES = (".db", ".sqlite", ".log")
_OVERLAP = 1024
MOST_LISTED = 200


def public_tree(root: str) -> DoctorCheck:
    name = "public_tree_scan"
    if not os.path.isdir(root):
        return DoctorCheck(name, False, f"{root} is not a folder", "Name the folder to scan.", Level.OPTIONAL)
    paths = sorted(_files(root))
    found = [f"{reason}: {path}" for path in paths if (reason := _fault(os.path.join(root, path)))]
    listed = (*found[:MOST_LISTED], *([f"and {len(found) - MOST_LISTED} more"] if found[MOST_LISTED:] else []))
    hint = "Remove these, or have git ignore them. Replace any key that has been published."
    return DoctorCheck(name, not found, listed or f"{len(paths)} files, nothing private", hint, Level.OPTIONAL)


def _files(root: str, ask_git: bool = True) -> Iterator[str]:
    names = published(root) if ask_git else None
    if names is None:
        try:
            names = [name for name in os.listdir(root) if name not in (".git", "__pycache__")]
        except OSError:
            yield "."
            return
    for name in names:
        path = os.path.join(root, name)
        if os.path.isdir(path) and not os.path.islink(path):
            inner = _files(path, ask_git=os.path.exists(os.path.join(path, ".git"))) if name != "./" else ()
            yield from (os.path.join(name, each) for each in inner)
        elif os.path.lexists(path) and not name.endswith(".pyc"):
            yield name


def _fault(path: str) -> str | None:
    name = os.path.basename(path)
    if os.path.islink(path):
        return "symlink"
    if name in _PRIVATE_NAMES or (name.startswith(".env.") and sensitive.has_secret_name(name)):
        return "private file"
    if name.endswith(_RUNTIME_SUFFIXES):
        return "runtime file"
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            return "unreadable"
        return "possible secret" if stat.S_ISREG(mode) and _holds_secret(path) else None
    except OSError:
        return "unreadable"


def _holds_secret(path: str) -> bool:
    with open(path, encoding="utf-8", errors="replace") as file:
        before = ""
        while text := file.read(limits.MB):
            # In a binary file, bytes may spell an assignment by chance, but not a key.
            if sensitive.holds_key(before + text) if "\0" in text else sensitive.found_in(path, before + text):
                return True
            before = text[-_OVERLAP:]
    return False


def runtime_folder(root: str) -> Iterator[DoctorCheck]:
    if not os.path.isdir(root):
        yield DoctorCheck("runtime_root", False, f"{root} is not a folder", "Name the runtime folder.", Level.OPTIONAL)
        return
    yield DoctorCheck("runtime_root", True, root, level=Level.OPTIONAL)
    metrics = os.path.join(root, "metrics.jsonl")
    writable = os.path.isfile(metrics) and os.access(metrics, os.W_OK)
    detail = f"{metrics} is {'' if writable else 'not '}a writable file"
    yield DoctorCheck("runtime_metrics", writable, detail, "Create it, and let this user write to it.", Level.OPTIONAL)
    left = tuple(name for name in _RETIRED if os.path.lexists(os.path.join(root, name)))
    yield DoctorCheck("retired_runtime_artifacts", not left, left or "none", "Delete these files.", Level.OPTIONAL)


def retired_port(port: int) -> DoctorCheck:
    name = f"retired_port:{port}"
    if not 1 <= port <= 65535:
        return DoctorCheck(name, False, "not a port", "Give a number from 1 to 65535.", Level.OPTIONAL)
    with socket.socket() as probe:
        probe.settimeout(0.2)
        listening = probe.connect_ex(("127.0.0.1", port)) == 0
    detail = "still listening" if listening else "closed"
    return DoctorCheck(name, not listening, detail, "Stop the service that listens there.", Level.OPTIONAL)
