"""What git would do with a file, and having it ignore one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from trinity.git.run import GitError, git, names


class Tracking(Enum):
    TRACKED = "tracked"
    UNTRACKED = "untracked"  # `git add -A` would take it
    IGNORED = "ignored"


def tracking(folder: str, files: Sequence[str]) -> dict[str, Tracking]:
    """How git treats each of these files in `folder`. One that is neither there nor tracked counts as ignored."""
    listed = names(git(folder, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--", *files))
    found = {entry[2:]: Tracking.UNTRACKED if entry[0] == "?" else Tracking.TRACKED for entry in listed}
    return {name: found.get(name, Tracking.IGNORED) for name in files}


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


def published(folder: str) -> list[str] | None:
    """The tracked files, and the others that are not ignored. None if git lists nothing in `folder`."""
    try:
        listed = names(git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    except GitError:
        return None
    # Nothing listed may mean that the folder itself is ignored, as a build's output is.
    return list(dict.fromkeys(listed)) or None


def may_be_tracked(path: str) -> bool:
    """False only if the file is in no repository, or git says that it tracks no such name in any case."""
    file = Path(path).parent.resolve() / Path(path).name
    # Any `.git` counts, even one too damaged to be taken for a repository.
    top = next((str(folder) for folder in file.parents if os.path.lexists(folder / ".git")), None)
    if top is None:
        return False
    name = file.relative_to(top)
    try:
        return bool(git(top, "ls-files", "-z", "--", f":(icase,literal){name}", env={"GIT_LITERAL_PATHSPECS": "0"}))
    except GitError:
        return True
