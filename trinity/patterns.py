"""Regular expressions that a module defines, and that most of the processes which load it never use."""

from __future__ import annotations

import re

from trinity.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import AnyStr


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)  # so that later calls cost what those of a compiled pattern do
        return found


def lazy(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, but it compiles at the first use. Call its methods: the functions of `re` do not take it."""
    return _LazyPattern(pattern, flags)  # type: ignore[return-value]
