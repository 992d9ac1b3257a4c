"""Stand-ins for names from `typing`, for the modules that `tasks` and `mcp serve` load. mypy sees the real ones.

`typing`, and its check of each field's annotation, would take a tenth of those calls.
"""

from __future__ import annotations

from collections import namedtuple

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple", "Protocol", "TypeVar"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NamedTuple, Protocol, TypeVar
else:
    Any = Protocol = object
    TypeVar = str

    class _FromFields(type):
        def __new__(cls, name, bases, body):
            fields = body["__annotations__"]
            made = namedtuple(name, fields, defaults=[body[each] for each in fields if each in body])
            for key in body.keys() - fields:
                setattr(made, key, body[key])
            return made

    NamedTuple = type.__new__(_FromFields, "NamedTuple", (), {})
