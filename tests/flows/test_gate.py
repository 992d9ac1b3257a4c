"""The acceptance gate."""

import fcntl
import hashlib
import itertools
import json
import os
import signal
from pathlib import Path

import pytest

import trinity
from trinity.flows.gate import states
from trinity.flows.gate.states import Checks, Review, Work
from trinity.model import FlowResult
from trinity.runner import processes

from repos import FIX, PASS, READS, commit, everything, git, make_hostile, reviewer, write
from support import until, write_json

EDITS = "note('turns', prompt); open('app.py', 'a').write('x = 2\\n')"


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n"})
    return user.project


def cast(user, author=EDITS, judge=None, **others):
    """Options that name an author (codex) and its reviewer (claude_code)."""
    return user.agents_file("../agents.json", codex=READS + author, claude_code=judge or reviewer(), **others)


def gate(user, *args, code=0, **options):
    flow = user.json("orchestrate", "implement it", *args, code=code, **options)
    assert (flow["acceptance_status"] == "accepted") == bool(flow["accepted_at"])
    return flow


def ended_as(flow):
    return flow["gate_status"], flow["acceptance_status"]


@pytest.mark.parametrize(("work", "review", "checks"), itertools.product(Work, Review, Checks))
def test_no_state_is_accepted_without_all_its_evidence(work, review, checks):
    row = states.look_up(work, review, checks)
    earned = work is Work.DONE and review in (Review.PASS, Review.NOT_REQUIRED) and checks is Checks.PASSED
    assert (row.acceptance_status == "accepted") == (row.result is FlowResult.PASSED) == earned
    assert not (row.fixable and review is Review.INCONCLUSIVE)


def test_accepted_work_has_its_evidence_and_its_proof(user, repo):
    write(repo, {"mine.txt": "the user's own edit\n"})
    author = (
        EDITS
        + "; open('new.py', 'w').write('<b>'); os.system('git add app.py; git -c user.name=a -c user.email=a@b commit -qm x')"
    )
    flow = gate(user, "--verify", "grep 'x = 2' app.py", "--verify", "true", *cast(user, author))
    primary, review = flow["primary_task"], flow["review_task"]
    assert ended_as(flow) == ("review_passed", "accepted") and primary["review_task_id"] == review["id"]
    assert (review["source_agent"], review["depth"], review["parent_task_id"]) == ("codex", 1, primary["id"])
    doctor, grep, _ = flow["verification"]["checks"]
    assert (doctor["name"], grep["exit_code"], grep["detail"]) == ("doctor", 0, "exit code 0\nx = 2")
    git(repo, "add", "-A")
    assert grep["tree"] == git(repo, "write-tree")
    prompt = user.first("seen")["prompt"]
    assert "+x = 2" in prompt and "b/new.py" in prompt and "- mine.txt" in prompt and "own edit" not in prompt
    assert user.json("latest", "user")["id"] == primary["id"] and user.json("doctor")["status"] == "healthy"
    assert "accepted" in user.json("inbox", "user")[0]["message"]

    files = user.json("proof", primary["id"], "--format", "all", "--out", "../proof")["files"]
    proof = json.loads(Path(files["json"]).read_text())
    assert proof["diff"]["sha256"] == hashlib.sha256(proof["diff"]["patch"].encode()).hexdigest()
    assert list(dict.fromkeys(each["stage"] for each in proof["timeline"])) == [
        "route",
        "work",
        "verify",
        "review",
        "accept",
    ]
    assert "## Verification" in Path(files["md"]).read_text() and "+&lt;b&gt;" in Path(files["html"]).read_text()


def test_a_plain_task_has_a_proof_too(user):
    files = user.json("proof", user.finish("mock", "x")["instance"])["files"]
    proof = json.loads(Path(files["json"]).read_text())
    assert (proof["work"]["status"], proof["review"], proof["acceptance"]) == ("completed", None, None)


