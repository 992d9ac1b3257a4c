"""What the command line can do, over MCP: terms, briefs, and the tools that have an action."""

import fcntl
import os
import re

from mcp_support import Stdio, meta, value

from trinity.mcp import bounds, wire
from trinity.mcp.handlers.show import _page

from repos import FIX, commit, git, reviewer, write
from support import until, write_json


def test_a_dispatch_has_terms_and_can_be_steered_continued_read_and_undone(user):
    commit(user.project)
    code = "said = sys.stdin.read(); note('up'); 'stop' in said or hold(); open('a', 'a').write('x'); print('did it')"
    client = Stdio(user, *user.agents_file("../agents.json", codex=code))
    for terms, cause in (({"budget": "5"}, "5usd"), ({"budget": "5usd"}, "budget"), ({"worktree": True}, "instance")):
        assert (
            cause in client.failure("dispatch", target_agent="codex", task="x", start=True, **terms)["error"]["message"]
        )
    task = client.call("dispatch", target_agent="codex", task="x", instance="a", start=True, access="full", timeout=77)
    assert (task["access"], task["timeout"]) == ("full", 77)
    user.first("up")
    assert client.call("show", action="status")["running"][0]["id"] == task["id"]
    assert client.call("follow_up", action="steer", task_id="codex:a", message="stop")["delivered"]
    result = client.result("status", task_id=task["id"], wait=True, brief=True)
    assert "structuredContent" not in result
    assert value(result) == {**value(result), "outcome": "completed", "answer": "did it", "changed": ["a (added)"]}
    assert "+x" in client.call("show", action="diff", task_id=task["id"][:6])["patch"]
    assert "did it" in client.call("show", action="logs", task_id="codex:a")["output"]
    assert client.call("change", action="undo", task_id="codex:a")["undone"] and not (user.project / "a").exists()
    client.call("change", action="redo", task_id="codex:a")
    later = client.call("follow_up", action="continue", task_id="codex:a", message="stop", timeout=5)
    assert (later["follows"], later["timeout"], (user.project / "a").read_text()) == (task["id"], 5, "xx")


def test_a_change_is_gated_and_passes_once_its_finding_is_dismissed(user):
    commit(user.project)
    write(user.project, {"app.py": "x\n"})
    write_json(user.config, {"verify": [f"true --private-flag {'x' * 900}"]})
    client = Stdio(user, *user.agents_file("../agents.json", codex=reviewer(FIX, "hold()")))
    handle = client.result("orchestrate", _meta=meta(tasks=True), action="gate", task="x " * 3000, brief=True)["taskId"]
    user.release()
    held = until(lambda: client.ask("tasks/get", taskId=handle, _meta=meta(tasks=True))["result"].get("result"))
    assert held["isError"] and "Off by one" in value(held)["findings"][0] and len(wire.encode(held)) < 1000
    assert [each["id"] for each in client.call("show", action="status")["needs_you"]] == [value(held)["id"]]
    (finding,) = client.call("show", action="findings")
    assert client.call("change", action="dismiss", finding=finding["id"], why="meant")["state"] == "dismissed"
    passed = client.call("follow_up", action="continue", task_id=value(held)["id"], brief=True)
    assert passed["outcome"] == "accepted" and "`verify[0]` passed" in passed["why"]
    assert client.call("change", action="reopen", finding=finding["id"])["state"] == "open"
    assert "private-flag" not in "".join(client.lines)


def test_a_named_authors_worktree_is_shown_and_landed_by_a_call_that_can_be_stopped(user):
    commit(user.project)
    git(user.project, "config", "user.name", "a"), git(user.project, "config", "user.email", "a@b")
    client = Stdio(user, *user.agents_file("../agents.json", writer="open('a', 'w').write('x')", codex=reviewer()))
    work = client.call("orchestrate", task="x", agent="writer", reviewers=["codex"], worktree=True, brief=True)
    assert (work["outcome"], work["agent"], work["changed"]) == ("accepted", "writer", ["a (added)"])
    assert [each["task_id"] for each in client.call("show", action="worktrees")] == [work["id"]]
    assert "+x" in client.call("show", action="worktree_diff", task_id=work["id"])["patch"]
    assert "--force" in client.failure("change", action="cleanup", task_id=work["id"])["error"]["message"]
    head, other_land = git(user.project, "rev-parse", "HEAD"), os.open(user.project / ".git/refs", os.O_RDONLY)
    fcntl.flock(other_land, fcntl.LOCK_EX)
    assert client.failure("change", action="land", task_id=work["id"], wait_timeout=0.01)["error"]["code"] == -32003
    cancelled = client.begin("change", _meta={"progressToken": 1}, action="land", task_id=work["id"])
    until(lambda: "Another land" in "".join(client.lines))
    client.write({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": cancelled}})
    assert client.call("tasks") and git(user.project, "rev-parse", "HEAD") == head
    os.close(other_land)
    (landed,) = client.call("change", action="land", task_ids=[work["id"]])["landed"]
    assert landed == {"id": work["id"], "commit": git(user.project, "rev-parse", "HEAD").strip()}
    client.close()
    assert not client.replies(cancelled) and (user.project / "a").exists()


def test_a_dry_run_names_no_command_of_the_project_that_it_is_for(user):
    commit(other := user.home / "other")
    write_json(other / ".claude/trinity.json", {"verify": ["true --private-flag"]})
    step = {"id": "a", "agent": "codex", "task_type": "implementation", "prompt_template": "x", "gate": True}
    write_json(other / "p.json", {"name": "p", "steps": [step]})
    user.run("trust", cwd=other)
    client = Stdio(user, *user.agents_file("../agents.json", codex="", claude_code=""))
    shown = client.call("orchestrate", task="x", cwd=str(other), pipeline="p.json", dry_run=True)
    assert shown["checks"] == ["`verify[0]`"] and client.call("tasks") == []


def test_the_pages_of_a_long_text_each_fit_and_make_the_whole(monkeypatch):
    monkeypatch.setattr(bounds, "PAGE_BYTES", 50)
    text = "a line\n" * 30 + "漢\x01" * 90 + "\nend"
    pieces, pages, offset = [text[n : n + 16] for n in range(0, len(text), 16)], [], 0
    while offset is not None:
        page, offset = _page("text", pieces, offset).values()
        pages.append(page)
    assert "".join(pages) == text and pages[0].endswith("line\n")
    assert max(len(wire.as_text(each).encode()) for each in pages) <= 50


def test_a_model_and_an_effort_reach_the_cli_and_cannot_be_options(user):
    user.script("claude", "note('argv', ' '.join(sys.argv))")
    client = Stdio(user)
    client.result("dispatch", target_agent="claude", task="x", model="opus", effort="low", wait=True)
    assert re.search("--model.opus.*--effort.low", user.first("argv"))
    for name in ("model", "effort"):
        client.failure("dispatch", target_agent="claude", task="x", start=True, **{name: "--settings=x"})
    assert len(client.call("tasks")) == 1
