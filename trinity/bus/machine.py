"""Which rows are this machine's. Only for those may it trust a path, a lock, a pid or a command."""

from __future__ import annotations

import re

# The machine of a row that has this machine's id, but not a valid seal (a signature: see shared_machine.py).
UNSEALED = "?"


class Machine:
    """The only machine of a bus that is a file: every row is its own, and none needs a lease or a seal."""

    id = ""
    host: str | None = None
    lease_seconds = 0.0

    def seal(self, *values: object) -> str | None:
        return None

    def sealed(self, seal: str | None, *values: object) -> bool:
        return True

    def lease_until(self, now: str) -> str | None:
        """When a lease that is taken `now` runs out."""
        return None


def elsewhere(host: str | None, path: str) -> str:
    """Another machine's file, spelled so that people can find it and nothing here opens it by mistake."""
    return f"{re.sub(r'[^A-Za-z0-9._-]', '-', host or 'unknown')}:{path}"
