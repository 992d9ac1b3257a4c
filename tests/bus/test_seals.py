"""What a row's seal covers on a shared bus."""

import pytest

from trinity.bus import rows
from trinity.bus.machine import UNSEALED
from trinity.bus.shared_machine import SharedMachine
from trinity.model import Budget, Task

TASK = Task("id", "user", "a", None, "x", "/")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("TRINITY_HOME", str(tmp_path))
    return SharedMachine()


def test_a_row_without_the_later_terms_has_the_seal_that_it_was_released_with(machine):
    released = machine.seal("task", "id", "a", None, 0, "/", None, None, None, None, "apart")
    assert rows.sealed(TASK, machine).owner.seal.split()[0] == released


@pytest.mark.parametrize("term", [{"model": "m"}, {"on_quota": "b"}, {"budget": Budget(usd=5.0)}, {"budget_id": "b"}])
def test_adding_or_removing_a_term_breaks_the_seal(machine, term):
    def owner(task):
        return rows.to_task(rows.to_row(task), machine).machine

    with_term = rows.sealed(TASK.with_terms(**term), machine)
    assert owner(with_term) == machine.id
    assert owner(with_term._replace(terms=TASK.terms)) == UNSEALED
    assert owner(rows.sealed(TASK, machine).with_terms(**term)) == UNSEALED
