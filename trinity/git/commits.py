"""The two commits between which a branch or a pull request is reviewed."""

from __future__ import annotations

import json
import os
import re
import subprocess
from contextlib import suppress

from trinity.git import repository
from trinity.git.run import GitError, git, line
from trinity.git.store import Store
from trinity.git.variables import GIT_LOCATION
from trinity.paths import PASSWORD_VARIABLES
from trinity.records import NamedTuple
from trinity.text import one_line

GH_SECONDS = 60


class Span(NamedTuple):
    base: str  # the merge base
    head: str
    url: str | None = None


def between(root: str, store: Store, base: str, head: str) -> Span:
    tip = repository.commit(root, head)
    return Span(_merge_base(root, store, repository.commit(root, base), tip), tip)


def pull_request(root: str, store: Store, number: int) -> Span:
    """What is not here yet is fetched into `store`, so the user's refs stay as they are."""
    pull = _view(root, number)
    head, url = str(pull.get("headRefOid")), str(pull.get("url") or "")
    if not re.fullmatch("[0-9a-f]{40,64}", head):
        raise GitError(f"gh named no commit for pull request {number}. Check it with `gh pr view {number}`.")
    _ensure(root, store, url, head, f"refs/pull/{number}/head")
    base, branch = str(pull.get("baseRefOid")), str(pull.get("baseRefName"))
    if re.fullmatch("[0-9a-f]{40,64}", base):
        _ensure(root, store, url, base, f"refs/heads/{branch}")
    else:
        base = _known_branch(root, url, branch)
    return Span(_merge_base(root, store, base, head), head, url or None)


def _view(root: str, number: int) -> dict[str, object]:
    command = ["gh", "pr", "view", str(number), "--json", "url,headRefOid,baseRefOid,baseRefName"]
    env = {
        name: value
        for name, value in os.environ.items()
        if name not in (*GIT_LOCATION, *PASSWORD_VARIABLES, "GH_FORCE_TTY", "CLICOLOR_FORCE")
    }
    try:
        done = subprocess.run(
            command, cwd=root, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=GH_SECONDS
        )
    except FileNotFoundError:
        raise GitError("Reviewing a pull request needs GitHub's `gh`. Install it, or use --base and --head.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"gh did not answer in {GH_SECONDS} s. Try again, or use --base and --head.") from None
    with suppress(ValueError):
        if not done.returncode and isinstance(pull := json.loads(done.stdout), dict):
            return pull
    said = one_line(done.stderr.decode(errors="replace"), 300) or "it printed no JSON"
    raise GitError(f"gh could not show pull request {number}: {said}")


def _remote(root: str, url: str) -> str:
    """The remote that the pull request was made to, which in a fork is not `origin`."""
    name = re.escape("/".join(url.lower().split("/")[3:5]))
    remotes = (row.split() for row in git(root, "remote", "-v").decode(errors="replace").splitlines())
    return next((row[0] for row in remotes if name and re.search(rf"[:/]{name}(\.git)?/?$", row[1].lower())), "origin")


def _ensure(root: str, store: Store, url: str, commit: str, ref: str) -> None:
    def present() -> bool:
        return not store.git("cat-file", "--batch-check", stdin=commit.encode()).endswith(b"missing\n")

    if not present():
        options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
        git(root, "fetch", *options, "--", _remote(root, url), ref, env=store.as_objects)
    if not present():
        raise GitError(f"Commit {commit[:12]} of the pull request could not be fetched. It may have moved: try again.")


def _known_branch(root: str, url: str, branch: str) -> str:
    with suppress(GitError):
        return repository.commit(root, f"refs/remotes/{_remote(root, url)}/{branch}")
    return repository.commit(root, f"refs/heads/{branch}")


def _merge_base(root: str, store: Store, base: str, head: str) -> str:
    try:
        return line(git(root, "merge-base", base, head, env=store.as_objects))
    except GitError:
        raise GitError(f"{base[:12]} and {head[:12]} have no common history here. Fetch more of it.") from None
