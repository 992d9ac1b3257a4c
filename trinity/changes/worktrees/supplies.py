"""What a checkout needs beside its tracked files to run its tests, and putting that into another."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable

from trinity import files
from trinity.changes import ignored
from trinity.changes.worktrees import venvs
from trinity.changes.worktrees.copying import Copier
from trinity.config import paths
from trinity.git import snapshot
from trinity.git.run import folders_above
from trinity.patterns import lazy

OURS = ".trinity-env"  # the folder for what has no place in the project
OUTSIDE_VENV = f"{OURS}/.venv"
# A project's file, and the folders of dependencies that lie beside it.
_INSTALLED = {
    "package.json": ("node_modules", ".yarn/cache", ".yarn/unplugged"),
    "go.mod": ("vendor",),
    "Cargo.toml": ("vendor",),
}
# The ignored files that say which dependencies are installed, and a Python package's metadata and built extensions.
_FROM_INSTALL = lazy(
    r"(^|/)((Cargo|uv|poetry|pdm|yarn)\.lock|package-lock\.json|pnpm-lock\.yaml|\.pnp\.[\w.]+|install-state\.gz"
    r"|\.python-version|[^/]+\.egg-info/|[^/]+\.(cpython-[^/]+|abi3)\.so)$"
)
_MODULE = lazy(r"\.(pyi?|so|dylib)$")


def installed(root: str, folder: str, tracked: Collection[str]) -> dict[str, str]:
    """Each folder of dependencies that `folder` should have, and where it is now. `tracked` are `folder`'s files."""
    held = {*tracked, *folders_above(tracked)}
    projects = [name.rpartition("/")[::2] for name in tracked if "node_modules/" not in name]
    names = {os.path.join(parent, each) for parent, name in projects for each in _INSTALLED.get(name, ())}
    found = {name: f"{root}/{name}" for name in {"node_modules", *names} - held if os.path.isdir(f"{root}/{name}")}
    for parent in {"", *(parent for parent, name in projects if venvs.PROJECT_FILE.fullmatch(name))}:
        for venv in filter(venvs.is_usable, files.children(os.path.join(root, parent))):
            found[os.path.relpath(venv, root)] = venv
    active = f"{root}/{OUTSIDE_VENV}" if venvs.is_usable(f"{root}/{OUTSIDE_VENV}") else venvs.active(os.environ)
    is_copied = active and os.path.realpath(active) in map(os.path.realpath, found.values())
    if active and not is_copied and any(name.endswith(".py") for name in tracked):
        found[OUTSIDE_VENV] = active

    def holds_code(old: str) -> bool:
        """A venv can be made in any folder, even one of the project's own."""
        is_tracked = os.path.relpath(old, root) in held and os.path.basename(old) not in venvs.NAMES
        return is_tracked or any(paths.within(each, os.path.realpath(old)) for each in (root, folder))

    return {name: old for name, old in sorted(found.items()) if not holds_code(old)}


def generated(folder: str, entries: Iterable[str]) -> list[str]:
    """Those of a checkout's ignored `entries` that an install has written, such as a package's `_version.py`."""

    def is_needed(entry: str) -> bool:
        parent = os.path.join(folder, os.path.dirname(entry.rstrip("/")))
        in_package = os.path.isfile(os.path.join(parent, "__init__.py"))
        return os.path.isdir(parent) and bool(_FROM_INSTALL.search(entry) or (in_package and _MODULE.search(entry)))

    return [*filter(is_needed, entries)]


def included(root: str, entries: Collection[str]) -> list[str]:
    """The files that `.worktreeinclude` names, among the ignored `entries` of `root`."""
    patterns = os.path.join(root, ".worktreeinclude")
    named = snapshot.matching(root, patterns) if entries and os.path.isfile(patterns) else []
    return ignored.among(named, entries)


def copy_folders(copier: Copier, folder: str, folders: dict[str, str]) -> None:
    for name, old in folders.items():
        if _has_room(folder, name):
            copier.folder(old, f"{folder}/{name}")
            hide(folder, OURS if name == OUTSIDE_VENV else name)


def copy_files(copier: Copier, root: str, folder: str, names: Iterable[str], follow: bool) -> list[str]:
    """Returns those that were copied. What `folder` has already stays as it is."""
    copied = []
    for name in names:
        path = name.rstrip("/")
        if not os.path.lexists(f"{folder}/{path}") and _has_room(folder, path):
            copier.entry(f"{root}/{path}", f"{folder}/{path}", follow)
            copied.append(name)
    return copied


def hide(folder: str, name: str) -> str:
    """Make a folder that git ignores whatever the project's rules are, and return its path."""
    if os.path.islink(path := f"{folder}/{name}"):
        os.unlink(path)
    os.makedirs(path, exist_ok=True)
    if not os.path.lexists(f"{path}/.gitignore"):
        files.replace(f"{path}/.gitignore", "*\n")
    return path


def _has_room(folder: str, name: str) -> bool:
    """Make the folder for `name`. False if a file is in the way, or a symlink, which may lead out."""
    parent = os.path.dirname(f"{folder}/{name}")
    if os.path.realpath(parent) != parent:
        return False
    try:
        os.makedirs(parent, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        return False
    return True
