"""From a plan of eight steps to commits, with real codex and claude, after all that can go wrong on the way."""

import json
import os
import shlex
import signal
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from rig import call, put, shell, wait_until
from test_flows import PASS, answer, commit, tool

CHECK = "python3 -B -m unittest discover -s shop"
FILES = {
    "shop/prices.py": '"""Prices."""\n',
    "shop/stock.py": "def count():\n    return 3\n",
    "shop/test_stock.py": "import unittest\nimport stock\n\n\nclass StockTest(unittest.TestCase):\n"
    "    def test_it_is_there(self):\n        self.assertTrue(stock)\n",
}
# Each step's agent, and what it needs. net and gross conflict. rename and report pass only apart.
STEPS = {
    "base": ("claude", []),
    "net": ("codex", ["base"]),
    "gross": ("codex", ["base"]),
    "rename": ("codex", []),
    "report": ("claude", []),
    "quota": ("codex", []),
    "slow": ("claude", ["base"]),
    "last": ("codex", ["net", "gross", "rename", "report", "quota", "slow"]),
}
REPORT = "import unittest\nimport stock\n\n\nclass ReportTest(unittest.TestCase):\n    def test_report(self):\n"
LIMIT = {"fail": 429, "error": {"type": "usage_limit_reached"}}


def codex_runs(command):
    return [tool(shell("codex", command))]


def claude_writes(path, text, reads=False):
    write = tool(call("Write", {"file_path": path, "content": text}))
    return [tool(call("Read", {"file_path": path})), write] if reads else [write]


def rules(in_trouble):
    """While it is `in_trouble`, one step has no quota, and one step and one mend get no answer."""
    stuck = {"delay": 600} if in_trouble else {}
    mended = f"{REPORT}        self.assertEqual(stock.amount(), 3)\n"
    work = {
        "base": {"tools": claude_writes("shop/base.py", "RATE = 2\n")},
        "net": {"tools": codex_runs("echo 'def net(x): return x / 2' >> shop/prices.py")},
        "gross": {"tools": codex_runs("echo 'def gross(x): return x * 2' >> shop/prices.py")},
        "rename": {"tools": codex_runs("sed -i s/count/amount/ shop/stock.py")},
        "report": {"tools": claude_writes("shop/test_report.py", mended.replace("amount", "count"))},
        "quota": LIMIT if in_trouble else {"tools": codex_runs("echo 'LIMIT = 1' > shop/quota.py")},
        "slow": {"tools": claude_writes("shop/slow.py", "from base import RATE\n"), **stuck},
        "last": {"tools": codex_runs("cat shop/prices.py shop/quota.py shop/slow.py > shop/everything.py")},
    }
    renamed = "has no attribute 'count'"
    return [
        {"when": "independent reviewers", "reply": answer(PASS)},
        {"when": "it conflicts in", "tools": codex_runs("sed -i '/^[<=>]\\{7\\}/d' shop/prices.py"), **stuck},
        {"when": renamed, "history": "Step report.", "tools": claude_writes("shop/test_report.py", mended, reads=True)},
        {"when": renamed, "tools": codex_runs("sed -i s/count/amount/ shop/test_report.py")},
        *({"when": f"Step {name}.", **rule} for name, rule in work.items()),
    ]


def git(rig, *args):
    return subprocess.check_output(["git", *args], cwd=rig.project, text=True).strip()


def rows(rig, query):
    """Straight from the bus, since any command would also recover it."""
    with closing(sqlite3.connect(rig.home / ".trinity-lite/bus.db", timeout=30)) as bus:
        return bus.execute(query).fetchall()


def kill_everything(rig):
    """As a power cut does: every process with this test's own home is frozen first, so that none can tidy up."""
    mark, frozen = f"HOME={rig.home}".encode(), set()

    def ours():
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if mark in (folder / "environ").read_bytes().split(b"\0"):
                    yield int(folder.name)

    def send(pids, number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    while found := set(ours()) - frozen:
        send(found, signal.SIGSTOP)
        frozen |= found
    send(frozen, signal.SIGKILL)
    wait_until(lambda: not any(ours()))
    return frozen


def from_plan_to_commits(rig, *checks):
    steps = [
        {"id": name, "agent": agent, "task_type": "implementation", "prompt_template": f"Step {name}.", "needs": needs}
        for name, (agent, needs) in STEPS.items()
    ]
    plan = put(rig.folder / "plan.json", {"name": "shop", "steps": [{**each, "gate": True} for each in steps]})
    git(rig, "config", "user.name", "a")
    git(rig, "config", "user.email", "a@b")
    commit(rig, **FILES)
    base = git(rig, "rev-parse", "HEAD")
    rig.model.script(*rules(in_trouble=True))
    verify = [word for check in checks for word in ("--verify", check)]
    handle = rig.json("orchestrate", "x", "--pipeline", plan, *verify, "--fix-rounds", "1", "--start")["task_id"]
    try:
        wait_until(lambda: rig.model.requests("Step slow."))
        wait_until(lambda: rig.model.requests("it conflicts in"))
        wait_until(lambda: rows(rig, "SELECT count(*) FROM tasks WHERE status IN ('queued', 'running')") == [(2,)])
    finally:
        killed = kill_everything(rig)
    assert len(killed) >= 6  # a supervisor, a guard and an agent for each

    stopped = rig.json("status", handle)
    before = {each["id"]: each for each in stopped["steps"]}
    assert stopped["outcome"] == "blocked" and git(rig, "rev-parse", "HEAD") == base
    assert "quota" in before["quota"]["detail"] and "lost" in before["slow"]["detail"]
    assert (before["base"]["outcome"], before["last"]["outcome"]) == ("accepted", "not_started")
    assert sorted(before[name]["outcome"] for name in ("net", "gross")) == ["accepted", "blocked"]
    ((entry_id, command),) = [(each["id"], each["next"]) for each in rig.json("status")["needs_you"]]
    assert (entry_id, shlex.split(command)) == (handle, ["trinity", "continue", handle])

    rig.model.script(*rules(in_trouble=False))
    done = rig.json("continue", handle)
    assert done["outcome"] == "accepted", json.dumps(done, indent=1)
    landed = rig.json("land", handle)
    assert (len(landed["landed"]), landed["refused"]) == (8, [])
    assert git(rig, "rev-parse", "HEAD^{tree}") == git(rig, "rev-parse", f"{done['branch']}^{{tree}}")
    assert git(rig, "rev-list", "--count", f"{base}..") == "8" and not git(rig, "status", "--porcelain")
    for check in checks:
        subprocess.run(check, shell=True, cwd=rig.project, check=True)
    everything = (rig.project / "shop/everything.py").read_text()
    assert all(each in everything for each in ("def net", "def gross", "LIMIT", "RATE")) and "<<<" not in everything
    assert rig.json("status")["needs_you"] == []

    # Eight steps and two mends, each done once and reviewed once. Only the three turns that were cut off ran again.
    ran = Counter(rows(rig, "SELECT task_type, status FROM tasks WHERE target_agent NOT IN ('check', 'trinity')"))
    assert ran == {
        ("implementation", "completed"): 10,
        ("code_review", "completed"): 10,
        ("implementation", "failed"): 3,
    }
    return handle


def test_eight_steps_land_after_a_quota_a_conflict_a_clash_and_a_kill(rig):
    from_plan_to_commits(rig, CHECK)
