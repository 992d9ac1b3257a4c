"""Running git, unaffected by where we were called from or, but for `as_user`, by how the user has set it up."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Mapping
from functools import cache

from trinity.config.paths import PASSWORD_VARIABLES
from trinity.errors import TrinityError
from trinity.hints import IO
from trinity.text import one_line

# These tell git where a repository is. When a git hook calls us, they would aim any other git at the hook's.
GIT_LOCATION = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
)
_HOOKS = (
    *("post-checkout", "post-index-change", "reference-transaction", "pre-auto-gc", "post-rewrite", "post-merge"),
    *("pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "post-commit"),
)
_SETTINGS = (
    "core.hooksPath=/dev/null",  # a repository's hooks must not run for our commands
    *(f"hook.{event}.enabled=false" for event in _HOOKS),  # nor those that its config defines
    "core.fsmonitor=false",  # it names a command, and may leave a daemon
    "core.ignoreStat=false",  # it would have git overlook every later edit to the files that we check out
    "core.quotePath=false",
    "core.safecrlf=false",  # it would refuse to read a file with mixed line endings
    "core.splitIndex=false",  # it would write part of our own index into the repository
    "color.ui=false",
    "commit.gpgSign=false",  # it would wait for a passphrase
    "gc.auto=0",
    "maintenance.auto=false",
)
_RUN_NO_HOOK = (
    *("version", "config", "rev-parse", "rev-list", "for-each-ref", "ls-files", "ls-tree", "cat-file", "status"),
    *("diff-tree", "diff-index", "mktree", "hash-object"),
)
_FIXED = {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
# For the commits that we make ourselves, so that they need no identity from the user.
IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Trinity"), ("EMAIL", "trinity@localhost"))
}
_IGNORED = (*GIT_LOCATION, "GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
# git runs filters that an agent may have configured, and these may hold the bus's password.
_WITHHELD = (*_IGNORED, *PASSWORD_VARIABLES)


class GitError(TrinityError):
    """git refused, or is not there."""

    code: int | None = None  # its exit code. Many commands answer "there is none" with 1


def git(
    folder: str,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    into: IO[bytes] | None = None,
    apart: bool = False,
) -> bytes:
    """What git prints, unless that is sent `into` a file because it may be large.

    One that runs `apart` is not killed with our process group, and so leaves no lock in the user's repository.
    """
    settings = (*_SETTINGS, *(() if args[0] in _RUN_NO_HOOK else _named_hooks(folder, env)))
    command = ["git", "-C", folder, *(word for setting in settings for word in ("-c", setting)), *args]
    return _run(command, folder, args, stdin, {**_FIXED, **(env or {})}, into, apart)


def as_user(folder: str, *args: str, stdin: bytes = b"", apart: bool = False) -> bytes:
    """`git` with the user's own identity, hooks and signing, for a commit that they have asked for."""
    return _run(["git", "-C", folder, *args], folder, args, stdin, {}, None, apart)


def inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _WITHHELD}


def _run(
    command: list[str],
    folder: str,
    args: tuple[str, ...],
    stdin: bytes,
    env: Mapping[str, str],
    into: IO[bytes] | None,
    apart: bool,
) -> bytes:
    try:
        done = subprocess.run(
            command,
            input=stdin,
            stdout=into or subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**inherited(), **env},
            start_new_session=apart,
        )
    except FileNotFoundError:
        raise GitError("git was not found. Install it, or put it on PATH.") from None
    if done.returncode:
        said = one_line(done.stderr.decode(errors="replace"), 400) or f"exit code {done.returncode}"
        error = GitError(f"git {args[2] if args[0] == '-c' else args[0]} failed in {folder}: {said}")
        error.code = done.returncode
        raise error
    return done.stdout or b""


def _named_hooks(folder: str, env: Mapping[str, str] | None) -> list[str]:
    """git 2.54 was the first to take hooks from its config, and can switch them off only by name."""
    if not _version().startswith(b"git version 2.54."):
        return []
    keys = names(git(folder, "config", "-z", "--list", "--name-only", env=env))
    hooks = [key.removesuffix(".event") for key in keys if key.startswith("hook.") and key.endswith(".event")]
    return [f"{hook}.enabled=false" for hook in hooks]


@cache
def _version() -> bytes:
    return git("/", "version")


def setting(folder: str, key: str) -> bool:
    """A boolean of git's config as the user has set it, without our own overrides."""
    try:
        rows = git(folder, "config", "--show-scope", "--type=bool", "--get-all", key).splitlines()
    except GitError as error:
        if error.code == 1:
            return False
        raise
    return [row.endswith(b"true") for row in rows if not row.startswith(b"command")][-1:] == [True]


def line(output: bytes) -> str:
    return os.fsdecode(output.removesuffix(b"\n"))


def names(output: bytes) -> list[str]:
    """The paths in the output of a command that was given `-z`."""
    return [*filter(None, os.fsdecode(output).split("\0"))]


def listing(paths: Iterable[str]) -> bytes:
    """Paths as the input of a command that was given `-z --stdin`."""
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def folders_above(paths: Iterable[str]) -> set[str]:
    """Each folder that holds one of git's paths, at any depth, but for the top."""
    found: set[str] = set()
    while paths := {path.rpartition("/")[0] for path in paths} - found - {""}:
        found |= paths
    return found
