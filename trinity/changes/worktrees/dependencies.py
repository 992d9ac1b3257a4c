"""Making a copy of a project ready to run its tests, on its own code and its own dependencies."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from trinity import files
from trinity.changes import kinds
from trinity.changes.worktrees import supplies, venvs
from trinity.changes.worktrees.copying import Copier, Relocation
from trinity.changes.worktrees.supplies import OURS, OUTSIDE_VENV
from trinity.config import paths
from trinity.git import borrowing, ignoring, snapshot
from trinity.git.provided import Provided

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "MYPYPATH")
_PLACES = ("GOWORK", "GOBIN", "UV_PROJECT", "UV_PROJECT_ENVIRONMENT")
# Each of cargo's settings for where it builds, with its variables. The first of those overrides the rest.
_CARGO = {"target-dir": ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"), "build-dir": ("CARGO_BUILD_BUILD_DIR",)}


def provide(source: str, folder: str) -> None:
    """Give `folder`, a fresh checkout of the project at `source`, its dependencies, submodules and included files."""
    source, folder = os.path.realpath(source), os.path.realpath(folder)
    tracked = borrowing.of_worktree(folder).with_submodules(source)
    folders, entries = supplies.installed(source, folder, tracked), snapshot.ignored(source)
    # A set-up or the agent may make these, where the checkout has none.
    usual = (name for name in (OURS, ".venv", "node_modules") if not os.path.lexists(f"{folder}/{name}"))
    listed = [f"{name}/" for name in (*usual, *folders)]
    Provided(folder).record(listed)
    if _is_python(tracked) or _is_rust(tracked):
        supplies.hide(folder, OURS)  # now, so that it is not taken for a folder that the agent has made
    copier = Copier({source: folder})
    supplies.copy_folders(copier, folder, folders)
    wanted = (*supplies.generated(folder, entries), *supplies.included(source, entries))
    outside = (name for name in wanted if not name.startswith(tuple(listed)))
    Provided(folder).record([*listed, *supplies.copy_files(copier, source, folder, outside, follow=True)])


def environment(source: str, folder: str, env: Mapping[str, str]) -> dict[str, str]:
    """The variables to add to `env` so that commands in `folder` use its own code and dependencies.

    `source` is the user's checkout. With `folder == source`, that is just its own `.venv`, if none is active.
    """
    added = {"TRINITY_CHECKOUT": source}
    source, folder = os.path.realpath(source), os.path.realpath(folder)
    env = {"PATH": os.defpath, **env}
    if folder == source:
        if not venvs.is_any_active(env) and venvs.is_usable(venv := f"{source}/.venv"):
            added.update(VIRTUAL_ENV=venv, PATH=f"{venv}/bin:{env['PATH']}")
        return added
    own, active = _venv(source, folder, env), venvs.active(env)
    relocation = Relocation({source: folder, **({active: own} if active and own else {})})
    moved = {name: relocation.path(env.get(name, "")) for name in _PLACES}
    added.update((name, path) for name, path in moved.items() if path)
    lists = {name: [*_searched(env[name], relocation, source)] for name in _SEARCH_PATHS if env.get(name)}
    for name in _SEARCH_PATHS:
        if links := dict(_links_into(source, folder, lists.get(name, []))):
            lists[name].insert(0, _relinked(folder, name.lower(), links, relocation))
    if own:
        # `uv venv` in a set-up would refuse to replace the copy.
        added.update(VIRTUAL_ENV=own, UV_VENV_CLEAR="1")
        lists.setdefault("PATH", []).insert(0, f"{own}/bin")
    tracked = _files(folder)
    if _is_python(tracked):
        lists["PYTHONPATH"] = [*_python_path(source, folder, own), *lists.get("PYTHONPATH", [])]
    if env.get("PYTHONPYCACHEPREFIX"):  # bytecode that is kept there would outlive a switch of tree
        added["PYTHONPYCACHEPREFIX"] = ""
    added.update((name, f"{supplies.hide(folder, OURS)}/target") for name in _shared_by_cargo(folder, tracked, env))
    joined = {name: ":".join(dict.fromkeys(entries)) for name, entries in lists.items()}
    return {**added, **{name: value for name, value in joined.items() if value != env.get(name)}}


def foreign_code(source: str, folder: str, env: Mapping[str, str]) -> str | None:
    """Why checks in `folder` under `env` would still run `source`'s code, if they would."""
    source, folder = os.path.realpath(source), os.path.realpath(folder)
    if folder == source:
        return None
    tracked = _files(folder)
    for name in _SEARCH_PATHS:
        entries = [*filter(os.path.isabs, env.get(name, "").split(":"))]
        links = (link for link, _ in _links_into(source, folder, entries))
        first = (next(filter(os.path.exists, (f"{each}/{link}" for each in entries)), folder) for link in links)
        for path in (*entries, *first):
            if _leads_to(source, folder, path) and not _is_tools(source, path):
                return f"{name} has {path}, which leads into your checkout"
    if _is_python(tracked) and (place := venvs.imported_from(source, folder, tracked, env)):
        return f"Python imports from {place}, which is in your checkout"
    manifests = _named(tracked, "package.json")
    modules = [os.path.join(folder, os.path.dirname(name), "node_modules") for name in manifests]
    for name, target in _links_into(source, folder, modules):
        return f"node_modules/{name} leads to {target}, which is in your checkout"
    for name in _shared_by_cargo(folder, tracked, env):
        return f"cargo builds in a folder that your checkout shares ({name}), and may take its build for this one's"
    for name in ("go.work", *_named(tracked, "go.mod", "Cargo.toml")):
        for path in re.findall(r"""(?m)(?:=>|^\s*use|^|\bpath *=)\s*["']?(/[^/\s"'][^\s"']*)""", _text(folder, name)):
            if _leads_to(source, folder, path):
                return f"{name} names {path}, which is in your checkout"
    return None


