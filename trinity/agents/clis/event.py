"""Reading a CLI's JSON without trusting its shape."""

from __future__ import annotations

import json

from trinity.text import one_line


class Event:
    """A JSON value. A key that is absent, or holds the wrong type, reads as empty."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __getitem__(self, key: str) -> Event:
        return Event(self.value.get(key) if isinstance(self.value, dict) else None)

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def amount(self) -> float | None:
        value = self.value
        if isinstance(value, bool) or not isinstance(value, (int, float)):
            return None
        return value if 0 <= value < 1e18 else None

    @property
    def count(self) -> int | None:
        return None if self.amount is None else int(self.amount)

    @property
    def children(self) -> list[Event]:
        """The items of a list, or the values of an object."""
        values = list(self.value.values()) if isinstance(self.value, dict) else self.value
        return [Event(value) for value in values] if isinstance(values, list) else []

    @property
    def subject(self) -> str:
        """What a tool's input is about, in a few words."""
        for key in ("command", "file_path", "filePath", "path", "pattern", "url"):
            if self[key].text:
                return one_line(self[key].text, 100)
        return one_line(json.dumps(self.value, ensure_ascii=False), 100) if self.value else ""


def total(*counts: int | None) -> int | None:
    """The sum of the counts that are known, if any is."""
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
