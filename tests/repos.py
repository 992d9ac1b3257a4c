"""Real repositories, and fake reviewers to read them."""

import json
import subprocess

from trinity.git.run import IDENTITY

PASS = {"decision": "PASS", "weighted_score": 9, "blocking": [], "advisories": []}
FIX = {**PASS, "decision": "FIX", "weighted_score": 4, "blocking": [{"title": "Off by one", "evidence": "app.py:1"}]}
# Gives a fake agent `prompt`, however it arrives, and `say(block)`.
READS = """
prompt = sys.argv[-1] if sys.argv[1:] else sys.stdin.read()
if "Prompt file: " in prompt[:200]:
    prompt = open(prompt.rpartition("Prompt file: ")[2]).read()
def say(block):
    print("```json\\n" + json.dumps(block) + "\\n```")
"""


def reviewer(block=PASS, before=""):
    seen = "note('seen', {'prompt': prompt, 'cwd': os.getcwd(), 'files': sorted(os.listdir())})"
    return f"{READS}\n{seen}\n{before}\nsay({block!r})"


def fence(block):
    return f"```json\n{json.dumps(block)}\n```"


def git(folder, *args):
    plain = ["-c", "commit.gpgsign=false", "-c", "core.hooksPath=/dev/null", "-c", "color.ui=false"]
    env = {**IDENTITY, "HOME": "/nonexistent", "PATH": "/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin"}
    return subprocess.check_output(["git", "-C", folder, *plain, *args], env=env, text=True).strip()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def commit(folder, files=()):
    if not (folder / ".git").exists():
        folder.mkdir(exist_ok=True)
        git(folder, "init", "-q", "-b", "main")
    write(folder, dict(files))
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "work", "--allow-empty")
    return git(folder, "rev-parse", "HEAD")


def changed_project(user):
    commit(user.project, {"app.py": "x = 1\n"})
    write(user.project, {"app.py": "x = 2\n"})


def everything(folder):
    """Every byte of a checkout and of its .git, less Trinity's own files."""
    ours = (".trinity", ".claude")
    paths = (path for path in folder.rglob("*") if path.is_file() and path.relative_to(folder).parts[0] not in ours)
    return {path: path.read_bytes() for path in paths}


def make_hostile(user):
    """Settings that break a careless caller of git. There is no identity either."""
    trap = user.script("trap", "note('trapped', sys.argv); sys.exit(1)")
    for hook in ("post-checkout", "pre-commit", "reference-transaction", "post-index-change"):
        user.script(f"hooks/{hook}", "note('trapped', sys.argv); sys.exit(1)")
    (user.home / "attributes").write_text("* diff=trap\n")
    (user.home / ".gitconfig").write_text(
        f"[core]\nhooksPath = {user.bin / 'hooks'}\nattributesFile = {user.home / 'attributes'}\nsafecrlf = true\n"
        f'[diff]\nexternal = {trap}\nnoprefix = true\nmnemonicPrefix = true\n[diff "trap"]\ntextconv = {trap}\n'
        f"[color]\nui = always\ndiff = always\n[commit]\ngpgSign = true\n[gpg]\nprogram = {trap}\n"
        "[user]\nuseConfigOnly = true\n[status]\nshowUntrackedFiles = no\n[apply]\nwhitespace = error\n"
    )
