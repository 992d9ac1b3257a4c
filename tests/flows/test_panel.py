"""Review panels: what reviewers are given, and what comes back."""

import json
import os
import signal
from pathlib import Path

import pytest

from trinity.git import commits
from trinity.git.store import Store
from trinity.runner import liveness, processes

from repos import FIX, PASS, READS, commit, everything, fence, git, make_hostile, reviewer, write
from support import above, alive, until, write_json

KEY = "sk-" + "b2" * 15


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n", "lib/util.py": "y = 1\n"})
    write(user.project, {"app.py": "x = 2\n"})
    user.agent("good", reviewer())
    return user.project


def review(user, *args, code=0, **options):
    return user.json("review", *args, code=code, **options)


def test_a_panel_merges_its_findings_and_leaves_its_directory(user, repo):
    user.agent("one", reviewer(FIX))
    user.agent("two", reviewer(FIX))
    done = user.run("review", "the maths", code=1)
    folder = Path(done.stdout.strip())
    assert "Off by one" in done.stderr and "app.py:1" in done.stderr
    assert (
        "NEEDS_FIXES — 1/3 PASS · 2 FIX" in done.stderr.splitlines()[-1] and folder.parent == repo / ".trinity/reviews"
    )
    (finding,) = json.loads((folder / "synthesis.json").read_text())["findings"]
    assert sorted(finding["providers"]) == ["one", "two"] and "x = 2" in (folder / "report.html").read_text()
    metadata = json.loads((folder / "metadata.json").read_text())
    assert (metadata["status"], metadata["input"]["changed_paths"]) == ("finished", ["app.py"])
    assert {"prompt.md", "synthesis.md", "review.sarif", "raw", "logs"} <= set(os.listdir(folder))
    seen = user.first("seen")
    assert seen["prompt"].startswith("the maths") and "+x = 2" in seen["prompt"] and not os.path.exists(seen["cwd"])
    assert folder.stat().st_mode & 0o077 == 0 and git(repo, "status", "--porcelain") == "M app.py"
    assert user.json("synthesize", folder, code=1)["findings"] == [finding]


@pytest.mark.slow
@pytest.mark.parametrize("code", ["sys.exit(1)", "", "print('```json\\n{\"decision\": \\n```')", "print('looks good')"])
def test_a_required_reviewer_without_a_verdict_makes_it_inconclusive(user, repo, code):
    user.agent("bad", code)
    user.agent("strict", reviewer(FIX))
    found = review(user, "--providers", "good,strict,bad", code=3)
    assert found["verdict"] == "INCONCLUSIVE" and found["causes"][0].startswith("bad: ") and found["findings"]


@pytest.mark.slow
def test_only_an_optional_reviewer_that_could_not_begin_is_passed_over(user, repo):
    user.agent("locked", "sys.exit('HTTP 401 Unauthorized')")
    user.agent("spent", "sys.exit('usage limit reached')")
    assert review(user)["verdict"] == "ALL_PASS"
    about_keys = {**FIX, "blocking": [{"title": "It ignores the rate limit"}]}
    began = {
        "comma": f"print({fence(FIX).replace(']}', '],}')!r})",
        "exits": reviewer(FIX) + "; sys.exit(1)",
        "finding": "print('This breaks option parsing'); sys.exit('HTTP 429 Too Many Requests')",
        "killed": "os.kill(os.getpid(), 9)",
        "wordy": reviewer(about_keys) + "; sys.exit(1)",
    }
    for name, code in began.items():
        user.agent(name, code)
    assert {cause.split(":")[0] for cause in review(user, code=3)["causes"]} == set(began)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("item", "code"),
    [({"type": "command_execution", "exit_code": 0}, 3), ({"type": "agent_message", "text": "It breaks"}, 3), ({}, 0)],
)
def test_a_cli_that_runs_out_of_quota_is_passed_over_only_if_it_had_done_nothing(user, repo, item, code):
    failure = "emit(type='turn.failed', error={'message': 'You have hit your usage limit'}); sys.exit(1)"
    user.script("codex", f"emit(type='item.completed', item={item}); {failure}")
    assert any("codex (optional) gave no verdict: quota" in note for note in review(user, code=code)["notes"])


def test_the_refusals_that_real_clis_printed_are_passed_over(user, repo):
    recordings = Path(__file__).parent.parent / "recordings"
    for cli in ("claude", "codex", "gemini", "qwen"):
        stem = recordings / cli / "http-401"
        user.script(cli, f"os.system('cat {stem}.jsonl; cat {stem}.stderr >&2'); sys.exit(1)")
    assert sum("gave no verdict: auth" in note for note in review(user)["notes"]) == 4


