"""The stand-in for `typing.NamedTuple` has to make what the real one does."""

from __future__ import annotations

import importlib
import pickle
import re
import sys
import types
import typing

import pytest

from support import ROOT

USERS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): text
    for path in (ROOT / "trinity").rglob("*.py")
    if "from trinity.hints import" in (text := path.read_text()) and "(NamedTuple)" in text
}


def records(module):
    classes = (each for each in vars(module).values() if isinstance(each, type) and issubclass(each, tuple))
    return {each.__name__: each for each in classes if each.__module__ == module.__name__}


def shown(value):
    """The twin has its own enums and functions, which are equal only in how they read."""
    return re.sub(" at 0x[0-9a-f]+", "", repr(value))


def code_of(member):
    function = getattr(member, "fget", None) or getattr(member, "__func__", member)
    return type(member), getattr(getattr(function, "__code__", None), "co_code", None)


@pytest.mark.parametrize("name", sorted(USERS))
def test_our_records_are_as_typing_makes_them(name, monkeypatch):
    ours, twin = records(importlib.import_module(name)), types.ModuleType(name)
    with monkeypatch.context() as patched:
        patched.setitem(sys.modules, "trinity.hints", typing)
        exec(USERS[name], vars(twin))
    assert ours and ours.keys() == records(twin).keys()
    for real in records(twin).values():
        made = ours[real.__name__]
        for attribute in ("_fields", "_field_defaults", "__doc__", "__bases__", "__slots__"):
            assert shown(getattr(made, attribute)) == shown(getattr(real, attribute))
        for member in vars(real).keys() - {"__orig_bases__", "__annotate_func__", "__annotations_cache__"}:
            assert code_of(vars(made)[member]) == code_of(vars(real)[member]), member
        value = made._make(range(len(made._fields)))
        copy = pickle.loads(pickle.dumps(value))
        assert (type(copy), copy) == (made, value)
