"""Running `gh`, and the requests of GitHub's REST API that posting a review needs."""

from __future__ import annotations

import json
import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from trinity.config.paths import PASSWORD_VARIABLES
from trinity.git.run import GIT_LOCATION, GitError
from trinity.patterns import lazy
from trinity.text import one_line

GH_SECONDS = 60
FORBIDDEN, NOT_FOUND, UNPROCESSABLE = 403, 404, 422
_WITHHELD = (*GIT_LOCATION, *PASSWORD_VARIABLES, "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG")
_URL = lazy(r"https?://(?P<host>[\w.:-]+)/(?P<repository>[\w.-]+/[\w.-]+)/pull/(?P<number>\d{1,9})")
_OF_THE_PROJECT = ("OWNER", "MEMBER", "COLLABORATOR")


class GitHubError(GitError):
    status: int | None = None  # of HTTP, if GitHub answered


def gh(folder: str, *args: str, stdin: bytes = b"", host: str | None = None) -> list[Any]:
    """The JSON values that gh prints: one, or one for each page."""
    env = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
    env.update({"GH_HOST": host} if host else {})
    try:
        done = subprocess.run(["gh", *args], cwd=folder, env=env, input=stdin, capture_output=True, timeout=GH_SECONDS)
    except FileNotFoundError:
        raise GitHubError("GitHub's `gh` was not found. Install it, or put it on PATH.") from None
    except subprocess.TimeoutExpired:
        raise GitHubError(f"gh did not answer in {GH_SECONDS} s.") from None
    values = []
    with suppress(ValueError):
        values = list(_values(done.stdout.decode(errors="replace").strip()))
    if values and not done.returncode:
        return values
    said = one_line(done.stderr.decode(errors="replace"), 300) or "gh printed no JSON"
    body = values[-1] if values and isinstance(values[-1], dict) else {}
    error = GitHubError(f"{said} {one_line(json.dumps(body['errors']), 300)}" if body.get("errors") else said)
    status = re.search(r"HTTP (\d{3})", said)
    error.status = int(status[1]) if status else None
    raise error


def _values(text: str) -> Iterator[Any]:
    while text:
        value, end = json.JSONDecoder().raw_decode(text)
        yield value
        text = text[end:].lstrip()


class PullState(NamedTuple):
    head: str | None
    locked: bool
    archived: bool
    from_public_fork: bool


class Remark(NamedTuple):
    """A review, or a comment on a line."""

    body: str
    url: str
    author: str | None
    insider: bool  # its author is an app, or belongs to the project
    pending: bool  # a draft, which GitHub lists only to its author


@dataclass(frozen=True)
class PullRequest:
    folder: str  # where gh runs
    url: str
    host: str
    repository: str
    number: int

    @classmethod
    def at(cls, folder: str, url: object) -> PullRequest:
        found = _URL.fullmatch(str(url))
        if not found:
            raise GitHubError(f"{one_line(str(url))} is not the address of a pull request.")
        return cls(folder, found[0], found["host"], found["repository"], int(found["number"]))

    @classmethod
    def find(cls, folder: str, number: int) -> PullRequest:
        """gh chooses the repository, which in a fork is not `origin`."""
        return cls.at(folder, _field(gh(folder, "pr", "view", str(number), "--json", "url")[0], "url"))

    def state(self) -> PullState:
        pull = self._api(self._path)[0]
        base, head = (_field(pull, side, "repo") for side in ("base", "head"))
        is_fork = _field(head, "full_name") != _field(base, "full_name")
        locked, archived = bool(_field(pull, "locked")), bool(_field(base, "archived"))
        return PullState(_field(pull, "head", "sha"), locked, archived, is_fork and not _field(base, "private"))

    def cannot_push(self) -> bool:
        return _field(self._api(f"repos/{self.repository}")[0], "permissions", "push") is False

    def viewer(self) -> str | None:
        """Who gh acts as. An app's token, such as a workflow's, has no user."""
        try:
            return _field(self._api("user")[0], "login") or None
        except GitHubError as error:
            if error.status in (FORBIDDEN, NOT_FOUND):
                return None
            raise

    def reviews(self) -> list[Remark]:
        return [_remark(each) for each in self._list("reviews")]

    def comments(self) -> list[Remark]:
        return [_remark(each) for each in self._list("comments")]

    def patches(self) -> dict[str, str]:
        """The hunks of each file, as GitHub shows them now. It has none for a very large file."""
        return {_field(each, "filename"): _field(each, "patch") or "" for each in self._list("files")}

    def create_review(self, review: Mapping[str, object]) -> str:
        """Publish it, and return its address."""
        made = self._api(f"{self._path}/reviews", "--method", "POST", "--input", "-", stdin=json.dumps(review).encode())
        return str(_field(made[0], "html_url") or self.url)

    @property
    def _path(self) -> str:
        return f"repos/{self.repository}/pulls/{self.number}"

    def _list(self, what: str) -> list[Any]:
        pages = self._api(f"{self._path}/{what}?per_page=100", "--paginate")
        if not all(isinstance(page, list) for page in pages):
            raise GitHubError(f"gh gave no list of the pull request's {what}.")
        return [each for page in pages for each in page]

    def _api(self, *args: str, stdin: bytes = b"") -> list[Any]:
        return gh(self.folder, "api", *args, stdin=stdin, host=self.host)


def _remark(given: object) -> Remark:
    insider = _field(given, "user", "type") == "Bot" or _field(given, "author_association") in _OF_THE_PROJECT
    body, url = (str(_field(given, key) or "") for key in ("body", "html_url"))
    return Remark(body, url, _field(given, "user", "login"), insider, _field(given, "state") == "PENDING")


def _field(value: Any, *keys: str) -> Any:
    """GitHub gives null for a user or a fork that has been deleted."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
