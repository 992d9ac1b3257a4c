"""Installing and removing the git hooks that review each commit or push."""

from __future__ import annotations

import hashlib
import os
import shlex
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from trinity import files
from trinity.errors import TrinityError
from trinity.git import hooks
from trinity.runner.rights import only_the_user

NAMES = ("pre-commit", "pre-push")
_HEAD = "#!/bin/sh\n# Written by `trinity hook install`. Once it is edited, Trinity leaves it alone. Checksum: {}\n"


class HookState(str, Enum):
    INSTALLED = "installed"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REMOVED = "removed"
    ABSENT = "absent"


class Hook(NamedTuple):
    path: str
    state: HookState


def install(root: str, name: str, trinity: Sequence[str], options: Sequence[str]) -> Hook:
    """`trinity` is the command that starts this program, and `options` go to each review."""
    path, script = _path(root, name), _script(name, trinity, options)
    if os.path.lexists(path):
        found = _own_text(path)
        if found is None:
            line = shlex.join([*trinity, "hook", "run", name, *options])
            raise TrinityError(f"{path} is there already, and was left as it is. Add this line to it: {line} || exit")
        if found == script and os.access(path, os.X_OK):
            return Hook(path, HookState.UNCHANGED)
        files.replace(path, script)
        os.chmod(path, 0o755)
        return Hook(path, HookState.UPDATED)
    folder = os.path.dirname(path)
    if folder == os.sep or (os.path.lexists(folder) and not os.path.isdir(folder)):
        raise TrinityError(f"git looks for hooks in {folder}, which cannot hold one. Change core.hooksPath.")
    os.makedirs(folder, exist_ok=True)
    with open(path, "xb") as file:
        file.write(script.encode())
    os.chmod(path, 0o755)
    return Hook(path, HookState.INSTALLED)


def remove(root: str, name: str) -> Hook:
    path = _path(root, name)
    # `pre-commit install` moves a hook that it finds to this name, and goes on running it.
    for each in (path, f"{path}.legacy"):
        if _own_text(each) is not None:
            os.unlink(each)
            return Hook(each, HookState.REMOVED)
    if os.path.lexists(path):
        raise TrinityError(f"{path} is not Trinity's, or has been edited, and was left as it is. Edit it yourself.")
    return Hook(path, HookState.ABSENT)


def is_private(root: str, path: str) -> bool:
    """Whether the hook is in git's own folder, where no other repository or clone gets it."""
    return os.path.dirname(path) == os.path.normpath(hooks.default_folder(root))


def _path(root: str, name: str) -> str:
    only_the_user("install or remove a hook")
    return os.path.normpath(os.path.join(hooks.folder(root), name))


def _script(name: str, trinity: Sequence[str], options: Sequence[str]) -> str:
    """A hooks folder may be shared with other machines, where the paths differ and `trinity` is on PATH."""
    run = shlex.join(["hook", "run", name, *options])
    present = " && ".join(f"test -e {shlex.quote(word)}" for word in trinity if os.path.isabs(word))
    missing = "trinity: Not found, so nothing was reviewed. Install it, or skip this hook with --no-verify."
    return _signed(
        f"{present} && exec {shlex.join(trinity)} {run}\n"
        f"command -v trinity >/dev/null && exec trinity {run}\n"
        f"echo '{missing}' >&2; exit 1\n"
    )


def _signed(commands: str) -> str:
    return _HEAD.format(hashlib.sha256(commands.encode()).hexdigest()[:12]) + commands


def _own_text(path: str) -> str | None:
    """The hook's text, if Trinity wrote it and nobody has edited it."""
    try:
        text = files.read_within(*os.path.split(path), limit=65536)
    except OSError:
        return None
    return text if text == _signed(text.split("\n", 2)[-1]) else None