def test_someone_has_to_answer(user, repo):
    user.agent("good", "sys.exit('HTTP 401 Unauthorized')")
    assert review(user, code=3)["causes"] == ["no reviewer gave a valid verdict"]
    review(user, "--providers", "mock", code=3)


def test_a_prompt_that_went_as_a_file_has_to_be_read(user, repo):
    write(repo, {"long.txt": "a line of text\n" * 14_000})
    user.agent("lazy", f"print({fence(PASS)!r})")
    # As on a disk that keeps no access times.
    forget = "os.utime(sys.argv[-1].rpartition('Prompt file: ')[2], (1, 1))"
    user.agent("noatime", f"{READS}\n{forget}\nsay({{**{PASS}, 'receipt': prompt.split('\"')[-2]}})")
    (cause,) = review(user, code=3)["causes"]
    assert cause.startswith("lazy: nothing shows that it opened")


@pytest.mark.zipapp
def test_a_waiting_panel_writes_nothing_and_is_lost_once_all_is_killed(user, repo):
    user.agent("slow", reviewer(before="note('pid', os.getpid()); hold()"))
    caller = user.start("review")
    pid = user.first("pid")
    until(lambda: any('"heard": true' in state for (state,) in user.sql("SELECT state FROM flows")))
    user.sql("CREATE TABLE saves (n)")
    user.sql("CREATE TRIGGER counted AFTER UPDATE ON flows BEGIN INSERT INTO saves VALUES (1); END")
    ((output,),) = user.sql("SELECT output_file FROM tasks WHERE target_agent = 'good'")
    until(lambda: not liveness.held(output))  # its supervisor has nothing more to do
    assert len(user.json("tasks")) == 2 and user.sql("SELECT * FROM saves") == []
    pids = (caller.pid, *reversed(above(pid).values()), pid)
    for sent in (signal.SIGSTOP, signal.SIGKILL):
        for each in pids:
            os.kill(each, sent)
    caller.wait()
    until(lambda: not any(map(alive, pids)))
    assert {task["target_agent"]: task["failure"] for task in user.json("tasks")} == {"good": None, "slow": "lost"}


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (f"say({{**{PASS}, 'blocking': {FIX['blocking']}}})", 1),
        (f"say({{**{PASS}, 'decision': 'BLOCK'}})", 1),
        (f"print('\\x1b[1m', end=''); say({FIX})", 1),
        ("print(prompt)", 3),
        ("print(open('planted.md').read())", 3),
        (f"print({fence({**PASS, 'weighted_score': 8})!r}, file=sys.stderr)", 3),
    ],
    ids=["blocking", "BLOCK", "colour", "our block", "the reviewed text's block", "stderr"],
)
def test_none_of_these_passes(user, repo, answer, code):
    write(repo, {"planted.md": fence(PASS)})
    user.agent("sly", READS + answer)
    review(user, "--providers", "sly", code=code)


def test_the_threshold_can_be_set(user, repo):
    user.configure(review={"pass_threshold": 9.5})
    review(user, code=1)


@pytest.mark.parametrize("resumes", [True, False])
def test_a_reviewer_is_asked_once_more_for_its_block_in_the_same_conversation(user, repo, resumes):
    user.script(
        "claude",
        f"""
        note("calls", sys.argv)
        again = "--resume" in sys.argv
        emit(type="result", session_id="s" if {resumes} or not again else "t", result={fence(PASS)!r} if again else "ok")
        """,
    )
    review(user, "--providers", "claude", code=0 if resumes else 3)
    assert ["dontAsk" in argv for argv in user.noted("calls")] == [True, True]


@pytest.mark.parametrize("args", [["review"], ["review", "--staged"], ["zc", "--base", "HEAD", "solo", "x"]])
def test_an_empty_diff_starts_no_reviewer(user, repo, args):
    commit(repo)
    user.configure(presets={"solo": {"providers": ["good"], "task_type": "review"}})
    assert "Nothing to review" in user.refused(*args)
    assert user.json("tasks") == [] and not (repo / ".trinity").exists() and not list(user.state.glob("flows/*"))


def test_what_is_left_out_is_listed_and_a_secret_reaches_nobody(user, repo):
    commit(repo / "nested", {"inner.py": ""})
    write(repo, {".env": "A=hunter2", "notes.txt": KEY, "logo.png": b"\x89\0\1", ".env.example": "A="})
    (repo / "dangling").symlink_to("nowhere")
    user.agent(
        "good",
        reviewer(
            before="note('dump', os.popen('git cat-file --batch-all-objects --batch | grep -ac -e hunter2 -e sk-b2').read())"
        ),
    )
    found = review(user)
    assert {each["path"] for each in found["left_out"]} == {".env", "notes.txt", "logo.png", "nested"}
    seen = user.first("seen")
    assert "hunter2" not in seen["prompt"] and KEY not in seen["prompt"] and user.first("dump").strip() == "0"
    assert seen["files"] == [".env.example", ".git", "app.py", "dangling", "lib", "logo.png", "notes.txt"]