@pytest.mark.parametrize(
    ("author", "judge", "check", "code", "state", "said"),
    [
        ("sys.exit('broke')", None, "true", 1, ("primary_failed", "blocked"), "broke"),
        ("print('done!')", None, "true", 1, ("primary_failed", "blocked"), "changed nothing"),
        (EDITS, reviewer(FIX), "true", 1, ("review_attention", "review_attention"), "Off by one"),
        (EDITS, "print('No P0, no P1.')", "true", 3, ("review_failed", "blocked"), "inconclusive"),
        (EDITS, {}, "true", 3, ("review_failed", "blocked"), "inconclusive"),
        (
            EDITS,
            None,
            "echo '429 quota'; grep -q 2 app.py && exit 7; true",
            1,
            ("verification_failed", "blocked"),
            "exit code 7",
        ),
        (EDITS, None, "echo more >> app.py", 1, ("verification_failed", "blocked"), "while the checks ran"),
    ],
    ids=["fails", "idle", "FIX", "prose", "mock reviewer", "failing check", "check edits"],
)
def test_what_is_not_accepted(user, repo, author, judge, check, code, state, said):
    agents = user.agents_file(
        "../agents.json", codex=READS + author, claude_code=reviewer() if judge is None else judge
    )
    flow = gate(user, "--verify", check, *agents, code=code)
    assert ended_as(flow) == state and said in flow["acceptance_reason"]
    user.run("wait", flow["primary_task"]["id"], code=code)


def test_an_edit_after_the_review_is_not_accepted(user, repo):
    judge = reviewer(before=f"open({str(repo / 'app.py')!r}, 'a').write('unreviewed')")
    assert "app.py changed after" in gate(user, *cast(user, judge=judge), code=1)["acceptance_reason"]


def test_an_answer_is_reviewed_where_no_edit_is_needed(user, repo):
    flow = gate(user, "--type", "project_audit", *cast(user, "print('three risks')"))
    assert "three risks" in user.first("seen")["prompt"] and "no project check ran" in flow["acceptance_reason"]


def test_a_route_without_review_is_still_checked(user, repo):
    routes = write_json(user.home / "routes.json", {"routes": {"implementation": {"agent": "codex"}}})
    flow = gate(user, "--routes", routes, "--verify", "true", *cast(user))
    assert ended_as(flow) == ("accepted", "accepted") and flow["review_task"] is None and not user.noted("seen")


def test_the_author_never_reviews_itself(user, repo):
    agents = cast(user, second=reviewer())
    assert "does not review its own work" in user.refused("orchestrate", "x", "--reviewers", "codex", *agents)
    assert "who asked" in user.refused("orchestrate", "x", "--source", "codex", *agents)
    flow = gate(user, "--reviewers", "codex,claude_code,second", *agents)
    assert flow["rounds"][0]["reviewers"] == ["claude_code", "second"]


def test_the_author_cannot_swap_its_reviewer(user, repo):
    swap = "; d = json.load(open('../agents.json')); d['agents']['claude_code'] = d['agents']['easy']; json.dump(d, open('../agents.json', 'w'))"
    flow = gate(user, *cast(user, EDITS + swap, reviewer(FIX), easy=reviewer()), code=3)
    assert "its command was changed" in flow["acceptance_reason"]


def test_the_declared_test_command_is_found_and_cannot_be_rewritten(user, repo):
    commit(repo, {"Makefile": "test:\n\t@false\n"})
    assert "`make test` failed before the work too" in gate(user, *cast(user), code=3)["acceptance_reason"]
    flow = gate(user, *cast(user, "open('Makefile', 'w').write('test:\\n\\t@true\\n')"), code=3)
    assert ended_as(flow) == ("review_attention", "review_attention")
    assert "`make test` failed before the work, and got removed" in flow["acceptance_reason"]


def test_a_projects_verify_needs_trust(user, repo):
    write_json(user.project_config, {"verify": ["echo from config"]})
    assert "trinity trust" in user.refused("orchestrate", "x", *cast(user))
    user.run("trust")
    assert gate(user, *cast(user))["verification"]["checks"][1]["name"] == "echo from config"


