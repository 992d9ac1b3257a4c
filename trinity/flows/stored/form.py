"""How one class is stored."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple


class Form(NamedTuple):
    name: str
    cls: type
    keys: str = ""  # each is `key`, or `key=attribute` where the two differ. An enum has none

    @property
    def attributes(self) -> dict[str, str]:
        return _attributes(self.keys)


@cache
def _attributes(keys: str) -> dict[str, str]:
    return {each.partition("=")[0]: each.rpartition("=")[2] for each in keys.split()}
