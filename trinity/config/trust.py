"""What the user has allowed a project's files to decide."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable

from trinity.config import jsonfile, paths, project
from trinity.hints import NamedTuple


class Claim(NamedTuple):
    """Something in a project's file that would choose what runs."""

    file: str
    key: str
    value: object

    @property
    def name(self) -> str:
        return f"{self.file} {self.key}".strip()

    @property
    def digest(self) -> str:
        import hashlib  # loads OpenSSL, and most projects claim nothing

        return hashlib.sha256(json.dumps(self.value, sort_keys=True).encode()).hexdigest()


def _file() -> str:
    return os.path.join(paths.state_dir(), "trust.json")


def _place(file: str) -> tuple[str, str]:
    """A file's repository and its path within it, which are the same in every checkout."""
    found = project.find(os.path.dirname(file))
    return found.identity, os.path.relpath(os.path.join(found.folder, os.path.basename(file)), found.top)


def untrusted(claims: Iterable[Claim]) -> list[Claim]:
    """The claims that were never recorded in any checkout, or have changed since."""
    claims = list(claims)
    data = jsonfile.load(_file()) if claims else {}
    return [claim for claim in claims if not _recorded(claim, data)]


def _recorded(claim: Claim, data: dict[str, object]) -> bool:
    digest = claim.digest
    alike = [file for file in data if jsonfile.section(_file(), data, file).get(claim.key) == digest]
    return claim.file in alike or _place(claim.file) in map(_place, alike)


def record(claims: Iterable[Claim]) -> None:
    paths.private_dir(paths.state_dir())
    with jsonfile.editing(_file(), 0o600) as data:
        for claim in claims:
            jsonfile.section(_file(), data, claim.file)[claim.key] = claim.digest


def revoke(claims: Iterable[Claim], folder: str) -> None:
    """Forget all that was recorded of the files that make these claims, and of the repository that holds `folder`."""
    files, git_dir = {claim.file for claim in claims}, project.find(folder).git_dir
    paths.private_dir(paths.state_dir())
    with jsonfile.editing(_file(), 0o600) as data:
        for file in [file for file in data if file in files or _place(file)[0] == git_dir]:
            del data[file]
