"""Accepted work to land. Its author runs the `$` lines of its task, and in a fix round those of the file `mend`."""

from repos import commit, git, reviewer

LINES = "".join(f"line {n}\n" for n in range(20))
# Speaks claude's events, so that it has a conversation.
AUTHOR = """
prompt = sys.stdin.read()
session = sys.argv[sys.argv.index("--resume") + 1] if "--resume" in sys.argv else None
note("turns", {"prompt": prompt, "session": session, "cwd": os.getcwd()})
emit(type="system", subtype="init", session_id=session or "s-" + os.urandom(4).hex())
orders = open(os.path.join(NOTES, "mend")).read() if session else prompt
for line in orders.splitlines():
    assert not line.startswith("$ ") or os.system(line[2:]) == 0
emit(type="result", subtype="success", is_error=False, result="done")
"""
# It notes each run, and fails where the files `one` and `other` meet.
CHECK = 'echo "\\"$PWD\\"" >> "$HOME/notes/checks"; ! { test -e one && test -e other; }'


def prepare(user, files=None):
    user.script("claude", AUTHOR)
    user.agent("judge", reviewer())
    (user.home / ".gitconfig").write_text("[user]\nname = The User\nemail = user@example.org\n")
    commit(user.project, {"a.txt": LINES, "b.txt": LINES, ".gitignore": ".claude\n", **(files or {})})
    return user.project


def accepted(user, subject, orders, *options, check=CHECK, worktree=True):
    options = (*options, "--agent", "claude", "--reviewers", "judge", "--verify", check, *["--worktree"] * worktree)
    return user.json("orchestrate", f"{subject}\n$ {orders}", "--type", "implementation", *options)["primary_task"][
        "id"
    ]


def subjects(repo, branch="main"):
    return git(repo, "log", "--format=%s", branch).splitlines()


def hook(repo, name, script, folder=".git/hooks"):
    (path := repo / folder / name).parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