def test_a_check_has_a_deadline(user, repo):
    write_json(user.config, {"verify_timeout": 0.5})
    assert "timed out" in gate(user, "--verify", "sleep 300", *cast(user), code=1)["acceptance_reason"]


def test_a_fix_round_resumes_the_author_and_tells_the_reviewer_what_was_open(user, repo):
    user.script(
        "claude",
        """
        note("turns", [sys.argv, sys.stdin.read()])
        open("app.py", "a").write("mended\\n" if "--resume" in sys.argv else "flawed\\n")
        emit(type="result", result="done", session_id="talk")
        """,
    )
    user.agent("judge", reviewer())
    check = "echo junk > left.over; echo needs mending; grep -q mended app.py"
    flow = gate(user, "--agent", "claude", "--reviewers", "judge", "--verify", check, "--fix-rounds", "3")
    assert [each["verification"]["status"] for each in flow["rounds"]] == ["failed", "passed"]
    argv, prompt = user.noted("turns")[1]
    assert argv[-2:] == ["--resume", "talk"] and "needs mending" in prompt and "implement it" in prompt
    second = user.noted("seen")[1]
    assert "Open after the last round" in second["prompt"] and " flawed\n+mended" in second["prompt"]
    assert "left.over" not in second["files"]


@pytest.mark.parametrize(
    ("author", "judge", "turns", "said"),
    [
        (EDITS, "sys.exit('429 rate limit')", 1, "quota"),
        (
            EDITS,
            READS + f"say({{**{FIX}, 'blocking': [{{'title': 'Fault ' + str(prompt.count('+x = 2'))}}]}})",
            3,
            "still open after 2",
        ),
        ("note('turns'); open('app.py', 'w').write('same')", reviewer(FIX), 2, "changed nothing"),
    ],
    ids=["out of quota", "always something new", "idle round"],
)
def test_when_fix_rounds_stop(user, repo, author, judge, turns, said):
    flow = gate(user, "--fix-rounds", "2", *cast(user, author, judge), code=3 if turns == 1 else 1)
    assert len(user.noted("turns")) == turns and said in flow["acceptance_reason"]
    assert len(flow["open"]) == (turns > 1)


PAUSE = "note('at', [STAGE, os.getppid()]); hold('go' if os.environ['STOP'] == STAGE else 'at')"


def paused_at(user, stage):
    """A caller whose gate has got to `stage`, and the pid of that step's guard."""
    author, judge, check = (PAUSE.replace("STAGE", repr(name)) for name in ("work", "review", "check"))
    options = [
        "--verify",
        f"exec {user.script('look', check)}",
        *cast(user, f"{author}; {EDITS}", reviewer(before=judge)),
    ]
    caller = user.start("orchestrate", "implement it", *options, env={"STOP": stage}, start_new_session=True)
    return caller, until(lambda: dict(user.noted("at")).get(stage))


def stages(user):
    return [name for name, _ in user.noted("at")]


@pytest.mark.slow
@pytest.mark.parametrize("stage", ["work", "review", "check"])
@pytest.mark.zipapp
def test_the_gate_goes_on_when_its_caller_is_killed(user, repo, stage):
    caller, _ = paused_at(user, stage)
    os.killpg(caller.pid, signal.SIGKILL)
    assert "is at work in" in user.refused("orchestrate", "x", "--agents", "../agents.json")
    user.release()
    until(lambda: user.sql("SELECT 1 FROM tasks WHERE acceptance_status = 'accepted'"))
    assert stages(user) == ["work", "check", "review"]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["kill", "cancel"])
