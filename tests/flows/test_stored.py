"""The stored form of flows."""

import json
from dataclasses import fields, is_dataclass

import pytest

from trinity.errors import NewerStateError, StateError
from trinity.flows import stored
from trinity.flows.context import Member
from trinity.flows.panel.panel import Panel
from trinity.flows.panel.turns import PanelReviewer
from trinity.model import Flow, FlowKind

PANEL = Panel("/reviews/1", (PanelReviewer(Member("codex"), "t1", answer_read=True),), None)
MEMBER = {"@": "Member", "name": "codex", "required": True, "fingerprint": None}
REVIEWER = {"@": "Seat", "member": MEMBER, "task_id": "t1", "heard": True, "second_id": None}
FIRST_VERSION = {"@": "Sitting", "directory": "/reviews/1", "seats": [REVIEWER], "copies": None}


def read(state):
    return stored.state_of(
        Flow("f", FlowKind.PANEL, "/", "/", state=state if isinstance(state, str) else json.dumps(state))
    )


@pytest.mark.parametrize("kind", FlowKind)
def test_every_field_of_a_state_is_stored(kind):
    for form in filter(lambda form: is_dataclass(form.cls), stored.forms(kind)):
        assert sorted(form.attributes.values()) == sorted(each.name for each in fields(form.cls)), form.name


def test_stored_names_are_not_those_of_the_classes():
    written = json.loads(stored.encode(FlowKind.PANEL, PANEL))
    assert written.items() >= {**FIRST_VERSION, "seats": written["seats"], "version": stored.VERSION}.items()
    assert written["seats"][0].items() >= REVIEWER.items()
    assert read(FIRST_VERSION) == read(stored.encode(FlowKind.PANEL, PANEL)) == PANEL


def test_an_older_version_is_migrated(monkeypatch):
    monkeypatch.setattr(stored, "_MIGRATIONS", (lambda plain: {**plain, "copies": "/moved"},))
    monkeypatch.setattr(stored, "VERSION", 2)
    assert (read(FIRST_VERSION).copies, read({**FIRST_VERSION, "version": 2}).copies) == ("/moved", None)


@pytest.mark.parametrize("newer", [{"version": stored.VERSION + 1}, {"@": "Plan"}, {"budget": 5}])
def test_a_newer_state_is_left_for_its_own_build(newer):
    with pytest.raises(NewerStateError):
        read({**FIRST_VERSION, **newer})


@pytest.mark.parametrize("text", ["", "{", "[]", "7"])
def test_a_damaged_state_is_called_so(text):
    with pytest.raises(StateError, match="is damaged"):
        read(text)
