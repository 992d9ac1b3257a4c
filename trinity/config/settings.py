"""Typed access to a settings file, with errors that name the file, the key and what was expected."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum

from trinity import limits
from trinity.config import jsonfile
from trinity.errors import ConfigError
from trinity.hints import NamedTuple, TypeVar
from trinity.text import one_line

E = TypeVar("E", bound=Enum)


class Setting(NamedTuple):
    """One value in a file. An absent key and `null` both have the value None."""

    file: str
    key: str
    value: object

    @property
    def given(self) -> bool:
        return self.value is not None

    def expected(self, what: str) -> ConfigError:
        # Text and its containers may hold a key, so only their kind is told.
        kinds: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}
        found = (self.value and kinds.get(type(self.value))) or one_line(json.dumps(self.value, default=str), 40)
        return self.wrong(f"must be {what}, not {found}" if self.given else f"is missing: it must be {what}")

    def wrong(self, problem: str) -> ConfigError:
        return ConfigError(f"{self.file}: {self.key} {problem}.")

    def _object(self) -> dict[str, object]:
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self.expected("an object")
        return self.value

    def get(self, key: str) -> Setting:
        return Setting(self.file, f"{self.key}.{key}" if self.key else key, self._object().get(key))

    def items(self) -> Iterator[tuple[str, Setting]]:
        return ((key, self.get(key)) for key in self._object())

    def text(self) -> str:
        if not isinstance(self.value, str) or "\0" in self.value:
            raise self.expected("a string")
        return self.value

    def flag(self) -> bool:
        if self.given and not isinstance(self.value, bool):
            raise self.expected("true or false")
        return bool(self.value)

    def texts(self) -> tuple[str, ...]:
        """A list of strings. One string stands for a list of one."""
        values = [self.value] if isinstance(self.value, str) else self.value if self.given else []
        if not isinstance(values, list):
            raise self.expected("a list of strings")
        return tuple(Setting(self.file, f"{self.key}[{n}]", value).text() for n, value in enumerate(values))

    def number(self, what: str, least: float, most: float) -> float:
        """A number in a range. It may be quoted."""
        if isinstance(self.value, (int, float, str)) and not isinstance(self.value, bool):
            with suppress(ValueError, OverflowError):
                if least <= float(self.value) <= most:
                    return float(self.value)
        raise self.expected(what)

    def seconds(self) -> float | None:
        what = "a number of seconds above 0, up to 30 days"
        return self.number(what, 0.001, limits.TIMEOUT_SECONDS) if self.given else None

    def choice(self, kind: type[E]) -> E | None:
        try:
            return kind(self.value) if self.given else None
        except ValueError:
            names = ", ".join(member.value for member in kind)
            raise self.wrong(f"must be one of {names}, not {one_line(self.text(), 40)!r}") from None


def named_file(path: str) -> Setting:
    """The whole of a file that the user named, and that therefore has to exist."""
    text = jsonfile.read_text(path)
    if text is None:
        raise ConfigError(f"{path} does not exist. Check the path.")
    return Setting(path, "", jsonfile.parse(path, text))