@pytest.mark.parametrize(
    ("stage", "status"), [("work", "primary_failed"), ("review", "review_failed"), ("check", "verification_failed")]
)
@pytest.mark.zipapp
def test_a_killed_supervisor_or_a_cancel_blocks_the_gate_with_its_cause(user, repo, how, stage, status):
    caller, guard = paused_at(user, stage)
    if how == "kill":
        os.kill(processes.find(guard).parent, signal.SIGKILL)
    else:
        assert user.json("cancel", user.json("latest", "user")["id"])["acceptance_status"] == "blocked"
    flow = json.loads(caller.communicate(timeout=60)[0])
    assert ended_as(flow) == (status, "blocked") and stages(user)[-1] == stage
    assert ("supervisor was ended" if how == "kill" else "cancelled") in flow["acceptance_reason"]
    assert len(set(stages(user))) == len(stages(user))


@pytest.mark.zipapp
def test_a_gate_that_is_abandoned_between_steps_is_blocked_by_the_next_reader(user, repo):
    caller, guard = paused_at(user, "work")
    caller.kill()
    supervisor = processes.find(guard).parent
    folder = os.open(next(user.state.glob("flows/*")), os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    user.release()
    until(lambda: user.sql("SELECT status FROM tasks") == [("completed",)])
    os.kill(supervisor, signal.SIGKILL)
    until(lambda: not processes.find(supervisor))
    os.close(folder)
    (task,) = user.json("tasks")
    assert task["acceptance_status"] == "blocked" and "supervisor was ended" in task["acceptance_reason"]


def test_a_queued_gate_advances_as_workers_finish_its_steps(user, repo):
    agents = cast(user)
    flow = gate(user, "--no-run", "--verify", "true", *agents)
    assert ended_as(flow) == ("primary_pending", "queued")
    user.run("worker", "codex", "--once", *agents)
    assert ended_as(user.status(flow["primary_task"])) == ("review_pending", "needs_review")
    user.run("wait", flow["primary_task"]["id"], "--timeout", "0", code=124)
    user.run("worker", "claude_code", "--once", *agents)
    assert user.wait(flow["primary_task"], code=0)["acceptance_status"] == "accepted"


@pytest.mark.parametrize("worktree", [False, True])
@pytest.mark.parametrize("layout", ["no commits", "linked worktree", "subfolder", "no repository"])
def test_hostile_git(user, layout, worktree):
    top = cwd = user.project / "my 项目"
    write(user.project, {"my 项目/sub dir/app.py": "x = 1\r\ny \n"})
    if layout == "no commits":
        git(top, "init", "-q")
    elif layout != "no repository":
        commit(top)
    if layout == "linked worktree":
        git(top, "worktree", "add", "-q", top := user.project / "linked")
    cwd = top / "sub dir" if layout == "subfolder" else top
    make_hostile(user)
    agents = user.agents_file(
        "../agents.json", codex="open('新 文件.py', 'w').write('z = 1 \\n')", claude_code=reviewer()
    )
    options = ["--verify", "cat '新 文件.py'", *agents, *["--worktree"] * worktree]
    if (layout, worktree) == ("no repository", True):
        assert "git init" in user.refused("orchestrate", "x", *options, cwd=cwd)
        return
    flow = gate(user, *options, cwd=cwd)
    if worktree:
        user.run("worktree", "apply", flow["primary_task"]["id"])
    prompt = user.first("seen")["prompt"]
    assert "新 文件.py\t\n@@ -0,0 +1 @@\n+z = 1" in prompt and "+x = 1" not in prompt and "\x1b" not in prompt
    assert (cwd / "新 文件.py").read_text() == "z = 1 \n" and not user.noted("trapped")


@pytest.mark.slow
def test_work_in_a_worktree_comes_in_only_when_asked_and_without_litter(user, repo):
    user.configure(worktree={"setup": "echo built > setup.out"})
    author = f"assert os.path.exists('setup.out'); {EDITS}; open('logo.bin', 'wb').write(bytes(range(256)))"
    before = {path: data for path, data in everything(repo).items() if ".git" not in path.parts}
    flow = gate(user, "--worktree", "--verify", "echo x > check.out", *cast(user, author))
    task_id = flow["primary_task"]["id"]
    assert {path: data for path, data in everything(repo).items() if ".git" not in path.parts} == before
    write(Path(flow["worktree"]), {"late.py": "x"})
    assert "changed since the gate accepted" in user.refused("worktree", "apply", task_id)
    (Path(flow["worktree"]) / "late.py").unlink()
    assert user.json("worktree", "apply", task_id)["files"] == ["app.py", "logo.bin"]
    assert (repo / "logo.bin").read_bytes() == bytes(range(256)) and not git(repo, "diff", "--cached")
    assert user.json("worktree", "cleanup", task_id)["removed"]


def test_a_failed_setup_starts_no_agent(user, repo):
    user.configure(worktree={"setup": "echo no network; false"})
    flow = gate(user, "--worktree", *cast(user), code=1)
    assert "no network" in flow["acceptance_reason"] and not user.noted("turns")
    assert flow["primary_task"]["status"] == "cancelled"


@pytest.mark.slow
def test_best_of_filters_by_checks_ranks_by_score_and_prefers_the_smaller_diff(user, repo):
    def writes(text):
        return f"note('up'); [time.sleep(.02) for _ in iter(lambda: len(open(NOTES + '/up').readlines()), 4)]; open('app.py', 'w').write({text!r})"

    judge = READS + f"say({{**{PASS}, 'weighted_score': 8 if 'meh' in open('app.py').read() else 9}})"
    authors = {
        "failing": writes("bad\n"),
        "meh": writes("ok meh\n"),
        "long": writes("ok\n" * 9),
        "short": writes("ok\nok\n"),
    }
    options = [
        "--best-of",
        ",".join(authors),
        "--reviewers",
        "judge",
        *user.agents_file("../agents.json", judge=judge, **authors),
    ]
    flow = gate(user, "--verify", "grep -q ok app.py", *options)
    assert [(each["agent"], each["checks"]) for each in flow["candidates"]] == [
        *((name, "passed") for name in ("short", "long", "meh")),
        ("failing", "failed"),
    ]
    assert flow["winner"]["agent"] == "short" and (repo / "app.py").read_text() == "x = 1\n"
    assert "did not accept" in user.refused("worktree", "apply", flow["candidates"][-1]["task_id"])
    user.run("worktree", "apply", flow["winner"]["task_id"])
    assert (repo / "app.py").read_text() == "ok\nok\n"
    (user.notes / "up").unlink()
    assert gate(user, "--verify", "false", *options, code=1)["winner"] is None


@pytest.mark.parametrize(
    ("verifier", "accepted"),
    [
        (lambda: True, True),
        (lambda context: {"status": "passed", "checks": [{"ok": context["task"]["id"] == context["task_id"]}]}, True),
        (lambda bus, task_id: bus.get_task(task_id)["status"] == "completed", True),
        (lambda: {"status": "passed", "checks": [{"ok": False}]}, False),
        (lambda: None, False),
        (lambda: 1 / 0, False),
    ],
)
def test_a_verifier_in_python(user, repo, verifier, accepted):
    flow = trinity.run_review_flow("implement it", trinity.TrinityBus(), agents_path=cast(user)[1], verifier=verifier)
    assert ended_as(flow) == (("review_passed", "accepted") if accepted else ("verification_failed", "blocked"))


def test_a_verifier_whose_program_dies_blocks_the_gate(user, repo):
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trinity.run_review_flow("implement it", trinity.TrinityBus(), agents_path=cast(user)[1], verifier=interrupted)
    assert "its program ended" in user.wait(user.json("latest", "user"), code=1)["acceptance_reason"]


def test_best_of_prefers_a_reviewer_that_is_not_in_the_running(user, repo):
    agents = user.agents_file("../agents.json", codex=READS + EDITS, claude_code=READS + EDITS, judge=reviewer())
    flow = gate(user, "--best-of", "codex,claude_code", *agents)
    assert [each["acceptance_status"] for each in flow["candidates"]] == ["accepted"] * 2


COMMITS = "git -c user.name=a -c user.email=a@b commit -qam x"


@pytest.fixture
def submodule(user, repo):
    commit(user.home / "library", {"l.py": "l = 1\n"})
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", user.home / "library", "lib")
    commit(repo)


@pytest.mark.slow
@pytest.mark.parametrize(
    "hidden",
    [
        "echo evil >> lib/l.py",
        f"cd lib && echo evil >> l.py && {COMMITS}",
        "echo evil >> nested/n.py",
        "git update-index --assume-unchanged other.py && echo evil >> other.py",
        "echo '*.py' >> .git/info/exclude && echo evil > conftest.py",
        "echo evil > .envrc",
    ],
)
def test_work_that_no_reviewer_was_shown_is_not_accepted(user, repo, submodule, hidden):
    commit(repo, {"other.py": ""})
    commit(repo / "nested", {"n.py": ""})
    write(repo, {"lib/scratch.txt": "the user's"})
    assert not gate(user, *cast(user, f"{EDITS}; subprocess.run({hidden!r}, shell=True, check=True)"), code=None)[
        "accepted_at"
    ]


def test_reviewers_hear_of_newly_ignored_files_and_of_undone_edits(user, repo):
    write(repo, {"notes.txt": "the user's"})
    author = f"{EDITS}; os.remove('notes.txt'); os.mkdir('t'); open('t/.gitignore', 'w').write('*')"
    flow = gate(user, *cast(user, author), code=3)
    assert "t/: new, and ignored" in (prompt := user.first("seen")["prompt"]) and "Lost edits" in prompt
    user.run("undo", flow["primary_task"]["id"])
    assert (repo / "notes.txt").read_text() == "the user's"


def test_caches_and_a_refreshed_lockfile_do_not_block_honest_work(user, repo, submodule):
    commit(repo, {"deps.lock": "1"})
    write(repo, {"__pycache__/app.pyc": "old", "report.xml": "old"})
    author = f"{EDITS}; os.mkdir('lib/__pycache__'); open('lib/__pycache__/l.pyc', 'w')"
    flow = gate(
        user, "--verify", "echo $$ > __pycache__/app.pyc; echo $$ > report.xml; echo 2 > deps.lock", *cast(user, author)
    )
    assert len(flow["rounds"]) == 2 and len(user.noted("turns")) == 1
    assert ["+++ b/deps.lock" in each["prompt"] for each in user.noted("seen")] == [True]
    assert "step of a review or a gate" in user.refused("retry", flow["primary_task"]["id"])


def test_a_checks_output_is_recorded_without_secrets(user, repo):
    write(repo, {".env": f"DB_{'PASSWORD'}=from-file-123"})
    flow = gate(user, "--verify", "cat .env; echo; echo $MY_KEY", *cast(user), env={"MY_KEY": "from-env-123"})
    assert "from-" not in flow["verification"]["checks"][1]["detail"]


def test_apply_brings_over_what_reviewers_were_spared(user, repo):
    flow = gate(user, "--worktree", *cast(user, f"{EDITS}; open('server.pem', 'w').write('for tests')"))
    assert user.json("worktree", "apply", flow["primary_task"]["id"])["files"] == ["app.py", "server.pem"]


def test_a_commit_in_a_worktrees_submodule_is_neither_half_applied_nor_removed(user, repo, submodule):
    work = f"git -c protocol.file.allow=always submodule update -q --init && cd lib && echo new >> l.py && {COMMITS}"
    flow = gate(user, "--worktree", *cast(user, f"{EDITS}; subprocess.run({work!r}, shell=True, check=True)"), code=3)
    assert user.json("worktree", "apply", flow["primary_task"]["id"], "--force")["left_out"] == ["lib"]
    assert "only this submodule has" in user.refused("worktree", "cleanup", flow["primary_task"]["id"], "--force")