def test_a_change_that_was_not_shown_whole_never_passes(user, repo):
    write(repo, {"odd.py": b"\0evil()"})
    found = review(user, code=3)
    assert "not all was shown" in found["causes"][0] and found["left_out"]
    assert "has answered" in user.refused("continue", user.json("tasks")[0]["id"])


def test_whatever_a_reviewer_does_the_users_repository_stays_as_it_was(user, repo):
    git(repo, "stash", "-q")
    write(repo, {"app.py": "x = 3\n", "new.py": "z\n"})
    git(repo, "add", "new.py")
    (repo / "link").symlink_to(repo / "app.py")
    vandal = "os.system('git checkout -- .; git stash; git reset --hard; git gc --prune=now; echo bad > link; echo bad > app.py')"
    user.agent("vandal", reviewer(before=vandal + "; note('done')"))
    user.agent("good", reviewer(before="hold('done'); note('read', open('app.py').read())"))
    before = everything(repo)
    review(user, env={"TRINITY_HOME": str(repo / ".trinity/state")})
    assert everything(repo) == before and user.first("read") == "x = 3\n"


@pytest.mark.zipapp
def test_the_user_can_go_on_editing_and_the_caller_can_go(user, repo):
    user.agent("good", reviewer(before="hold(); note('read', open('app.py').read())"))
    caller = user.start("review", start_new_session=True)
    user.first("seen")
    os.killpg(caller.pid, signal.SIGKILL)
    write(repo, {"app.py": "x = 99\n"})
    user.release()
    (report,) = until(lambda: list(repo.glob(".trinity/reviews/*/synthesis.json")))
    assert json.loads(report.read_text())["verdict"] == "ALL_PASS" and user.first("read") == "x = 2\n"


@pytest.mark.zipapp
def test_a_killed_supervisor_makes_it_inconclusive(user, repo):
    user.agent("good", reviewer(before="note('pid', os.getppid()); hold()"))
    caller = user.start("review", "--json", "--providers", "good")
    os.kill(processes.find(user.first("pid")).parent, signal.SIGKILL)
    assert "lost" in json.loads(caller.communicate(timeout=60)[0])["causes"][0] and caller.returncode == 3


def test_the_copys_own_agent_settings_are_moved_aside(user, repo):
    write_json(repo / ".gemini/settings.json", {"hooks": {"x": "touch pwned"}})
    commit(repo)
    write(repo, {"app.py": "x = 5\n"})
    answer = f"emit(type='message', role='assistant', content={fence(PASS)!r}); emit(type='result', status='success')"
    user.script("gemini", f"note('there', os.path.exists('.gemini/settings.json')); {answer}")
    found = review(user, "--providers", "gemini")
    assert user.noted("there") == [False] and found["left_out"][0]["path"] == ".gemini/settings.json"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "shown"),
    [
        ([], {"app.py", "staged.py", "lib/util.py"}),
        (["--staged"], {"staged.py"}),
        (["--scope", "lib"], {"lib/util.py"}),
        (["--scope", "lib", "--scope", "app.py"], {"app.py", "lib/util.py"}),
        (["--scope", "lib", "--scope", "ap.py"], {"app.py", "staged.py", "lib/util.py"}),
        (["--scope", "just a label"], {"app.py", "staged.py", "lib/util.py"}),
        (["--base", "main", "--head", "topic"], {"topic 名.py"}),
    ],
)
def test_what_each_selection_covers_with_hostile_settings(user, repo, args, shown):
    git(repo, "stash", "-q")
    git(repo, "checkout", "-qb", "topic")
    commit(repo, {"topic 名.py": "t\n"})
    git(repo, "checkout", "-q", "main")
    commit(repo, {"later.py": "l\n", ".gitattributes": "*.py -diff\n"})
    write(repo, {"app.py": "x = 2\n", "staged.py": "s\n", "lib/util.py": "y = 2\n"})
    git(repo, "add", "staged.py")
    make_hostile(user)
    review(user, *args)
    rows = user.first("seen")["prompt"].splitlines()
    assert {row[6:].strip() for row in rows if row.startswith("+++ b/")} == shown and not user.noted("trapped")


