"""A PostgreSQL URL, read as libpq reads it. No message here quotes one, since it may hold a password."""

from __future__ import annotations

import getpass
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from urllib.parse import quote, unquote, urlsplit

from trinity.config import paths
from trinity.errors import ConfigError

_FILES = {"sslrootcert": "root.crt", "sslcrl": "root.crl", "sslcert": "postgresql.crt", "sslkey": "postgresql.key"}
# The values that can be honoured. A bus is written to, so it is no standby; and there is no GSSAPI here.
_CHOICES = {
    "channel_binding": ("prefer", "require", "disable"),
    "target_session_attrs": ("any", "read-write", "primary"),
    "gssencmode": ("prefer", "disable"),
    "ssl": ("true",),
}
_OPTIONS = (
    *("connect_timeout", "sslmode", *_FILES, "application_name", "options"),
    *("channel_binding", "target_session_attrs"),
)
# Each parameter, and the variable that stands for it.
_VARIABLES = {
    **{
        name: f"PG{name.upper()}"
        for name in ("host", "port", "user", "password", "connect_timeout", "sslmode", *_FILES)
    },
    "dbname": "PGDATABASE",
    "application_name": "PGAPPNAME",
    "channel_binding": "PGCHANNELBINDING",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
}
_KNOWN = tuple(dict.fromkeys((*_VARIABLES, *_OPTIONS, *_CHOICES)))
# Hosted services add these for other clients. None bears on which database is reached, or on how safely.
_IGNORED = r"keepalives\w*|tcp_user_timeout|client_encoding|fallback_application_name|sslsni|sslnegotiation"
_IGNORED += r"|pgbouncer|supa|schema|connection_limit|pool_timeout"
_FORM = "Write it as postgresql://USER@HOST:PORT/DATABASE, with the password percent-encoded, or in PGPASSWORD."
SYSTEM_ROOTS = "system"
CONNECT_SECONDS = 5


class SslMode(str, Enum):
    DISABLE = "disable"
    ALLOW = "allow"
    PREFER = "prefer"
    REQUIRE = "require"
    VERIFY_CA = "verify-ca"
    VERIFY_FULL = "verify-full"


@dataclass(frozen=True)
class Address:
    host: str  # or the folder of a Unix socket
    port: int
    database: str
    user: str
    password: str = field(repr=False)
    connect_seconds: int
    sslmode: SslMode
    options: Mapping[str, str]  # those that were given, with absolute paths

    @property
    def location(self) -> str:
        """The URL without its password."""
        return self._url(quote(self.user, safe=""))

    @property
    def url(self) -> str:
        return self._url(f"{quote(self.user, safe='')}:{_quoted(self.password)}") if self.password else self.location

    def file(self, parameter: str) -> str:
        return self.options.get(parameter) or paths.absolute(f"~/.postgresql/{_FILES[parameter]}")

    def gives_password(self, name: str, value: str) -> bool:
        """Whether a variable holds the password: alone, in a URL or in a connection string."""
        if not self.password:
            return False
        if value == self.password:
            return bool(re.search("PASS|PW|SECRET", name.upper()))
        forms = (f":{self.password}@", f"password={self.password}")
        return any(form in text for form in forms for text in (value, unquote(value, errors="surrogateescape")))

    def _url(self, who: str) -> str:
        host = f"[{self.host}]" if ":" in self.host and "/" not in self.host else _quoted(self.host)
        query = "&".join(f"{name}={quote(value, errors='surrogateescape')}" for name, value in self.options.items())
        return f"postgresql://{who}@{host}:{self.port}/{_quoted(self.database)}" + (f"?{query}" if query else "")


def parse(url: str) -> Address:
    given = {name: os.environ[variable] for name, variable in _VARIABLES.items() if os.environ.get(variable)}
    given.update((name, value) for name, value in _parameters(url).items() if value)
    for name, choices in _CHOICES.items():
        if given.get(name, choices[0]) not in choices:
            raise ConfigError(f"The bus's {name} must be one of {', '.join(choices)}.")
    system = given.get("sslrootcert") == SYSTEM_ROOTS
    for name in given.keys() & _FILES.keys() - ({"sslrootcert"} if system else set()):
        given[name] = paths.absolute(given[name])
    try:
        mode = SslMode(given.get("sslmode", SslMode.VERIFY_FULL if system else SslMode.PREFER))
    except ValueError:
        raise ConfigError(f"The bus's sslmode must be one of {', '.join(each.value for each in SslMode)}.") from None
    if system and mode is not SslMode.VERIFY_FULL:
        raise ConfigError("With sslrootcert=system, anyone can get a trusted certificate. Use sslmode=verify-full.")
    user = given.get("user") or getpass.getuser()
    return Address(
        host=given.get("host", "localhost"),
        port=_number(given.get("port", "5432"), "port"),
        database=given.get("dbname", user),
        user=user,
        password=given.get("password", ""),
        connect_seconds=_number(given.get("connect_timeout", str(CONNECT_SECONDS)), "connect_timeout"),
        sslmode=mode,
        options={name: given[name] for name in _OPTIONS if name in given},
    )


def _parameters(url: str) -> dict[str, str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise ConfigError(f"The bus's URL cannot be read. {_FORM}") from None
    if parts.scheme not in ("postgresql", "postgres"):
        raise ConfigError(f"The bus is either a file or a PostgreSQL database. {_FORM}")
    who, _, where = parts.netloc.rpartition("@")
    place = re.fullmatch(r"(?:\[(.+)\]|([^:,]*))(?::(\d*))?", where)
    # Otherwise the end of a password would be taken for a name, and shown.
    if not place or "#" in url or "@" in parts.path + parts.query:
        raise ConfigError(f"The bus's URL cannot be read. {_FORM}")
    user, _, password = who.partition(":")
    found = {"user": user, "password": password, "host": place[1] or place[2], "port": place[3] or ""}
    found["dbname"] = parts.path[1:]
    for pair in filter(None, parts.query.split("&")):
        name, _, value = pair.partition("=")
        found[name] = value
        if (name, value) == ("ssl", "true"):
            found.setdefault("sslmode", SslMode.REQUIRE.value)
        if name not in _KNOWN and not re.fullmatch(_IGNORED, name):
            raise ConfigError(f"The bus's URL has an unknown parameter. It may have: {', '.join(_KNOWN)}.")
    return {name: unquote(value, errors="surrogateescape") for name, value in found.items()}


def _number(word: str, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", word) or not 0 < int(word) < 65536:
        raise ConfigError(f"The bus's {name} must be a number from 1 to 65535.")
    return int(word)


def _quoted(text: str) -> str:
    return quote(text, safe="", errors="surrogateescape")
