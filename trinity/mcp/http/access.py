"""Who may use the HTTP server. Anyone who is let in can run agents as the user."""

from __future__ import annotations

import hmac
import ipaddress
import os
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from trinity.config import jsonfile, paths
from trinity.errors import TrinityError

VARIABLE = "TRINITY_MCP_TOKEN"


@dataclass(frozen=True)
class HttpAccess:
    names: Sequence[str]  # the host names by which it is reached, besides those of loopback
    bearer: str | None = field(repr=False)  # None lets everyone in
    public: bool = False  # it listens beyond loopback

    def knows_host(self, header: str) -> bool:
        """A page that has rebound its own name to our address still sends that name."""
        name = _name(header)
        return self._is_ours(name) or (self.public and _address(name) is not None)

    def knows_origin(self, header: str) -> bool:
        scheme, _, rest = header.partition("://")
        return scheme in ("http", "https") and self._is_ours(_name(rest))

    def admits(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        return self.bearer is None or (
            scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), self.bearer.encode())
        )

    def _is_ours(self, name: str) -> bool:
        return bool(name) and (is_loopback(name) or name in map(str.lower, self.names))


def _name(authority: str) -> str:
    found = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", authority.strip().lower())
    return found[1] or found[2] if found else ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def bearer() -> tuple[str, str]:
    """The token, and where the user finds it. One that is generated is kept, so that clients survive a restart."""
    if given := os.environ.get(VARIABLE):
        return _checked(given, VARIABLE), VARIABLE
    path = os.path.join(paths.private_dir(paths.state_dir()), "mcp-token")
    with jsonfile.locked(path):
        if not os.path.lexists(path):
            with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="ascii") as file:
                file.write(secrets.token_urlsafe(32) + "\n")
        if os.stat(path).st_mode & 0o077:
            raise TrinityError(f"Others can read the token in {path}. Delete that file, and a new one is made.")
        return _checked((jsonfile.read_text(path) or "").strip(), path), path


def _checked(text: str, source: str) -> str:
    if not re.fullmatch("[!-~]+", text):
        raise TrinityError(f"The token in {source} must be one word of printable ASCII. Change it, or remove it.")
    return text
