"""`status` without an id, and `notify`."""

import json
import os
import shlex
import signal

import pytest

from trinity.admin.attention import status
from trinity.app import App
from trinity.git.run import IDENTITY
from trinity.model import Failure, Origin, RunResult, Status, Task, ago, new_id

from repos import FIX, READS, commit, git, reviewer, write
from support import above, alive, on_terminal, until, write_json

EDITS = READS + "open('app.py', 'a').write('y = 1\\n')"


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n", "sub/lib.py": ""})
    return user.project


def waiting(folder=None):
    with App() as context:
        context.project = str(folder or context.project)
        return [each.id for each in status.of_project(context).needs_you]


def failed(cwd, **fields):
    with App() as context:
        task = Task(new_id(), "user", "mock", None, "do it", str(cwd), origin=fields.pop("origin", Origin()))
        context.bus.tasks.add(task)
        context.bus.tasks.finish(task.id, RunResult(Status.FAILED, Failure.QUOTA, "out of quota", **fields))
    return task.id


def gate(user, *options, author=EDITS, judge=None, code=0):
    agents = user.agents_file("../agents.json", codex=author, gemini=EDITS, claude_code=judge or reviewer())
    who = () if "--best-of" in options else ("--agent", "codex")
    flow = user.json("orchestrate", "add y", *who, "--reviewers", "claude_code", *options, *agents, code=code)
    return flow["primary_task"]["id"]


def notify_with(user, code, **settings):
    command = user.script("tell", f"note('told', json.load(sys.stdin))\n{code}")
    write_json(user.config, {**json.loads(user.config.read_text()), "notify": [str(command)], **settings})


@pytest.mark.slow
def test_the_list_is_this_projects_from_any_of_its_folders_and_worktrees(user, repo):
    git(repo, "worktree", "add", "-q", str(user.home / "linked"))
    commit(repo / "sub" / "other")
    commit(user.home / "project2")
    ours = [failed(repo), failed(repo / "sub"), failed(user.home / "linked", resets_at=ago(-3600))]
    failed(repo / "sub" / "other"), failed(user.home / "project2"), failed(repo, origin=Origin(depth=1))
    assert waiting() == waiting(repo / "sub") == waiting(user.home / "linked") == ours[::-1]
    shown = on_terminal(user, "status")
    assert "The quota resets at" in shown and shown.count("$ trinity ") == 3

    retried, continued = (failed(repo, origin=Origin(**{by: of})) for by, of in zip(("retry_of", "follows"), ours))
    user.run("cancel", ours[2])
    assert waiting() == [continued, retried]
    assert user.json("prune", "--older-than", "0s")["given_up"].keys() >= {continued, retried} and waiting() == []


def test_a_long_list_is_cut_and_says_so(user, repo, monkeypatch):
    monkeypatch.setattr("trinity.bus.attention.PAGE", 2)
    monkeypatch.setattr(status, "MOST_ENTRIES", 4)
    ids = [failed(repo) for _ in range(5)]
    with App() as context:
        found = status.of_project(context)
    assert found.more and [each.id for each in found.needs_you] == ids[:0:-1]


def test_running_work_is_listed_and_a_stopped_turn_goes_with_the_next(user, repo):
    user.agent("slow", "note('began'); hold(); sys.exit(1)")
    task = user.dispatch("slow", "work")
    found = user.json("status")
    assert [each["next"] for each in found["running"]] == [f"trinity wait {task['id']}"] and not found["needs_you"]
    user.release()
    user.wait(task)
    assert [each["next"] for each in user.json("status")["needs_you"]] == [f"trinity continue {task['id']}"]
    user.agent("slow", "print('Which database should I use?')")
    asking = user.finish("slow", "work")
    (entry,) = user.json("status")["needs_you"]
    assert entry["id"] == asking["id"] and "Which database" in entry["why"]
    user.run("zc", "clear", "slow")
    assert waiting() == []


def test_accepted_work_in_the_checkout_waits_until_git_has_it(user, repo):
    accepted = gate(user)
    assert waiting() == [accepted]
    git(repo, "stash")
    assert waiting() == []
    git(repo, "stash", "pop")
    assert waiting() == [accepted]
    commit(repo)
    write(repo, {"app.py": "edited again\n"})
    assert waiting() == []


def test_a_best_of_is_one_entry_that_goes_when_its_change_is_committed_by_hand(user, repo):
    winner = gate(user, "--best-of", "codex,gemini")
    commit(repo, {"other.py": ""})
    assert waiting() == [winner]
    commit(repo, {"app.py": "x = 1\ny = 1\n"})
    assert waiting() == []


