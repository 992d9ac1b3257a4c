"""What the user has allowed a project's files to decide."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable

from trinity import jsonfile, paths
from trinity.records import NamedTuple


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


def untrusted(claims: Iterable[Claim]) -> list[Claim]:
    """The claims that were never recorded, or have changed since."""
    claims = list(claims)
    data = jsonfile.load(_file()) if claims else {}
    return [claim for claim in claims if jsonfile.section(_file(), data, claim.file).get(claim.key) != claim.digest]


def record(claims: Iterable[Claim]) -> None:
    paths.private_dir(paths.state_dir())
    with jsonfile.editing(_file(), 0o600) as data:
        for claim in claims:
            jsonfile.section(_file(), data, claim.file)[claim.key] = claim.digest


def revoke(claims: Iterable[Claim]) -> None:
    """Forget all that was recorded of the files that make these claims."""
    paths.private_dir(paths.state_dir())
    with jsonfile.editing(_file(), 0o600) as data:
        for claim in claims:
            data.pop(claim.file, None)
