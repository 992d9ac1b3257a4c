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
