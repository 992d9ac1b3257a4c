"""Stand-ins for names from `typing`, for the modules that frequent commands and supervisors load.

mypy sees the real ones. `typing`, and its check of each field's annotation, would take a tenth of those calls.
"""

from __future__ import annotations

from collections import namedtuple

__all__ = ["IO", "TYPE_CHECKING", "Any", "NamedTuple", "NoReturn", "Protocol", "TypeVar", "Union"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any, NamedTuple, NoReturn, Protocol, TypeVar, Union
else:
    IO = Any = NoReturn = Protocol = object
    Union = tuple  # takes a subscript

    def TypeVar(name, bound=None):
        return object

    class _FromFields(type):
        def __new__(cls, name, bases, body):
            fields = body["__annotations__"]
            made = namedtuple(name, fields, defaults=[body[each] for each in fields if each in body])
            for key, value in body.items():
                if key not in fields:
                    setattr(made, key, value)
            return made

    NamedTuple = type.__new__(_FromFields, "NamedTuple", (), {})
