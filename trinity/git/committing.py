"""Making a commit as the user's own `git commit` would, in steps, so that its tree is known before a branch moves."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from typing import NamedTuple

from trinity.git.run import GitError, as_user, git, inherited, line, names
from trinity.patterns import lazy

BEFORE_COMMIT = ("pre-commit", "prepare-commit-msg", "commit-msg")
OUTPUT_BYTES = 4000
# The settings that describe a repository's own files, and those that a copy has been given already.
_NOT_FOR_A_COPY = lazy(
    r"(extensions|include|includeif|branch|remote|submodule|index)\..*"
    r"|core\.(bare|worktree|repositoryformatversion|hookspath|fsmonitor|splitindex|sparsecheckout.*)"
)


class HookError(GitError):
    def __init__(self, hook: str, code: int, output: str) -> None:
        super().__init__(f"your {hook} hook failed (exit code {code})")
        self.hook, self.output = hook, output


class Hooks(NamedTuple):
    """The hooks of a checkout, as they are there. No change can bring its own."""

    root: str
    folder: str
    by_config: frozenset[str]  # the events for which git's config names a hook

    @classmethod
    def of(cls, root: str) -> Hooks:
        folder = os.path.join(root, line(as_user(root, "rev-parse", "--git-path", "hooks")))
        events = (value for key, value in _settings(root) if re.fullmatch(r"hook\..+\.event", key))
        return cls(root, folder, frozenset(events))

    def has(self, hook: str) -> bool:
        path = os.path.join(self.folder, hook)
        return hook in self.by_config or (os.path.isfile(path) and os.access(path, os.X_OK))

    def run(self, hook: str, where: str, env: Mapping[str, str], *args: str) -> None:
        if not self.has(hook):
            return
        # Through a shell, since git also runs a script that lacks a #! line.
        command = ["/bin/sh", "-c", '"$0" "$@"', os.path.join(self.folder, hook), *args]
        if hook in self.by_config:
            command = ["git", "hook", "run", "--ignore-missing", hook, "--", *args]
        with tempfile.TemporaryFile() as output:  # a pipe would be held open by what a hook leaves running
            env = {**inherited(), **env, "GIT_EDITOR": ":"}
            code = subprocess.call(command, cwd=where, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            if code:
                output.seek(max(0, output.tell() - OUTPUT_BYTES))
                raise HookError(hook, code, output.read().decode(errors="replace"))

    def before_commit(self, copy: str, branch: str, parent: str, message: bytes, env: Mapping[str, str]) -> bytes:
        """Run them in `copy`, a repository whose index is to be committed. Returns the message as they leave it."""
        self._install(copy)
        git(copy, "update-ref", f"refs/heads/{branch}", parent)
        git(copy, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
        with open(path := os.path.join(copy, ".git", "COMMIT_EDITMSG"), "wb") as file:
            file.write(message)
        env = {**env, **_author(self.root), "GIT_INDEX_FILE": os.path.join(".git", "index")}
        for hook, args in zip(BEFORE_COMMIT, ((), (path, "message"), (path,))):
            self.run(hook, copy, env, *args)
        with open(path, "rb") as edited:
            return git(copy, "stripspace", stdin=edited.read())

    def _install(self, copy: str) -> None:
        """Give the copy these hooks, and the settings that they may ask for."""
        if os.path.lexists(link := os.path.join(copy, ".git", "hooks")):
            return
        os.symlink(self.folder, link)
        git(copy, "config", "core.hooksPath", self.folder)
        known = set(_settings(copy))
        for key, value in _settings(self.root):
            if (key, value) not in known and not _NOT_FOR_A_COPY.fullmatch(key):
                git(copy, "config", "--add", "--", key, value)


def _settings(root: str) -> list[tuple[str, str]]:
    rows = (row.partition("\n") for row in names(as_user(root, "config", "-z", "--list")))
    return [(key, value if has_value else "true") for key, has_value, value in rows]


def _author(root: str) -> dict[str, str]:
    name, _, rest = line(as_user(root, "var", "GIT_AUTHOR_IDENT")).partition(" <")
    return {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": rest.partition(">")[0]}


def check_identity(root: str) -> None:
    try:
        for role in ("AUTHOR", "COMMITTER"):
            as_user(root, "var", f"GIT_{role}_IDENT")
    except GitError:
        raise GitError("git does not know who you are. Set user.name and user.email with `git config`.") from None


def commit(root: str, tree: str, parent: str, message: bytes) -> str:
    """A commit by the user, which is signed if their config says so. No branch has it yet."""
    if not message.strip():
        raise GitError("your hooks left the commit's message empty")
    signs = line(as_user(root, "config", "--type=bool", "--default=false", "commit.gpgSign")) == "true"
    return line(as_user(root, "commit-tree", *["-S"] * signs, "-p", parent, tree, stdin=message))
