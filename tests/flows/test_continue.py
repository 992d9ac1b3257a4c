"""`continue`, on tasks and gates."""

import os
import signal

import pytest

from repos import FIX, PASS, READS, commit, fence, git, reviewer, write
from support import CLAUDE, above, until

# Each turn runs the next of the steps that the test has given it.
SCRIPTED = """
note('turns', prompt)
exec({steps!r}[len(open(os.path.join(NOTES, 'turns')).readlines()) - 1])
"""
EDIT = "open('app.py', 'a').write('x = 2\\n')"
QUOTA = "sys.exit('429: quota exceeded')"
CHECK = "echo ran >> $HOME/checks"


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n", "other.py": "y = 1\n"})
    return user.project


def cast(user, *steps, judge=None, **others):
    author = READS + SCRIPTED.format(steps=steps)
    return user.agents_file("../agents.json", codex=author, claude_code=judge or reviewer(), **others)


def in_turn(*blocks):
    return reviewer(before=f"say({blocks!r}[len(open(os.path.join(NOTES, 'seen')).readlines()) - 1]); sys.exit()")


def gate(user, *args, code, check=CHECK):
    return user.json("orchestrate", "implement it", "--verify", check, *args, code=code)["primary_task"]["id"]


def checks(user):
    return len((user.home / "checks").read_text().splitlines())


def test_a_task_goes_on_in_its_conversation(user):
    user.script("claude", CLAUDE + "\nif prompt == 'first': sys.exit(1)")
    first = user.finish("claude", "hello")
    assert "nothing is left to run" in user.refused("continue", first["id"])
    second = user.json("continue", "claude", "-and more")
    assert second["session_id"] == first["session_id"] and second["instance"] == "claude"
    third = user.json("continue", first["id"], "again")
    call = user.noted("calls")[-1]
    assert first["session_id"] in call["argv"] and call["prompt"].startswith("again")
    assert "hello" in call["prompt"] and "Later, the user said: -and more" in call["prompt"]
    assert user.sql("SELECT follows FROM tasks WHERE id = ?", third["id"]) == [(second["id"],)]
    assert "no gate" in user.refused("continue", first["id"], "x", "--fix-rounds", "1")
    inside = {"TRINITY_DEPTH": "0", "TRINITY_TASK_ID": "0123456789ab"}
    assert "only the work that it began" in user.refused("continue", first["id"], "x", env=inside)


def test_another_agent_is_told_the_task_the_diff_and_the_cause(user, repo):
    user.agent("one", f"{EDIT}; open('.env', 'w').write('KEY=hunter2'); {QUOTA}")
    user.agent("two", READS + "note('told', prompt)")
    first = user.finish("one", "double x", code=1)
    assert f"Next: trinity continue {first['id']}" in user.run("zc", "wait", "one", code=1).stdout
    assert user.json("continue", first["id"], "--agent", "two")["target_agent"] == "two"
    told = user.first("told")
    assert "double x" in told and "+x = 2" in told and "quota" in told and "hunter2" not in told


def test_a_gate_that_ran_out_of_quota_keeps_its_worktree_and_its_fix_rounds(user, repo):
    agents = cast(
        user, f"{EDIT}; {QUOTA}", "pass", "open('app.py', 'w').write('x = 0\\nx = 2\\n')", judge=in_turn(FIX, PASS)
    )
    task_id = gate(user, "--worktree", "--fix-rounds", "1", *agents, code=1)
    flow = user.json("continue", task_id)
    assert (flow["primary_task"]["id"], flow["outcome"], len(flow["rounds"])) == (task_id, "accepted", 3)
    assert "was stopped" in user.noted("turns")[1] and "Off by one" in user.noted("turns")[2]
    assert "+x = 2" in user.run("diff", task_id).stdout and git(repo, "status", "--short") == ""
    assert "nothing is left to run" in user.refused("continue", task_id)
    (judge,), (author,) = (each["models"] for each in user.json("usage"))
    assert [author[key] for key in ("gates", "accepted_at_once", "accepted_after_fixes", "findings")] == [1, 0, 1, 0]
    assert [judge[key] for key in ("gates", "findings", "findings_fixed", "findings_dismissed")] == [0, 1, 1, 0]


def test_only_the_review_that_failed_is_run_again_and_may_have_a_new_key(user, repo):
    old, new = (f"key-000{n}" for n in (1, 2))
    keyed = str(user.script("keyed", reviewer(before=f"{old!r} in os.environ.values() and sys.exit('HTTP 401')")))
    steady = READS + f"note('steady'); say({PASS!r})"
    agents = cast(user, EDIT, judge={"command": [keyed], "env": {"API_KEY": old}}, steady=steady)
    task_id = gate(user, "--reviewers", "claude_code,steady", *agents, code=3)
    agents[1].write_text(agents[1].read_text().replace(old, new))
    assert user.json("continue", task_id)["outcome"] == "accepted"
    assert [len(user.noted(name)) for name in ("turns", "seen", "steady")] == [1, 2, 1] and checks(user) == 1


