"""Reviews, gates and what follows them in a repository of 50,000 files, with agents that answer at once."""

import json
import shutil
import subprocess
import time
from functools import partial
from statistics import median

from measure import compare, medians, report, seconds

from repos import PASS, fence, git, write

FILES = 50_000
EDITED = "p0/m1.py"
REVIEWERS = "claude,qwen,droid"


def prepare(user):
    git(user.project, "init", "-q", "-b", "main")
    files = {".gitignore": "*.log\n"} | {f"p{n // 50}/m{n}.py": f"value = {n}\n" * 20 for n in range(FILES)}
    rows = "".join(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    stream = f"commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata 6\nStart\n{rows}"
    subprocess.run(["git", "fast-import", "--quiet"], input=stream.encode(), cwd=user.project, env=user.env, check=True)
    git(user.project, "reset", "-q", "--hard")
    time.sleep(1)  # git reads again any file that is as new as its index
    git(user.project, "update-index", "--really-refresh", "--force-write-index")
    write(user.project, {"build.log": ""})
    result = {"type": "result", "subtype": "success", "is_error": False, "result": fence(PASS), "session_id": "s"}
    for name in REVIEWERS.split(","):  # the last event of each looks the same
        completion = {"type": "completion", "finalText": fence(PASS), "session_id": "s"}
        event = json.dumps(completion if name == "droid" else result)
        user.script(name, f"cat > /dev/null; printf '%s\\n' '{event}'", "/bin/sh")
    author = user.script("author", f"echo value = $$ >> {EDITED}; echo Done.", "/bin/sh")
    write(user.home, {"agents.json": json.dumps({"agents": {"author": {"command": [str(author)]}}})})
    write(user.home, {".gitconfig": "[user]\nname = A\nemail = a@example.com\n"})


def run(new_user):
    prepare(user := new_user())
    agents, judging = ("--agents", user.home / "agents.json"), ("--reviewers", "claude", "--verify", "true")
    orchestrate = ("orchestrate", "Change it", "--type", "implementation", "--agent", "author", *judging, *agents)
    status = partial(seconds, ["git", "--no-optional-locks", "status"], user)
    one_call = partial(seconds, user.command("zc", "--wait", "claude", "x"), user)

    def edit():
        with open(user.project / EDITED, "a") as file:
            file.write(f"value = {time.time_ns()}\n")

    def timed(*args):
        began = time.perf_counter()
        done = subprocess.run(user.command(*args), env=user.env, cwd=user.project, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return time.perf_counter() - began, done.stdout

    def review(providers):
        edit()
        return timed("review", "--providers", providers)[0]

    *reviews, look, call = medians(partial(review, "claude"), partial(review, REVIEWERS), status, one_call, rounds=5)
    for who, taken in zip(("one reviewer", "three reviewers"), reviews):
        compare(f"`review` of one line in {FILES:,} files, {who}", taken, look + call, 3, "`git status` + `zc --wait`")

    times = {}

    def note(name, *args):
        taken, said = timed(*args)
        times.setdefault(name, []).append(taken)
        return said

    git(user.project, "checkout", "-q", EDITED)
    for _ in range(3):
        task_id = json.loads(note("orchestrate", *orchestrate))["primary_task"]["id"]
        note("diff", "diff", task_id)
        note("status", "status")
        note("continue", "continue", task_id, "Once more", *agents)
        note("undo", "undo", task_id)
        edit()
        note("land", "land", json.loads(note("gate", "gate", *judging))["primary_task"]["id"])
    for n in range(2):
        note("worktree", *orchestrate, "--worktree")
        add = ["git", "worktree", "add", "-q", "--detach", str(user.home / f"plain-{n}")]
        times.setdefault("add", []).append(seconds(add, user))
    taken = {name: median(each) for name, each in times.items()}
    floor = f"`git status` {look * 1000:.0f} ms"
    report(f"`orchestrate` in {FILES:,} files", taken["orchestrate"], 2, " s", floor)
    compare(
        "What `--worktree` adds to that",
        taken["worktree"] - taken["orchestrate"],
        taken["add"],
        1.5,
        "`git worktree add`",
    )
    for name in ("gate", "continue"):
        report(f"`{name}` in {FILES:,} files", taken[name], 2, " s", floor)
    for name in ("land", "diff", "undo", "status"):
        compare(f"`{name}` in {FILES:,} files", taken[name], look + call, 3, "`git status` + `zc --wait`")
    shutil.rmtree(user.home)  # so that the groups after this one have the disk to themselves
