"""A panel's further turns: going on after a stop, corrections, rulings and second opinions."""

import pytest

from repos import commit, reviewer, write


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n"})
    write(user.project, {"app.py": "x = 2\n"})
    return user.project


def test_continue_runs_only_what_gave_no_answer_on_the_same_frozen_change(user, repo):
    user.configure(review={"max_diff_bytes": 1000}, defaults={"max_parallel": 2})
    write(repo, {f"{name}/a.py": f"{name} = 1\n" * 70 for name in ("one", "two", "three")})
    part = "part = prompt.partition('The change, part ')[2][0]\n"
    user.agent("good", reviewer(before=part + "note('good', part)"))
    fails = f"if part == '2' and not os.path.exists({str(user.home / 'mended')!r}): sys.exit('usage limit reached')"
    user.agent("spent", reviewer(before=f"{part}note('spent', [part, open('app.py').read()])\n{fails}"))
    done = user.run("review", "--json", "--providers", "good,spent", code=3)
    assert "3 parts" in done.stdout and "quota" in done.stdout
    (user.home / "mended").touch()
    write(repo, {"app.py": "x = 99\n"})
    task = user.json("tasks")[-1]["id"]
    assert "keeps its reviewers" in user.refused("continue", task, "--agent", "good")
    user.run("continue", task, "mind the totals")
    assert sorted(user.noted("good")) == ["1", "2", "3"] and user.noted("spent")[3:] == [["2", "x = 2\n"]]
    assert "mind the totals" in user.noted("seen")[-1]["prompt"]
    (folder,) = repo.glob(".trinity/reviews/*")
    assert user.json("synthesize", folder)["verdict"] == "ALL_PASS" and not list(user.state.glob("flows/*"))
    assert "has answered" in user.refused("continue", task)
