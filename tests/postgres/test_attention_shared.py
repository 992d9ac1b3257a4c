"""`status`, `notify` and zc's worktrees on a shared bus."""

import json

from trinity.git.run import IDENTITY

from repos import READS, commit, git, reviewer
from support import until, write_json


def test_each_machine_lists_and_is_told_of_its_own_work(laptop, builder):
    commit(laptop.project, {"sub/app.py": ""})
    laptop.agent("a", "open('app.py', 'a').write('x = 1\\n'); sys.exit('fail' in sys.argv[-1])")
    laptop.agent("judge", reviewer())
    for each in (laptop, builder):
        each.configure(defaults={})
        command = each.script("tell", "note('told', json.load(sys.stdin)['id'])")
        write_json(each.config, {**json.loads(each.config.read_text()), "notify": str(command)})
    failed = laptop.finish("--worktree", "a", "fail", code=1, cwd=laptop.project / "sub")
    assert [each["id"] for each in laptop.json("status")["needs_you"]] == [failed["id"]]
    assert builder.json("status", cwd=laptop.project)["needs_you"] == []
    turn = laptop.finish("a", "go on", cwd=laptop.project / "sub")
    gate = laptop.json("gate", turn["id"], "--reviewers", "judge")["primary_task"]
    assert [each["next"] for each in laptop.json("status")["needs_you"]] == [f"trinity land {gate['id']}"]
    until(lambda: len(laptop.noted("told")) == 3)
    assert set(laptop.noted("told")) == {failed["id"], turn["id"], gate["id"]} and not builder.noted("told")


def test_a_landed_instance_goes_on_from_its_commit_and_a_refused_one_still_needs_you(laptop):
    commit(laptop.project, {"app.py": "x = 1\n"})
    laptop.agent("writer", f"{READS}\nopen(prompt.split()[0], 'w').write(prompt.split()[1] + '\\n')")
    laptop.env.update(IDENTITY)
    laptop.agent("judge", reviewer())
    laptop.run("zc", "--wait", "--worktree", "writer:a", "app.py one", "writer:b", "app.py two")
    _, second = (laptop.json("gate", key, "--reviewers", "judge")["primary_task"] for key in ("writer:a", "writer:b"))
    laptop.run("land", "writer:a", "writer:b", code=1)
    (entry,) = laptop.json("status")["needs_you"]
    assert entry["next"] == f"trinity land {second['id']} --fix-rounds 1" and "app.py" in entry["why"]
    laptop.finish("writer:a", "app.py three")
    assert "-one\n+three" in laptop.run("diff", "writer:a").stdout
    assert laptop.json("gate", "writer:a", "--reviewers", "judge")["primary_task"]["prompt"] == "app.py three"
    laptop.run("land", "writer:a")
    assert git(laptop.project, "show", "main:app.py") == "three"
    assert laptop.json("worktree", "cleanup", "writer:a")["given_up"] == {}