def test_a_stopped_gate_is_told_at_each_end_and_its_command_works(user, repo):
    user.configure(defaults={})
    notify_with(user, "sys.exit(1)")
    stopped = gate(user, "--worktree", judge=reviewer(before="os.path.exists(NOTES + '/go') or sys.exit(1)"), code=3)
    (entry,) = user.json("status")["needs_you"]
    told = user.first("told")
    assert told["needs_you"] and told["exit_code"] == 3 and told["id"] == entry["id"] == stopped
    user.release()
    assert entry["next"] == f"trinity continue {stopped}"
    user.run(*shlex.split(entry["next"])[1:])
    assert waiting() == [stopped]
    user.run("worktree", "cleanup", stopped, "--force")
    assert waiting() == []
    until(lambda: (user.state / "notify.log").read_text().count("it exited with 1") == 2)
    assert [each["outcome"] for each in user.noted("told")] == ["blocked", "accepted"]


def test_a_plan_is_one_entry_and_outlasts_its_worktrees_until_its_branch_is_merged(user, repo):
    agents = user.agents_file("../agents.json", codex=EDITS, claude_code=reviewer())
    step = {"id": "a", "agent": "codex", "task_type": "implementation", "prompt_template": "{task}", "gate": True}
    file = write_json(user.home / "plan.json", {"name": "p", "steps": [step]})
    plan = user.json("orchestrate", "add y", "--pipeline", file, "--reviewers", "claude_code", *agents)
    user.run("worktree", "cleanup", plan["task_id"], "--force")
    assert user.json("prune", "--older-than", "0s")["kept_plans"] == waiting() == [plan["task_id"]]
    git(repo, "merge", plan["branch"])
    assert waiting() == []
    git(repo, "reset", "--hard", "HEAD^")
    user.run("cancel", plan["task_id"])
    for options in (["--dry-run"], []):
        assert user.json("prune", "--older-than", "0s", *options)["kept_branches"] == {plan["branch"]: str(repo)}
    assert git(repo, "branch", "--list", plan["branch"]) and user.json("tasks") == []


def test_held_work_is_listed_until_it_is_accepted_and_then_until_it_lands(user, repo):
    user.env.update(IDENTITY)
    write(repo, {"sub/lib.py": "mine\n"})
    held = gate(user, author=f"{EDITS}; open('sub/lib.py', 'w')", code=3)
    for verb in ("accept", "land"):
        (entry,) = user.json("status")["needs_you"]
        assert entry["next"].startswith(f"trinity {verb} {held}")
        user.run(*shlex.split(entry["next"])[1:])
    assert waiting() == []


def test_an_inconclusive_panel_is_one_entry_until_its_change_is_committed(user, repo):
    user.declare("a", "false")
    user.declare("b", "false b")
    write(repo, {"app.py": "x = 2\n"})
    user.run("review", "--providers", "a,b", code=3)
    assert len(waiting()) == 1
    commit(repo)
    assert waiting() == []


def test_a_rejected_change_goes_when_it_is_undone(user, repo):
    rejected = gate(user, judge=reviewer(FIX), code=1)
    assert waiting() == [rejected]
    user.run("undo", rejected)
    assert waiting() == []
    user.run("undo", rejected, "--redo")
    assert waiting() == [rejected]


def test_a_crash_is_told_once_and_a_hung_command_is_ended_with_all_that_it_started(user):
    user.agent("slow", "note('pid', os.getpid()); hold()")
    hangs = "note('left', [os.getpid(), subprocess.Popen(['sleep', '99'], start_new_session=True).pid]); hold('never')"
    notify_with(user, hangs, notify_timeout=1.5)
    write_json(user.project_config, {"notify": "echo > chosen-by-the-project"})
    task = user.dispatch("slow", "work")
    supervisor = above(user.first("pid"))["supervisor"]
    os.kill(supervisor, signal.SIGKILL)
    until(lambda: not alive(supervisor))
    for reader in [user.start("tasks", fork=True) for _ in range(3)]:
        assert reader.wait() == 0
    left = user.first("left")
    until(lambda: "deadline" in (user.state / "notify.log").read_text())
    assert not any(map(alive, left)) and not list(user.home.rglob("chosen-by-the-project"))
    assert [(each["id"], each["outcome"]) for each in user.noted("told")] == [(task["id"], "failed")]


def test_a_shell_command_gets_the_message_as_text_and_a_wrong_setting_is_refused(user):
    command = 'until [ -e notes/go ]; do sleep 0.02; done; printf %s "$TRINITY_MESSAGE" > new && mv new said'
    write_json(user.config, {"notify": command, "notify_timeout": 600})
    task = user.finish("mock", "$(echo hi) `x`")
    user.release()  # so the wait has ended before the command
    until((user.home / "said").exists)
    assert (user.home / "said").read_text() == f"completed: $(echo hi) `x` (mock, {task['id']})"
    write_json(user.config, {"notify": True})
    assert "notify must be a command" in user.refused("zc", "mock", "x")


def test_an_accepted_staged_change_waits_until_it_is_committed(user, repo):
    write(repo, {"app.py": "x = 2\n"})
    git(repo, "add", "app.py")
    agents = user.agents_file("../agents.json", claude_code=reviewer())
    task_id = user.json("gate", "--staged", "--reviewers", "claude_code", *agents)["primary_task"]["id"]
    assert waiting() == [task_id]
    git(repo, "commit", "-qm", "by hand")
    write(repo, {"app.py": "x = 3\n"})
    assert waiting() == []
