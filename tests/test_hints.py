"""The stand-in for `typing.NamedTuple` has to make what the real one does."""

from __future__ import annotations

import pickle
import typing

from trinity import hints, model


def record(base):
    class Point(base):
        """A place."""

        x: int
        index: int | None = 2

        @property
        def both(self):
            return self.x + self.index

        def __repr__(self):
            return "mine"

    return Point


def test_a_named_tuple_is_as_typing_makes_it():
    ours, real = record(hints.NamedTuple), record(typing.NamedTuple)
    for name in ("_fields", "_field_defaults", "__doc__", "__module__", "__name__", "__bases__", "__slots__"):
        assert getattr(ours, name) == getattr(real, name)
    assert (ours(1), ours(1)._replace(index=5).both, repr(ours(1))) == (real(1), 6, "mine")
    task = model.Task("id", "user", "a", None, "x", "/")
    assert pickle.loads(pickle.dumps(task)).terms.allow == ()
