"""`--brief`: what it keeps, and that the rest stays under 1 KB."""

import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from trinity.flows import brief
from trinity.flows.brief import Brief

from repos import FIX, commit, reviewer, write
from support import write_json

TEXT = st.builds(str.__mul__, st.text('a /"\\\né漢\x1b', max_size=30), st.integers(0, 200))
TEXTS = st.builds(lambda each, times: tuple(each * times), st.lists(TEXT, max_size=3), st.integers(0, 50))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(TEXT, TEXTS, TEXT, TEXTS, st.integers(1, 5))
def test_all_but_answers_and_findings_fits_in_a_kilobyte(why, notes, printed, changed, count):
    one = Brief("a" * 12, "codex", "blocked", why, notes, printed, changed, "trinity continue aaaaaaaaaaaa")
    short = brief.shortened([one._replace(answer="x" * 5000, findings=("y" * 5000,))] * count)
    assert {(each.next, len(each.answer), len(each.findings[0])) for each in short} == {(one.next, 5000, 5000)}
    assert all(bool(each.notes) == bool(notes) for each in short)
    rest = [each._replace(answer="", findings=()) for each in short]
    for shown in (json.dumps(brief.as_json(rest), ensure_ascii=False), "\n\n".join(map(Brief.as_text, rest))):
        assert len(shown.encode()) < 1000


def test_a_task_is_told_alike_by_every_command(user):
    commit(user.project)
    user.agent("busy", "[open(f'file-{n:03}.txt', 'w') for n in range(300)]; print('word ' * 999 + 'end')")
    shown = user.run("zc", "--wait", "--brief", "busy", "x").stdout
    head, _, answer = shown.partition("Answer:\n")
    assert answer == "word " * 999 + "end\n" and len(head) < 1000
    assert head.startswith("completed: ") and "Changed: file-000.txt (added), " in head and head.endswith(" more\n")
    task_id = head.split()[1]
    for command in (["zc", "result", "busy"], ["wait", task_id], ["status", task_id], ["latest", "user"]):
        assert user.run(*command, "--brief").stdout == shown
    assert user.json("status", task_id, "--brief")["answer"] == answer.strip()


def test_a_gate_gives_its_findings_its_last_answer_and_all_rounds_files(user):
    commit(user.project)
    author = "n = len(os.listdir()) - start; open(f'{n}.txt', 'w').write('x'); print('turn', n)"
    author = f"start = {len(list(user.project.iterdir()))}; {author}"
    agents = user.agents_file("../agents.json", codex=author, claude_code=reviewer(FIX))
    check = "seq 3000; false"
    found = user.json("orchestrate", "x " * 2000, "--verify", "true", "--brief", *agents, code=1)
    assert (found["outcome"], found["answer"], found["changed"]) == ("review_attention", "turn 0", ["0.txt (added)"])
    assert "Off by one" in found["findings"][0] and found["next"] == f"trinity continue {found['id']}"
    shown = user.run("continue", found["id"], "--brief", *agents, code=1).stdout
    assert "Changed: 0.txt (added), 1.txt (added)\n" in shown and shown.endswith("Answer:\nturn 1\n")
    assert f"Next: {found['next']}" in user.run("status", "--brief").stdout
    shown = user.run("gate", "--verify", check, "--reviewers", "claude_code", "--brief", *agents, code=None).stdout
    assert "2999 | 3000" in shown and "Answer:" not in shown and len(shown) < 1000


def test_a_pipeline_gives_each_answer_and_the_step_that_stopped(user):
    user.agent("broken", "sys.exit('no luck')")
    agents = {"one": "mock", "two": "broken", "three": "mock"}
    steps = [{"id": n, "agent": a, "task_type": "t", "prompt_template": "{task}"} for n, a in agents.items()]
    write_json(user.project / "p.json", {"name": "chain", "steps": steps})
    found = user.json("orchestrate", "hello", "--pipeline", "p.json", "--brief", code=1)
    assert found["outcome"] == "failed" and found["answer"].startswith("[one] ") and found["answer"].endswith("hello")
    assert (
        "Failure: error" in found["notes"][0]
        and "no luck" in found["notes"][0]
        and found["notes"][1] == "Step three: not_started."
    )


def test_a_panel_is_one_piece_of_work(user):
    commit(user.project)
    write(user.project, {"app.py": "x\n"})
    user.agent("one", reviewer(FIX)), user.agent("two", reviewer(FIX))
    user.configure(presets={"both": {"providers": ["one", "two"]}})
    found = user.json("zc", "--wait", "--brief", "both", "review it", code=1)
    (finding,) = found["findings"]
    assert found["outcome"] == "needs_fixes" and "blocking, by one, two: Off by one" in finding
    assert "answer" not in found and "0/2 PASS" in found["why"] and (Path(found["reports"]) / "report.html").exists()
    assert user.json("zc", "--wait", "--brief", "one", "review it")["why"].startswith("Decision: FIX")


def test_a_command_that_only_reads_makes_no_bus(user):
    write(user.project, {"__init__.py": ""})
    for command in (["status"], ["zc", "wait"], ["wait", "abcd"], ["diff", "abcd"]):
        for name in ("new/bus.db", "__init__.py"):
            user.run(*command, "--db", name, code=2 if "abcd" in command else 0)
    assert [(each.name, each.read_text()) for each in user.project.iterdir()] == [("__init__.py", "")]
