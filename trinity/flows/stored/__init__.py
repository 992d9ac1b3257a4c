"""The stored form of a flow's state: JSON, with names that do not change when the classes' do.

An object names its form under "@". The outermost one also has a "version"; one without is version 1. To add a field,
give it a default and list it in its kind's module. Any other change needs a new version, and a function in
`_MIGRATIONS`.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from importlib import import_module
from typing import Any

from trinity.errors import NewerStateError, StateError
from trinity.flows.context import FlowState, Member
from trinity.flows.stored.form import Form
from trinity.model import Access, Budget, Flow, FlowKind, Terms

__all__ = ["VERSION", "Form", "encode", "forms", "state_of"]

Json = dict[str, Any]

_AS_THEY_ARE = {str, int, float, bool, type(None)}  # most of a state, which is stored at every step
_SHARED = (
    Form("Member", Member, "name required fingerprint"),
    Form("Access", Access),
    Form("Budget", Budget, "usd tokens"),
    Form("Terms", Terms, "access timeout warn_after capped cli model effort allow budget budget_id on_quota"),
)


@cache
def forms(kind: FlowKind) -> list[Form]:
    """Each kind imports only its own classes, since every step starts a process, which loads this module."""
    return [*_SHARED, *import_module(f"{__name__}.{kind.value}").FORMS]


def _without_definitions(state: Json) -> Json:
    """Version 1 kept a digest of the files that define the checks. Those files are now run as they were."""
    for gate in state.get("gates", ()):
        gate.pop("definitions", None)
    return state


# The first takes a state from version 1 to version 2, and so on.
_MIGRATIONS: tuple[Callable[[Json], Json], ...] = (_without_definitions,)
VERSION = len(_MIGRATIONS) + 1


def encode(kind: FlowKind, state: FlowState) -> str:
    plain = _plain(state, {form.cls: form for form in forms(kind)})
    return json.dumps({**plain, "version": VERSION})


def state_of(flow: Flow) -> FlowState:
    try:
        plain = json.loads(flow.state)
        version = plain.pop("version", 1)
    except (ValueError, AttributeError, TypeError):
        raise StateError(f"The stored state of {flow.kind.value} {flow.id} is damaged.") from None
    try:
        if version <= VERSION:
            for migrate in _MIGRATIONS[version - 1 :]:
                plain = migrate(plain)
            state: FlowState = _built(plain, {form.name: form for form in forms(flow.kind)})
            return state
    except (KeyError, TypeError, ValueError):
        pass  # it has a form, a key or a value that this build does not know
    raise NewerStateError(f"A newer Trinity began {flow.kind.value} {flow.id}. Use that one.")


def _plain(value: Any, by_class: Mapping[type, Form]) -> Any:
    form = by_class.get(type(value))
    if form is None:
        return [_plain(each, by_class) for each in value] if isinstance(value, tuple) else value
    if isinstance(value, Enum):
        return {"@": form.name, "value": value.value}
    plain = {"@": form.name}
    for key, name in form.attributes.items():
        each = getattr(value, name)
        plain[key] = each if type(each) in _AS_THEY_ARE else _plain(each, by_class)
    return plain


def _built(value: Any, by_name: Mapping[str, Form]) -> Any:
    if not isinstance(value, dict):
        return tuple(_built(each, by_name) for each in value) if isinstance(value, list) else value
    form = by_name[value.pop("@")]
    attributes = form.attributes or {"value": "value"}
    return form.cls(
        **{
            attributes[key]: each if type(each) in _AS_THEY_ARE else _built(each, by_name)
            for key, each in value.items()
        }
    )
