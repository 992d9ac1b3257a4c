"""The Python API."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import trinity

from support import ROOT


def test_a_task_from_submission_to_its_message(user):
    bus = trinity.TrinityBus(user.project / "my.db")
    first, second = (bus.submit_task("me", "mock", text) for text in ("one", "two" * 500))
    with pytest.raises(TimeoutError):
        bus.await_task(first["id"], timeout=0)
    assert trinity.run_once("mock", bus, task_id=second["id"])["id"] == second["id"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bus.await_task, first["id"])
        assert pool.submit(trinity.run_once, "mock", bus).result() == waiting.result() == bus.get_task(first["id"])
    assert trinity.run_once("mock", bus) is None
    assert bus.list_tasks("me", 1) == [bus.latest_source_task("me")] and bus.list_tasks()[0]["prompt"] == "two" * 500
    bus.send_message("other", "me", "hello")
    assert [each["task_id"] for each in bus.inbox("me", mark_read=True)] == [None, first["id"], second["id"]]
    assert bus.inbox("me") == [] and trinity.run_doctor(bus.db_path)["status"] == "healthy"


def test_refusals_are_ordinary_exceptions(user):
    bus = trinity.TrinityBus(allowed_roots=str(user.project))
    for changes in ({"target_agent": "me"}, {"depth": 3}, {"cwd": user.home}, {"prompt": ""}):
        with pytest.raises(ValueError):
            bus.submit_task(**{"source_agent": "me", "target_agent": "mock", "prompt": "x", **changes})
    with pytest.raises(KeyError):
        bus.get_task("nope")
    assert bus.list_tasks() == []


def test_importing_the_package_loads_nothing_else():
    code = "import sys, trinity; print([name for name in sys.modules if name.startswith('trinity.')])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[]\n"


def test_the_documented_example_runs(user, capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)[1], {})
    assert "[mock:mock] completed task" in capsys.readouterr().out
