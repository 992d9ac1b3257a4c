"""Every way of getting Trinity, from a fresh clone. These need a package index."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest
from mcp_support import request, value
from picture import PICTURE, plan_of

from trinity import __version__

from repos import PASS, commit, fence, git, write
from support import ROOT, ZIPAPP, User

PYTHONS = os.environ.get("TRINITY_TEST_PYTHONS", "").split() or [sys.executable]
# It passes any review, and does any other task by writing a file that is named after a word of it.
AGENT = f"""
prompt = sys.stdin.read()
if "weighted_score" in prompt:
    print({fence(PASS)!r})
else:
    name = next(word for word in ("verbose", "parser", "format", "CSV", "JSON") if word in prompt)
    open(name, "w").write("done")
    print("Wrote", name)
"""


@pytest.fixture
def stranger(tmp_path):
    return User(tmp_path, tmp_path / "app")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree's files that git would publish, as a repository of their own."""
    folder = tmp_path_factory.mktemp("clone")
    names = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, text=True)
    for name in filter(lambda name: (ROOT / name).is_file(), names.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for args in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "test"]):
        subprocess.run(["git", *args], cwd=folder, check=True)
    return folder


@pytest.fixture(params=["wheel", "git"])
def installed(request, clone, stranger, tmp_path):
    """A user whose `trinity` pip has installed, in a new virtual environment away from the clone."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv/bin/pip", "-q", "--disable-pip-version-check"]
    target = f"git+{clone.as_uri()}"
    if request.param == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, "."], cwd=clone, check=True)
        (target,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", target], cwd=tmp_path, check=True)
    (stranger.bin / "trinity").symlink_to(tmp_path / "venv/bin/trinity")
    return stranger


def example(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_an_installed_command_runs_the_readmes_five_jobs(installed):
    user, project = installed, installed.project
    _, delegate, review, gate, plan, mcp = (block.splitlines() for block in example("README.md", "sh"))

    def run(command, stdin=""):
        words = shlex.split(command, comments=True) if isinstance(command, str) else command
        done = subprocess.run(words, cwd=project, env=user.env, input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    for name in ("codex", "claude"):
        user.script(name, AGENT)
    write(user.home, {".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n"})
    commit(project, {"Makefile": "test:\n\t@true\n", "plan.yaml": example("docs/plans.md", "yaml")[0]})
    assert run("trinity --version") == f"trinity {__version__}\n"

    _, answer, diff, _ = map(run, delegate)
    assert "Wrote verbose" in answer and "+done" in diff and not git(project, "status", "--porcelain")

    write(project, {"mine.py": "x = 1\n"})
    (folder,) = map(run, review)
    assert json.loads((project / folder.strip() / "synthesis.json").read_text())["verdict"] == "ALL_PASS"

    for report in map(json.loads, map(run, gate)):
        assert report["outcome"] == "accepted" and "`make test` passed" in report["acceptance_reason"]

    run(plan[1].replace("ID", json.loads(run(plan[0]))["task_id"]))
    assert set(git(project, "log", "-3", "--format=", "--name-only").split()) == {"CSV", "JSON", "format"}
    assert git(project, "status", "--porcelain") == "?? mine.py"

    (settings,) = map(run, mcp)
    command, arguments = (json.loads(re.search(rf"(?m)^{key} = (.*)", settings)[1]) for key in ("command", "args"))
    call = request(
        "tools/call", name="trinity_change", arguments={"action": "apply", "task_id": report["primary_task"]["id"]}
    )
    with subprocess.Popen(
        [command, *arguments], cwd=project, env=user.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        print(json.dumps(call), file=server.stdin, flush=True)
        reply = json.loads(server.stdout.readline())["result"]
    assert not reply["isError"] and (project / "parser").exists(), value(reply)


def words(text):
    """Ids and times differ between runs of the demo, and so may git's first branch and the order of steps."""
    return Counter(re.sub(r"\b([0-9a-f]{7,12}|(\d+m )?\d+s|main|master)\b", "", text).split())


def check_demo(shown, folder):
    story = ("[mock:mock] completed task", "usage limit", "stats: blocked", "stats: accepted", "$ trinity land")
    assert [*map(shown.index, story)] == sorted(map(shown.index, story))
    assert shown.count("mended to work with the others") == 4 and "Add a command line" in shown
    (page,) = next(folder.glob("trinity-demo-*")).iterdir()
    assert str(page) in shown and all(said in page.read_text() for said in ("<svg", "divides by zero", "OK"))
    drawn = "".join(ElementTree.parse(PICTURE).getroot().itertext())
    assert words(drawn) == words(plan_of(shown)), "run tests/packaging/picture.py"


def test_make_does_its_own_set_up(clone, stranger, tmp_path):
    def make(*args):
        env = {**os.environ, "HOME": str(stranger.home), "PATH": stranger.env["PATH"], "TMPDIR": str(tmp_path)}
        for tool in ("touch", "rm"):
            if not (stranger.bin / tool).exists():
                (stranger.bin / tool).symlink_to(shutil.which(tool))
        return subprocess.check_output(["make", *args], cwd=clone, env=env, text=True)

    check_demo(make("demo"), tmp_path)
    assert not (stranger.state / "bus.db").exists() and not git(clone, "status", "--porcelain")
    assert "Usable providers: mock" in make("install")
    installed = stranger.home / ".claude/skills/trinity-zc/trinity.pyz"
    assert installed.read_bytes() == ZIPAPP.read_bytes()
    make("uninstall")
    assert not installed.parent.exists()


@pytest.mark.parametrize("python", PYTHONS)
def test_one_file_runs_on_every_python(stranger, python):
    """TRINITY_TEST_PYTHONS names the interpreters to try."""
    supported = not subprocess.run([python, "-c", "import sys; sys.exit(sys.version_info < (3, 9))"]).returncode
    command = [python, ZIPAPP, "zc", "--wait", "mock", "hello"]
    done = subprocess.run(command, cwd=stranger.project, env=stranger.env, capture_output=True, text=True)
    if supported:
        assert (done.returncode, done.stderr) == (0, "") and "[mock:mock]" in done.stdout
        listing = json.dumps(request("tools/list")) + "\n"
        reply = subprocess.check_output([python, ZIPAPP, "mcp", "serve"], input=listing, env=stranger.env, text=True)
        assert "trinity_dispatch" in [tool["name"] for tool in json.loads(reply)["result"]["tools"]]
    else:
        assert done.stderr.startswith("trinity: Python 3.9 or newer") and done.stderr.count("\n") == 1
