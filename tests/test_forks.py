"""The suite's forks behave as the processes that they stand in for."""

import pytest

from trinity.runner import processes

from support import above

HOLDS = 'note("pid", os.getpid()); hold()'


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.zipapp)])
def test_a_guard_and_a_supervisor_show_their_own_environment(user, request, real):
    assert (user.forks is None) == (real or request.config.getoption("--zipapp"))
    user.agent("holder", HOLDS)
    task = user.dispatch("holder", "x", env={"EXTRA": "given"})
    guard, supervisor = map(processes.find, above(user.first("pid")).values())
    names = ("TRINITY_SUPERVISES", "TRINITY_TASK_ID", "EXTRA")
    assert [supervisor.variable(name) for name in names] == [task["id"], None, "given"]
    assert [guard.variable(name) for name in names] == [None, task["id"], "given"]


def test_a_fork_answers_as_the_zipapp_does(user):
    real = user.start("status", "没有")
    output = real.communicate()
    forked = user.run("status", "没有", code=2)
    assert (forked.returncode, forked.stdout, forked.stderr) == (real.returncode, *output)