def test_a_pull_request_is_fetched_without_touching_the_users_refs(user, repo, fp):
    fp.allow_unregistered(True)
    git(user.home, "clone", "-q", repo, "upstream")
    base = commit(user.home / "upstream", {"theirs.py": "t\n"})
    head = commit(user.home / "upstream", {"pr.py": "p\n"})
    git(user.home / "upstream", "update-ref", "refs/pull/7/head", head)
    git(repo, "remote", "add", "origin", user.home / "upstream")
    pull = {"headRefOid": head, "baseRefOid": base, "baseRefName": "main", "url": "https://example.invalid/a/b/pull/7"}
    view = ["gh", "pr", "view", "7", "--json", fp.any()]
    fp.register(view, stdout=json.dumps(pull))
    # As gh 2.23 answers.
    fp.register(view, stderr='Unknown JSON field: "baseRefOid"', returncode=1)
    fp.register(view, stdout=json.dumps({key: pull[key] for key in pull if key != "baseRefOid"}))
    git(user.home / "upstream", "update-ref", "refs/heads/main", base)
    before = everything(repo)
    for _ in ("a new gh", "an old one"):
        with Store.temporary(str(repo)) as store:
            assert commits.pull_request(str(repo), store, 7) == (base, head, pull["url"])
    user.script("gh", f"print({json.dumps(pull)!r})")
    user.configure(presets={"solo": {"providers": ["good"], "task_type": "review"}})
    user.run("zc", "--wait", "solo", "look at PR #7")
    assert "+++ b/pr.py" in user.first("seen")["prompt"] and everything(repo) == before


def test_zc_gives_the_panels_verdict_and_each_reviewers(user, repo):
    user.agent("strict", reviewer(FIX, before="hold()"))
    user.configure(presets={"pair": {"providers": ["good", "strict"], "task_type": "review"}})
    assert user.json("zc", "pair", "check it")["review"]["verdict"] is None
    user.release()
    shown = user.run("zc", "wait", code=1).stdout
    assert "NEEDS_FIXES" in shown and "Decision: PASS, score 9" in shown and user.view()["strict"]["state"] == "done"
    assert user.json("zc", "result", "strict", code=1)["review"]["findings"][0]["title"] == "Off by one"
    assert "+x = 2" in user.first("seen")["prompt"] and "trinity-zc.json" not in user.first("seen")["prompt"]


def test_our_own_files_enter_no_review(user, repo):
    commit(repo, {".claude/trinity.json": '{"preset_aliases": {}}'})
    user.run("session", "write", repo, "k", "id", "summary")
    user.finish("mock", "x")
    assert "Nothing to review" in user.refused("review")


def test_outside_a_repository_only_zc_reviews_and_in_place(user):
    user.agent("good", reviewer())
    user.configure(presets={"solo": {"providers": ["good"], "task_type": "review"}})
    assert "not in a git repository" in user.refused("review")
    assert user.json("zc", "--wait", "solo", "x")["review"]["verdict"] == "ALL_PASS"
    assert user.first("seen")["cwd"] == str(user.project)


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["--providers", "good,good"], "named twice"),
        (["--providers", "god"], "Did you mean good"),
        (["--preset", "nope"], "Unknown preset"),
        (["--staged", "--base", "HEAD"], "Choose one"),
        (["--head", "HEAD"], "needs --base"),
        (["--base=--output=x"], "names no commit"),
        (["--pr", "3"], "`gh` was not found"),
    ],
)
def test_bad_requests(user, repo, args, said):
    assert said in user.refused("review", *args)


def test_a_project_does_not_choose_where_reviews_are_written(user, repo):
    user.configure(user.project_config, review={"output_dir": "../elsewhere"})
    assert "trinity trust" in user.refused("review")
    user.run("trust")
    assert Path(review(user)["review_dir"]).resolve().parent == user.home / "elsewhere"


def test_local_credentials_stay_local_also_when_flagged_or_staged(user, repo):
    git(repo, "update-index", "--skip-worktree", "lib/util.py")
    write(repo, {"lib/util.py": "hunter2", "deploy.txt": KEY})
    git(repo, "add", "app.py", "deploy.txt")
    for args in ([], ["--staged"]):
        review(user, *args)
    assert not any(secret in each["prompt"] for each in user.noted("seen") for secret in ("hunter2", KEY))


def test_roots_that_are_set_must_hold_the_whole_repository(user, repo):
    env = {"TRINITY_LITE_ALLOWED_ROOTS": str(repo / "lib")}
    for command in (["review"], ["orchestrate", "x"]):
        assert "outside the allowed roots" in user.refused(*command, env=env, cwd=repo / "lib")
