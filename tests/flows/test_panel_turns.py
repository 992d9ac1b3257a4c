"""A panel's further turns: going on after a stop, corrections, rulings and second opinions."""

import json

import pytest

from repos import FIX, PASS, READS, commit, fence, reviewer, write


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
    done = user.run("review", "--json", code=3)
    assert "3 parts" in done.stderr and "spent: part 2: quota" in done.stdout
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


def test_cancelling_a_reviewer_cancels_its_other_parts(user, repo):
    user.configure(review={"max_diff_bytes": 1000}, defaults={"max_parallel": 1})
    write(repo, {f"{name}/a.py": f"{name} = 1\n" * 70 for name in ("one", "two", "three")})
    user.agent("slow", reviewer(before="hold()"))
    caller = user.start("review", "--json")
    user.first("seen")
    user.run("cancel", next(each["id"] for each in user.json("tasks") if each["status"] == "running"))
    assert "parts 1, 2, 3: it was cancelled" in caller.communicate(timeout=60)[0] and len(user.noted("seen")) == 1


def blocks(*findings):
    return {**FIX, "blocking": [{"title": title, "evidence": place} for title, place in findings]}


def answers(first, later):
    """An agent that cannot be resumed, and gives `later` when it is shown its earlier answer."""
    return f"{READS}\nnote('asked', prompt)\nsay({later!r} if 'Your answer so far' in prompt else {first!r})"


def test_a_place_that_does_not_exist_is_asked_about_once_and_no_other_finding_is_lost(user, repo):
    ghost, far, sound = ("Leak", "ghost.py:3"), ("Overflow", "app.py:90"), ("Wrong total", "app.py:1")
    user.agent("corrects", answers(blocks(far), blocks(("Overflow", "app.py:1"))))
    user.agent("insists", answers(blocks(("Race", "none/such.py:1")), blocks(("Race", "none/such.py:1"))))
    user.agent("forgets", answers(blocks(ghost, sound), PASS))
    user.agent("twice", answers(blocks(("Unchecked", "app.py:1"), ("Unchecked", "ghost.py:1")), PASS))
    user.script(
        "claude",
        f"""
        note("resumed", "--resume" in sys.argv and sys.stdin.read())
        emit(type="result", session_id="s", result={fence(PASS)!r} if "--resume" in sys.argv else {fence(blocks(ghost))!r})
        """,
    )
    found = user.json("review", "--providers", "corrects,insists,forgets,twice,claude", code=1)
    assert {each["provider"]: each["decision"] for each in found["reviewers"]}["claude"] == "PASS"
    assert {each["title"]: each["providers"] for each in found["findings"]} == {
        "Overflow": ["corrects"],
        "Race": ["insists"],
        "Leak": ["forgets"],
        "Wrong total": ["forgets"],
        "Unchecked": ["twice"],
    }
    assert "app.py:90" not in json.dumps(found["findings"]) and len(user.noted("asked")) == 8
    _, question = user.noted("resumed")
    assert "Leak: ghost.py:3 (the file does not exist)" in question and "+x = 2" not in question
    assert any("claude: asked about a place that does not exist, it gave up: Leak" in each for each in found["notes"])


# It rules on each finding that it is asked about, with the words in `ruling`.
RULES = """
import re
asked = prompt.partition("## A second opinion")[2]
if asked:
    note("put", asked)
    say({**%r, "rulings": [{"id": each, **ruling} for each in re.findall('"id": "(.*?)"', asked)]})
    sys.exit()
"""


def test_a_finding_that_one_raised_alone_blocks_until_another_refutes_it_with_a_reason(user, repo):
    def second(**ruling):
        user.agent("second", reviewer(before=f"ruling = {ruling!r}\n{RULES % PASS}"))

    user.agent("first", reviewer(FIX))
    second(ruling="withdraw")
    found = user.json("review", "--confirm", code=1)
    assert any("second gave no second opinion" in each for each in found["notes"])
    second(ruling="withdraw", why="the range is half-open")
    user.run("continue", user.json("tasks")[-1]["id"])
    after = user.json("synthesize", found["review_dir"])
    assert after["verdict"] == "ALL_PASS" and "half-open" in json.dumps(after["findings"])
    assert len(user.noted("seen")) == 4 and all("Off by one" in each for each in user.noted("put"))


@pytest.mark.parametrize(("raised", "code"), [("Off by one", 0), ("Wrong total", 1)])
def test_a_ruling_gives_up_only_the_disputed_finding(user, raised, code):
    commit(user.project, {"app.py": "x = 1\n"})
    ids = "import re\nids = re.findall(r'`([0-9a-f]{10})` ', prompt)\n"
    user.agent("author", f"{READS}{ids}open('app.py', 'w').write('x = 2'); print('DISPUTE', *ids, ': meant')")
    ruled = f"{{**{PASS}, 'rulings': [{{'id': ids[0], 'ruling': 'withdraw'}}]}}"
    later = f"{ruled} if 'Your answer so far' in prompt else {blocks((raised, 'app.py:1'))}"
    user.agent("judge", f"{READS}{ids}say(({later}) if ids else {FIX})")
    user.run("orchestrate", "Change x", "--agent", "author", "--reviewers", "judge", "--fix-rounds", "1", code=code)


def test_in_a_gate_a_disputed_finding_gets_a_ruling_and_a_failed_reviewer_alone_runs_again(user):
    commit(user.project, {"app.py": "x = 1\n"})
    disputes = r"""for each in re.findall(r'`([0-9a-f]{10})` ', prompt): print(f'DISPUTE {each}: it is meant')"""
    user.agent("author", f"import re\n{READS}\nopen('app.py', 'w').write('x = 2\\n'); print('Done.')\n{disputes}")
    user.agent(
        "judge",
        f"""import re\n{READS}
note("judge")
asked = re.search(r"The author disputes (\\w+)\\. Withdraw", prompt)
ruled = {{**{PASS}, "rulings": [{{"id": asked and asked[1], "ruling": "withdraw", "why": "agreed"}}]}}
say(ruled if asked else {PASS} if "it is meant" in prompt else {FIX})""",
    )
    spent = "if len(open(os.environ['HOME'] + '/notes/flaky').readlines()) == 1: sys.exit('usage limit reached')"
    user.agent("flaky", reviewer(before=f"note('flaky')\n{spent}"))
    gate = ("orchestrate", "Change x", "--agent", "author", "--reviewers", "judge,flaky", "--fix-rounds", "1")
    user.run(*gate, code=3)
    task = next(each["id"] for each in user.json("tasks") if each["target_agent"] == "author")
    user.run("continue", task)
    # Each reads both rounds. `flaky` also ran out of quota once, and only `judge` is asked for a ruling.
    assert (len(user.noted("judge")), len(user.noted("flaky"))) == (3, 3)
