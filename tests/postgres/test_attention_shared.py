"""`status`, `notify` and zc's worktrees on a shared bus."""

import json

from repos import commit, reviewer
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