def _files(folder: str) -> list[str]:
    if os.path.lexists(f"{folder}/.git"):
        return ignoring.published(folder) or []
    return borrowing.Borrower(folder, f"{folder}/{OURS}/git").files() if os.path.isdir(f"{folder}/{OURS}/git") else []


def _text(folder: str, name: str) -> str:
    with suppress(OSError), open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
        return file.read()
    return ""


def _named(tracked: list[str], *names: str) -> list[str]:
    return [path for path in tracked if path.endswith(names) and os.path.basename(path) in names]


def _is_python(tracked: list[str]) -> bool:
    return any(name.endswith(".py") for name in tracked)


def _is_rust(tracked: list[str]) -> bool:
    return bool(_named(tracked, "Cargo.toml"))


def _leads_to(source: str, folder: str, path: str) -> bool:
    real = os.path.realpath(path)
    return paths.within(real, source) and not paths.within(real, folder)


def _venv(source: str, folder: str, env: Mapping[str, str]) -> str | None:
    """The `.venv` that a set-up has made, else the copy of the active one, else the copy of the project's own."""
    made, original = (os.path.join(each, ".venv/pyvenv.cfg") for each in (folder, source))
    if os.path.isfile(made):
        is_copy = os.path.isfile(original) and os.path.getmtime(made) <= os.path.getmtime(original)
        if not is_copy and not ignoring.may_be_tracked(original):
            return f"{folder}/.venv"
    active = venvs.active(env)
    same = [f"{folder}/{os.path.basename(each)}" for each in files.children(source) if _is_same(each, active)]
    inner = Relocation({source: folder}).path(active or "")
    usual = [] if venvs.is_any_active(env) else [name for name in venvs.NAMES if venvs.is_usable(f"{source}/{name}")]
    choices = (*same, inner, f"{folder}/{OUTSIDE_VENV}", *(f"{folder}/{name}" for name in usual))
    return next((each for each in choices if each and venvs.is_venv(each)), None)


def _is_same(path: str, other: str | None) -> bool:
    return other is not None and os.path.realpath(path) == os.path.realpath(other)


def _searched(value: str, relocation: Relocation, source: str) -> Iterator[str]:
    """The entries of a search path, with the copy's folders in place of the checkout's."""
    for entry in value.split(":"):
        moved = relocation.path(entry)
        yield moved or entry
        if moved and not os.path.exists(moved) and _is_tools(source, entry):
            yield entry


def _is_tools(source: str, path: str) -> bool:
    """Whether a path of the checkout is ignored by git and is no build's output, like tools installed there."""
    name = os.path.relpath(os.path.realpath(path), source)
    return not kinds.is_built(f"{name}/") and ignoring.would_ignore(source, name)


def _links_into(source: str, folder: str, parents: list[str]) -> Iterator[tuple[str, str]]:
    """The name and target of each symlink in `parents` that leads into the checkout, as those of `npm link` do."""
    for parent in filter(os.path.isabs, parents):
        with suppress(OSError), os.scandir(parent) as entries:
            for entry in entries:
                if entry.name.startswith("@"):
                    yield from ((f"{entry.name}/{n}", to) for n, to in _links_into(source, folder, [entry.path]))
                leads_away = entry.is_symlink() and (os.path.islink(parent) or "/" in os.readlink(entry))
                if leads_away and _leads_to(source, folder, entry.path) and not _is_tools(source, entry.path):
                    yield entry.name, os.path.realpath(entry)


def _relinked(folder: str, name: str, links: Mapping[str, str], relocation: Relocation) -> str:
    """A folder with links of the same names that lead into the copy."""
    parent = supplies.hide(supplies.hide(folder, OURS), name)
    for link, target in links.items():
        files.delete(path := f"{parent}/{link}")
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.symlink(relocation.path(target) or target, path)
    return parent


def _python_path(source: str, folder: str, venv: str | None) -> Iterator[str]:
    yield (hook := supplies.hide(supplies.hide(folder, OURS), "python"))
    files.replace(f"{hook}/sitecustomize.py", venvs.redirect(source, folder))
    for installed in venvs.installed_copies(venv, (source, folder)) if venv else ():
        project = Relocation({source: folder}).path(installed) or folder
        yield f"{project}/src" if os.path.isdir(f"{project}/src") else project


def _shared_by_cargo(folder: str, tracked: list[str], env: Mapping[str, str]) -> Iterator[str]:
    """The variable for each build folder outside `folder`. cargo gives a crate the same name there from any copy."""
    if not _is_rust(tracked):
        return
    home = env.get("CARGO_HOME") or os.path.join(env.get("HOME", "/"), ".cargo")
    above = (f"{folder[: slash.start()]}/.cargo" for slash in re.finditer("/|$", folder))
    configs = [(each, _text(each, "config.toml") + _text(each, "config")) for each in (home, *above)]
    for key, variables in _CARGO.items():
        places = [os.path.join(folder, env[name]) for name in variables if env.get(name)]
        for parent, text in reversed(configs):
            values = re.findall(rf"""(?m)^\s*(?:build\.)?{key}\s*=\s*["']([^"']+)""", text)
            places += (os.path.join(os.path.dirname(parent), value) for value in values)
        if places and not paths.within(os.path.realpath(places[0]), folder):
            yield variables[0]
