"""A flow's state as JSON.

The names of these classes and of their fields are a stored format. A new field needs a default.
"""

from __future__ import annotations

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, TypeVar

T = TypeVar("T", bound=type)
_CLASSES: dict[str, type] = {}


def stored(cls: T) -> T:
    """Mark a frozen dataclass or an enum as part of a flow's state."""
    assert cls.__name__ not in _CLASSES
    _CLASSES[cls.__name__] = cls
    return cls


def encode(state: object) -> str:
    return json.dumps(_plain(state))


def decode(text: str) -> Any:
    return _built(json.loads(text))


def _plain(value: object) -> object:
    if isinstance(value, Enum):
        return {"@": type(value).__name__, "value": value.value}
    if is_dataclass(value):
        return {"@": type(value).__name__, **{each.name: _plain(getattr(value, each.name)) for each in fields(value)}}
    return [_plain(each) for each in value] if isinstance(value, (tuple, list)) else value


def _built(value: object) -> object:
    if isinstance(value, dict):
        return _CLASSES[value.pop("@")](**{name: _built(each) for name, each in value.items()})
    return tuple(map(_built, value)) if isinstance(value, list) else value
