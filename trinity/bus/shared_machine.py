"""A machine that shares its bus with others."""

from __future__ import annotations

import hmac
import os
import re
from contextlib import suppress
from datetime import timedelta

from trinity import limits
from trinity.bus.leases import MARGIN_SECONDS
from trinity.bus.machine import Machine
from trinity.config import paths
from trinity.errors import ConfigError, StorageError
from trinity.model import moment, stamp

LEASE_VARIABLE = "TRINITY_LEASE_SECONDS"
_KEY_BYTES = 32


class SharedMachine(Machine):
    """It signs its rows with a key that never leaves the state folder, since anyone on the bus can copy its id."""

    def __init__(self) -> None:
        self._key = _key()
        self.id = self.seal("id")[:16]
        self.host = os.uname().nodename
        self.lease_seconds = _lease_seconds()

    def seal(self, *values: object) -> str:
        return hmac.digest(self._key, ascii(values).encode(), "sha256").hex()[:32]

    def sealed(self, seal: str | None, *values: object) -> bool:
        return hmac.compare_digest(self.seal(*values).encode(), (seal or "").encode())

    def lease_until(self, now: str) -> str:
        return stamp(moment(now) + timedelta(seconds=self.lease_seconds + MARGIN_SECONDS))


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
