"""`land` on a shared bus."""

import re

from flows.landings import CHECK, LINES, accepted, prepare, subjects

from repos import PASS, READS, commit, git, write
from support import until, write_json


def test_changes_land_in_order_and_one_that_fails_or_conflicts_is_mended_in_its_conversation(laptop, builder):
    user, repo = laptop, prepare(laptop)
    first = accepted(user, "Add one", "echo 1 > one; sed -i.bak 's/line 3/first/' a.txt; mv a.txt.bak ../x")
    failing = accepted(user, "Add other", "echo 2 > other")
    conflicting = accepted(user, "Edit a", "sed 's/line 3/third/' a.txt > new; mv new a.txt")
    checks = len(user.noted("checks"))
    done = user.json("land", first, failing, conflicting, code=1)
    assert done["landed"] == [{"id": first, "commit": git(repo, "rev-parse", "HEAD")}]
    assert [each["id"] for each in done["refused"]] == [failing, conflicting]
    assert "failed" in done["refused"][0]["reason"] and "conflicts in a.txt" in done["refused"][1]["reason"]
    assert all(first not in folder and folder != str(repo) for folder in user.noted("checks")[checks:])
    assert git(repo, "log", "-1", "--format=%an %cn%n%B").splitlines() == [
        *("The User The User", "Add one", ""),
        *("Trinity-Agent: claude", "Trinity-Reviewer: judge", f"Trinity-Task: {first}"),
    ]
    waiting = {each["id"]: each["next"] for each in user.json("status")["needs_you"]}
    assert set(waiting) == {failing, conflicting} and "--fix-rounds" in waiting[conflicting]
    prepare(builder)
    assert "Land it there" in builder.json("land", first, code=1)["refused"][0]["reason"]

    # The first fix round leaves git's markers, which no check notices.
    mend = "$ test -e once && { grep -v '^[<=>]' a.txt > new; mv new a.txt; mv once ../once; } || echo > once"
    (user.notes / "mend").write_text(mend)
    done = user.json("land", first, conflicting, "--fix-rounds", "2")
    assert done["landed"][0]["already"] and subjects(repo) == ["Edit a", "Add one", "work"]
    *_, turn, second = user.noted("turns")
    assert turn["session"] == second["session"] == user.json("status", conflicting)["session_id"]
    assert "conflicts in a.txt" in second["prompt"] and turn["cwd"] in turn["prompt"]
    assert len(user.noted("seen")) == 4 and "+third" in user.noted("seen")[-1]["prompt"]
    assert (repo / "a.txt").read_text() == LINES.replace("line 3", "first\nthird")
    assert not git(repo, "status", "--porcelain") and len(git(repo, "worktree", "list").splitlines()) == 4
    assert user.json("worktree", "cleanup", first)["removed"]


def test_a_plan_lands_step_by_step_and_is_checked_again_only_on_a_new_tip(laptop):
    repo = prepare(laptop)
    orders = {"one": ((), "echo > one"), "edit": ((), "echo step >> a.txt"), "last": (("edit",), "echo > last")}
    steps = [
        {"id": name, "agent": "claude", "task_type": "implementation", "gate": True, "needs": needs}
        | {"prompt_template": f"Do {name}\n$ {order}"}
        for name, (needs, order) in orders.items()
    ]
    file = write_json(laptop.home / "plan.json", {"name": "p", "steps": steps})
    handle = laptop.json("orchestrate", "x", "--pipeline", file, "--verify", CHECK, "--reviewers", "judge")["task_id"]
    git(repo, "branch", "still")
    checks = len(laptop.noted("checks"))
    assert len(laptop.json("land", handle, "--branch", "still")["landed"]) == 3
    assert len(laptop.noted("checks")) == checks and len(subjects(repo, "still")) == 4
    commit(repo, {"a.txt": f"{LINES}mine\n"})
    conflicting, dependent = laptop.json("land", handle, code=1)["refused"]
    assert (
        "conflicts in a.txt" in conflicting["reason"] and f"builds on task {conflicting['id']}" in dependent["reason"]
    )
    assert subjects(repo) == ["Do one", "work", "work"]


def test_a_gate_that_is_continued_after_landing_lands_only_what_is_new(laptop):
    repo = prepare(laptop)
    task = accepted(laptop, "Extend a", "echo first >> a.txt", worktree=False)
    laptop.json("land", task)
    write(repo, {"b.txt": "mine\n"})
    (laptop.notes / "mend").write_text("$ echo second >> a.txt")
    laptop.json("continue", task, "Extend it again")
    for _ in range(2):
        laptop.json("land", task)
    assert subjects(repo) == ["Extend it again", "Extend a", "work"]
    assert git(repo, "status", "--porcelain") == "M b.txt" and (repo / "a.txt").read_text() == f"{LINES}first\nsecond\n"


def test_a_mending_outlives_its_land_and_is_not_paid_for_twice(laptop):
    repo = prepare(laptop)
    laptop.configure(worktree={"setup": "echo made > by-setup"})
    task = accepted(laptop, "Add other", "echo > other")
    laptop.json("worktree", "apply", task)
    write(repo, {"one": ""})
    git(repo, "add", "one")
    git(repo, "commit", "-qm", "Add one")
    (laptop.notes / "mend").write_text("$ false")
    reason = laptop.json("land", task, "--fix-rounds", "1", code=1)["refused"][0]["reason"]
    (laptop.notes / "mend").write_text("$ mv other mended")
    laptop.json("continue", re.search(r"trinity continue (\w+)", reason)[1])
    turns = len(laptop.noted("turns"))
    laptop.json("land", task)
    assert git(repo, "show", "--format=", "--name-only") == "mended" and len(laptop.noted("turns")) == turns
    assert not (repo / "other").exists(), "the file that was applied makes way for the mended one"

    git(repo, "clean", "-fq")
    task = accepted(laptop, "Edit a", "echo theirs >> a.txt")
    commit(repo, {"a.txt": f"{LINES}mine\n"})
    (laptop.notes / "mend").write_text('$ until test -e "$HOME/notes/go"; do sleep 0.05; done; echo both > a.txt')
    killed = laptop.start("land", task, "--fix-rounds", "1")
    until(lambda: len(laptop.noted("turns")) == turns + 2)
    killed.kill()
    laptop.release()
    laptop.json("land", task, "--fix-rounds", "1")
    assert (repo / "a.txt").read_text() == "both\n" and len(laptop.noted("turns")) == turns + 2


def test_what_a_review_has_cleared_stays_cleared_and_what_it_never_saw_stays_out(laptop):
    test = "import unittest, app\nclass T(unittest.TestCase):\n    def test_x(self): self.assertEqual(app.x, 1)\n"
    repo = prepare(laptop, {"app.py": "x = 1\n", "test_app.py": test})
    clears = "names = json.loads(prompt.partition('## Old tests')[2].split('```')[1])"
    laptop.agent("judge", f"{READS}\n{clears}\nsay({{**{PASS!r}, 'cleared': names}})")
    orders = "for f in app.py test_app.py; do sed s/1/2/ $f > new; mv new $f; done; echo KEY=1 > .env"
    task = accepted(laptop, "Make x 2", orders, check="python3 -B -m unittest")
    commit(repo, {"b.txt": "moved on\n"})
    assert laptop.json("land", task)["landed"][0]["left_out"] == [".env"]
    assert git(repo, "show", "--format=", "--name-only").split() == ["app.py", "test_app.py"]
    assert "uncommitted work" in laptop.refused("worktree", "cleanup", task)
