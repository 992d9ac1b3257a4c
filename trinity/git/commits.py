"""The two commits between which a branch or a pull request is reviewed."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from trinity.git import partial, repository
from trinity.git.github import gh
from trinity.git.run import GitError, git, line
from trinity.git.store import Store

_FIELDS = "url,headRefOid,baseRefName"


class Span(NamedTuple):
    base: str  # the merge base
    head: str
    url: str | None = None


def between(root: str, store: Store, base: str, head: str) -> Span:
    tip = repository.commit(root, head)
    return Span(_merge_base(root, store, repository.commit(root, base), tip), tip)


def upstream_ahead(root: str, store: Store, base: str, head: str) -> str | None:
    """The remote's version of the branch `base`, if `head` starts from commits there that the branch lacks."""
    if not repository.find(root, f"refs/heads/{base}"):
        return None
    upstream = line(git(root, "for-each-ref", "--format=%(upstream)", f"refs/heads/{base}"))
    upstream = upstream if upstream.startswith("refs/remotes/") else f"refs/remotes/origin/{base}"
    with suppress(GitError):  # the remote has no such branch, or an unrelated one
        local, remote = (between(root, store, each, head) for each in (base, upstream))
        differs = remote.base not in (local.base, remote.head)
        if differs and _merge_base(root, store, local.base, remote.base) == local.base:
            return upstream.removeprefix("refs/remotes/")
    return None


def pull_request(root: str, store: Store, number: int) -> Span:
    """What is not here yet is fetched into `store`, so the user's refs stay as they are."""
    try:
        pull = _view(root, number, f"{_FIELDS},baseRefOid")
    except GitError as error:
        if "Unknown JSON field" not in str(error):  # as an older gh says
            raise
        pull = _view(root, number, _FIELDS)
    head, url = str(pull.get("headRefOid")), str(pull.get("url") or "")
    if not re.fullmatch("[0-9a-f]{40,64}", head):
        raise GitError(f"gh named no commit for pull request {number}. Check it with `gh pr view {number}`.")
    _ensure(root, store, url, head, f"refs/pull/{number}/head")
    base, branch = str(pull.get("baseRefOid")), str(pull.get("baseRefName"))
    if re.fullmatch("[0-9a-f]{40,64}", base):
        _ensure(root, store, url, base, f"refs/heads/{branch}")
    else:
        base = _branch_tip(root, store, url, branch)
    return Span(_merge_base(root, store, base, head), head, url or None)


def _view(root: str, number: int, fields: str) -> dict[str, object]:
    try:
        pull = gh(root, "pr", "view", str(number), "--json", fields)[0]
    except GitError as error:
        cause = str(error).rstrip(".")
        raise GitError(f"Cannot show pull request {number}: {cause}. Or use --base and --head.") from None
    return pull if isinstance(pull, dict) else {}


def _remote(root: str, url: str) -> str:
    """The remote that the pull request was made to, which in a fork is not `origin`."""
    name = re.escape("/".join(url.lower().split("/")[3:5]))
    remotes = (row.split() for row in git(root, "remote", "-v").decode(errors="replace").splitlines())
    return next((row[0] for row in remotes if name and re.search(rf"[:/]{name}(\.git)?/?$", row[1].lower())), "origin")


def _ensure(root: str, store: Store, url: str, commit: str, ref: str) -> None:
    def present() -> bool:
        return not store.git("cat-file", "--batch-check", stdin=commit.encode()).endswith(b"missing\n")

    if not present():
        git(root, *partial.FETCH, "--", _remote(root, url), ref, env=store.as_objects)
    if not present():
        raise GitError(f"Commit {commit[:12]} of the pull request could not be fetched. It may have moved: try again.")


def _branch_tip(root: str, store: Store, url: str, branch: str) -> str:
    """As the remote has it now. An older tip would count other people's commits as the pull request's."""
    remote, ref = _remote(root, url), f"refs/heads/{branch}"
    with suppress(GitError):
        for tip, name in map(str.split, line(git(root, "ls-remote", "--", remote, ref)).splitlines()):
            if name == ref:
                _ensure(root, store, url, tip, ref)
                return tip
    return repository.find(root, f"refs/remotes/{remote}/{branch}") or repository.commit(root, ref)


def _merge_base(root: str, store: Store, base: str, head: str) -> str:
    try:
        return line(git(root, "merge-base", base, head, env=store.as_objects))
    except GitError:
        raise GitError(f"{base[:12]} and {head[:12]} have no common history here. Fetch more of it.") from None
