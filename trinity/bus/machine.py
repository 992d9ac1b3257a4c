"""Which rows are this machine's. Only for those may it trust a path, a lock, a pid or a command."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from trinity import limits, paths
from trinity.errors import ConfigError, StorageError

LEASE_VARIABLE = "TRINITY_LEASE_SECONDS"
_KEY_BYTES = 32
# What is read in place of our id from a row that has it without our seal.
IMPOSTOR = "?"


class Machine:
    """The only machine of a bus that is a file: every row is its own, and none needs a lease or a seal."""

    id = ""
    host: str | None = None
    lease_seconds = 0.0

    def seal(self, *values: object) -> str | None:
        return None

    def sealed(self, seal: str | None, *values: object) -> bool:
        return True


class Peer(Machine):
    """One of several. Anyone who can write to the bus can copy its id, but its key never leaves the state folder."""

    def __init__(self) -> None:
        import hmac

        self._hmac, self._key = hmac, _key()
        self.id = self.seal("id")[:16]
        self.host = os.uname().nodename
        self.lease_seconds = _lease_seconds()

    def seal(self, *values: object) -> str:
        return self._hmac.digest(self._key, ascii(values).encode(), "sha256").hex()[:32]

    def sealed(self, seal: str | None, *values: object) -> bool:
        return self._hmac.compare_digest(self.seal(*values).encode(), (seal or "").encode())


def elsewhere(host: str | None, path: str) -> str:
    """Another machine's file, spelled so that people can find it and nothing here opens it by mistake."""
    return f"{re.sub(r'[^A-Za-z0-9._-]', '-', host or 'unknown')}:{path}"


def _key() -> bytes:
    path = os.path.join(paths.private_dir(paths.state_dir()), "machine.key")
    try:
        if not os.path.exists(path):
            aside = f"{path}.{os.urandom(6).hex()}"
            with open(os.open(aside, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb", buffering=0) as draft:
                draft.write(os.urandom(_KEY_BYTES))
                os.fsync(draft.fileno())
            with suppress(FileExistsError):  # another process was first
                os.link(aside, path)
            os.unlink(aside)
        with open(path, "rb") as file:
            key = file.read()
    except OSError as error:
        raise paths.unwritable(os.path.dirname(path), error.strerror) from None
    if len(key) != _KEY_BYTES:
        raise StorageError(f"{path} is damaged. Remove it, and this machine joins the bus as a new one.")
    return key


def _lease_seconds() -> float:
    word = os.environ.get(LEASE_VARIABLE) or str(limits.LEASE_SECONDS)
    if not re.fullmatch(r"[0-9]{1,5}", word) or not int(word):
        raise ConfigError(f"{LEASE_VARIABLE} must be a number of seconds from 1 to 99999.")
    return float(word)
