"""Where Trinity keeps things, and how it starts its own helper processes."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from trinity.errors import ConfigError, RootError, StorageError

DATABASE_VARIABLES = ("TRINITY_DB", "TRINITY_LITE_DB")
PASSWORD_VARIABLES = (*DATABASE_VARIABLES, "PGPASSWORD")  # those that may hold a shared bus's password
INSTANCE_MARK = "-zc-"  # in the name of each worktree that zc has made


def absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def state_dir() -> str:
    # build/zipapp_main.py repeats this rule: it runs before this package can be imported.
    named = os.environ.get("TRINITY_HOME") or os.environ.get("TRINITY_LITE_HOME")
    return absolute(named or "~/.trinity-lite")


def is_url(named: str) -> bool:
    scheme, found, _ = named.partition("://")
    return bool(found) and "/" not in scheme


def own_database() -> str:
    return os.path.join(state_dir(), "bus.db")


def database(named: str | None = None) -> str:
    """A file, or a URL that may hold a password."""
    named = named or next(filter(None, map(os.environ.get, DATABASE_VARIABLES)), own_database())
    if is_url(named):
        return named
    # As a file's name, a mistyped URL would put its password on the disk and in messages.
    first = named.partition("/")[0]
    pairs = any(word.startswith(("host=", "dbname=", "password=")) for word in named.split())
    if pairs or named.lower().lstrip().startswith(("postgres:", "postgresql:")) or "@" in first.partition(":")[2]:
        raise ConfigError("The bus's URL cannot be read. Write it as postgresql://USER@HOST:PORT/DATABASE.")
    return absolute(named)


def config_file(folder: str) -> str:
    """The `trinity.json` of a project, or of the user when `folder` is home."""
    return os.path.join(folder, ".claude", "trinity.json")


def agent_file(folder: str, provider: str) -> str:
    return os.path.join(folder, ".claude", "agents", f"trinity-{provider}.md")


def home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def start_dir() -> str:
    """The folder where this command started. Desktop hosts start servers in `/`, which means home."""
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        raise RootError("The current folder no longer exists. Change to one that does.") from None
    return home() if folder == "/" else folder


def within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it, by their spelling alone."""
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def listed_roots() -> list[str]:
    return [root for root in os.environ.get("TRINITY_LITE_ALLOWED_ROOTS", "").split(":") if root]


def allowed_cwd(folder: str, only: Sequence[str] = ()) -> str:
    """`folder` with its symlinks resolved, if agents may work there."""
    real = os.path.realpath(absolute(folder))
    if not os.path.isdir(real):
        raise RootError(f"The working folder {folder} does not exist. Name one that does.")
    roots = [os.path.realpath(absolute(root)) for root in only or listed_roots()] or [start_dir(), home()]
    if not any(within(real, root) for root in roots):
        raise RootError(f"{real} is outside the allowed roots. Add it to TRINITY_LITE_ALLOWED_ROOTS.")
    return real


def unwritable(folder: str, cause: str | None) -> StorageError:
    return StorageError(f"Cannot write to {folder} ({cause}). Set TRINITY_HOME to a writable folder.")


def private_dir(folder: str) -> str:
    """Create `folder`, for this user alone, unless it exists."""
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error.strerror) from None
    return folder


def _code_folder() -> str:
    return os.path.abspath(os.path.join(__file__, "..", "..", ".."))


def hold_own_code() -> int | None:
    """A descriptor that keeps a newer zipapp from removing this unpacked copy, for as long as it is open."""
    if not os.path.isdir(_code_folder()):
        return None
    import fcntl

    descriptor = os.open(_code_folder(), os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_SH)
    return descriptor


def own_process(module: str, first: str = "pass", libraries: Sequence[str] = ()) -> list[str]:
    """The command that runs `main()` of one of Trinity's modules, after the statement `first`.

    `-I -S` keeps the project's files, `PYTHON*` variables and site hooks out of it, and halves start-up.
    It finds packages beside ours, and then in `libraries`.
    """
    root = _code_folder()
    # The lock tells a newer zipapp that this unpacked copy is in use.
    lock = "os.path.isdir(sys.path[-1]) and fcntl.flock(os.open(sys.path[-1], 0), fcntl.LOCK_SH)"
    others = [folder for folder in libraries if folder != root]
    code = f"{first}; import fcntl, os, sys; sys.path.append(sys.argv.pop(1)); {lock}; "
    code += (f"sys.path += {others!a}; " if others else "") + f"from {module} import main; main()"
    return [sys.executable, "-I", "-S", "-c", code, root]
