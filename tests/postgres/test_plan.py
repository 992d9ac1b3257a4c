"""A plan on a shared bus."""

from flows.test_plans import again, outcomes, plan, step

from repos import git


def test_a_plan_is_seen_from_anywhere_and_goes_on_and_lands_where_it_began(laptop, builder):
    steps = step("a", "put('a.txt', 'a')"), step("b", "sys.exit(1)"), step("c", "put('c.txt', 'c')", ["a", "b"])
    handle = laptop.json(*plan(laptop, *steps), "--verify", "true", code=1)["task_id"]
    seen = builder.json("status", handle)
    assert [each["outcome"] for each in seen["steps"]] == ["accepted", "blocked", "not_started"]
    assert "Continue it there" in builder.refused("continue", handle)
    again(laptop, "put('b.txt', 'b')")
    assert set(outcomes(laptop.json("continue", handle)).values()) == {"accepted"}
    git(laptop.project, "config", "user.name", "a")
    git(laptop.project, "config", "user.email", "a@b")
    assert len(laptop.json("land", handle)["landed"]) == 3
    assert git(laptop.project, "ls-files").split() == ["a.txt", "app.py", "b.txt", "c.txt"]
    assert sorted(laptop.noted("turns")) == ["a", "b", "b again", "c"]


def test_a_conflict_is_mended_later_although_the_plan_has_moved_on(laptop):
    steps = [
        step("a", "put('app.py', 'a\\n')"),
        step("b", "hold('a joined'); put('app.py', 'b\\n')"),
        step("c", "note('a joined'); hold(); put('c.txt', 'c')", ["a"]),
        step("d", "put('d.txt', open('app.py').read())", ["b"]),
    ]
    started = laptop.json(*plan(laptop, *steps), "--verify", "true", "--start")
    handle, b = (each["task_id"] for each in started["steps"])
    assert "conflicts in app.py" in laptop.wait({"id": b}, code=1)["acceptance_reason"]
    laptop.release()
    assert laptop.wait({"id": handle}, code=1)["outcome"] == "blocked"
    again(laptop, "sys.exit(1)")
    assert outcomes(laptop.json("continue", handle, code=1))["b"] == "blocked"
    again(laptop, "put('app.py', 'a and b\\n')")
    done = laptop.json("continue", b)
    assert git(laptop.project, "show", f"{done['branch']}:d.txt", f"{done['branch']}:c.txt") == "a and b\nc"


def test_workers_take_a_plan_with_a_set_up_from_step_to_step(laptop):
    laptop.configure(worktree={"setup": "echo made > made.txt"})
    command = plan(laptop, step("a", "put('a.txt', open('made.txt').read())"), step("b", "put('b.txt', 'b')", ["a"]))
    for agent in ("codex", "claude_code"):
        laptop.serve(agent, *command[-2:])
    handle = laptop.json(*command, "--verify", "true", "--no-run")["task_id"]
    laptop.wait({"id": handle}, code=0)
    assert [each["path"] for each in laptop.json("diff", handle)["changes"]] == ["a.txt", "b.txt"]
