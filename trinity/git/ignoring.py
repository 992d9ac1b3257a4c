"""What git would do with a file, and having it ignore one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from enum import Enum

from trinity.git.run import GitError, git, names


class Standing(Enum):
    TRACKED = "tracked"
    UNTRACKED = "untracked"  # `git add -A` would take it
    IGNORED = "ignored"


def standings(folder: str, files: Sequence[str]) -> dict[str, Standing]:
    """Of files in `folder`, by name. One that is neither there nor tracked counts as ignored."""
    listed = names(git(folder, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--", *files))
    found = {entry[2:]: Standing.UNTRACKED if entry[0] == "?" else Standing.TRACKED for entry in listed}
    return {name: found.get(name, Standing.IGNORED) for name in files}


def would_ignore(folder: str, name: str) -> bool:
    """Whether a rule covers that name, even if there is no such file yet."""
    try:
        return bool(git(folder, "check-ignore", "--no-index", "--", name, env={"GIT_LITERAL_PATHSPECS": "0"}))
    except GitError:
        return False


def exclude(git_dir: str, patterns: Sequence[str]) -> None:
    """Add to the repository's own list of ignored files, which no commit holds."""
    os.makedirs(os.path.join(git_dir, "info"), exist_ok=True)
    with open(os.path.join(git_dir, "info", "exclude"), "a+", encoding="utf-8", errors="surrogateescape") as file:
        file.seek(0)
        present = file.read().splitlines()
        if missing := [pattern for pattern in patterns if pattern not in present]:
            file.write("\n".join(["", "# Trinity's own files", *missing, ""]))