def test_a_gate_goes_on_after_every_process_was_killed_in_a_check(user, repo):
    user.script("slow", "note('checking', os.getpid()); hold()")
    task_id = gate(user, "--verify", "exec slow", "--start", *cast(user, EDIT), code=0)
    pid = user.first("checking")
    assert "still at work" in user.refused("continue", task_id)
    for each in (*reversed(above(pid).values()), pid):
        until(lambda each=each: not os.path.exists(f"/proc/{each}") or os.kill(each, signal.SIGKILL) is None)
    user.run("wait", task_id, code=1)
    user.release()
    assert user.json("continue", task_id)["outcome"] == "accepted"
    assert (len(user.noted("turns")), checks(user), len(user.noted("checking"))) == (1, 1, 2)


def test_a_gate_that_stopped_after_its_review_runs_nothing_again(user, repo):
    index = repo / ".git" / "index"
    saved = index.read_bytes()
    agents = cast(user, EDIT, judge=reviewer(before=f"open({str(index)!r}, 'w').write('damaged')"))
    task_id = gate(user, *agents, code=1)
    index.write_bytes(saved)
    user.run("continue", task_id)
    assert (checks(user), len(user.noted("seen"))) == (1, 1)


def test_an_open_finding_is_mended_by_another_agent_and_the_users_later_edits_stay_theirs(user, repo):
    second = READS + "note('told', prompt); open('app.py', 'a').write('x = 3\\n')"
    task_id = gate(user, *cast(user, EDIT, judge=in_turn(FIX, PASS, PASS), second=second), code=1)
    assert "does not review its own work" in user.refused("continue", task_id, "--agent", "claude_code")
    assert "no fix round is allowed" in user.refused("continue", task_id, "--fix-rounds", "0")
    write(repo, {"other.py": "y = 'mine'\n"})
    assert user.json("continue", task_id, "--agent", "second")["outcome"] == "accepted"
    told, shown = user.first("told"), user.noted("seen")[-1]["prompt"]
    assert "implement it" in told and "+x = 2" in told and "Off by one" in told
    assert "+x = 3" in shown and "'mine'" not in shown and "- other.py" in shown
    user.json("continue", task_id, "also log it")
    assert user.noted("told")[-1].startswith("also log it")
    assert "the user said: also log it" in user.noted("seen")[-1]["prompt"]


def test_a_change_that_the_user_has_mended_is_judged_without_a_turn(user, repo):
    task_id = gate(user, *cast(user, EDIT), check="! grep -q 'x = 2' app.py", code=1)
    write(repo, {"app.py": "x = 3\n"})
    assert user.json("continue", task_id)["outcome"] == "accepted" and len(user.noted("turns")) == 1


def test_a_set_up_that_failed_is_run_again_before_the_first_turn(user, repo):
    user.configure(worktree={"setup": "test -e $HOME/ready"})
    task_id = gate(user, "--worktree", *cast(user, EDIT), code=1)
    (user.home / "ready").touch()
    assert user.json("continue", task_id)["outcome"] == "accepted" and user.noted("turns") == ["implement it"]


def test_a_dismissed_finding_lets_the_gate_pass_without_another_review(user, repo):
    task_id = gate(user, *cast(user, EDIT, judge=reviewer(FIX)), code=1)
    (finding,) = user.json("findings")
    user.run("dismiss", finding["id"], "--why", "it is meant so")
    reason = user.json("continue", task_id)["acceptance_reason"]
    assert "dismissed" in reason and (len(user.noted("turns")), len(user.noted("seen")), checks(user)) == (1, 1, 1)


def test_an_agent_that_took_over_at_a_quota_does_the_fix_rounds_and_never_reviews(user, repo):
    second = READS + f"note('second'); {EDIT}"
    agents = cast(user, QUOTA, judge=in_turn(FIX, PASS), second=second)
    refusal = user.refused("orchestrate", "x", "--reviewers", "second", "--on-quota", "second", *agents)
    assert "does not review its own work" in refusal
    flow = user.json("orchestrate", "implement it", "--on-quota", "second", "--fix-rounds", "1", *agents)
    assert "second took the work over when codex ran out of quota" in flow["acceptance_reason"]
    assert (len(user.noted("turns")), len(user.noted("second"))) == (1, 2)


def test_a_lone_cli_may_run_the_checks_and_reviews_in_a_new_conversation(user, repo):
    answers = f"if 'Review task' in prompt: emit(type='result', subtype='success', result={fence(PASS)!r}); sys.exit()"
    user.script("claude", CLAUDE.replace('note("answered", prompt)', f"{answers}\n{EDIT}"))
    flow = user.json("orchestrate", "implement it", "--verify", "grep x app.py")
    author, judge = (" ".join(each["argv"]) for each in user.noted("calls"))
    assert "Bash(grep x app.py" in author and "grep x" not in judge and "--resume" not in judge
    assert "not independent" in flow["acceptance_reason"]


def test_the_turn_for_a_message_uses_up_no_fix_round(user, repo):
    agents = cast(user, EDIT, "open('bad', 'w')", "os.remove('bad')")
    task_id = gate(user, *agents, check="! test -e bad", code=0)
    assert "Unknown agent" in user.refused("continue", task_id, "more", "--on-quota", "nobody")
    assert user.json("continue", task_id, "more", "--fix-rounds", "1")["outcome"] == "accepted"
