"""Every way of getting Trinity, from a fresh clone. These need a package index."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from mcp_support import request

from support import ROOT, ZIPAPP, User

PYTHONS = os.environ.get("TRINITY_TEST_PYTHONS", "").split() or [sys.executable]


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


@pytest.mark.parametrize("source", ["checkout", "wheel", "git"])
def test_pip_gives_a_working_command(clone, stranger, tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv/bin/pip", "-q"]
    target = {"checkout": ".", "git": f"git+{clone.as_uri()}"}.get(source)
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, "."], cwd=clone, check=True)
        (target,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", target], cwd=clone, check=True)
    command = [tmp_path / "venv/bin/trinity", "zc", "--wait", "mock", "hello"]
    assert b"[mock:mock]" in subprocess.check_output(command, cwd=stranger.project, env=stranger.env)


def test_make_does_its_own_set_up(clone, stranger):
    def make(*args):
        env = {**os.environ, "HOME": str(stranger.home), "PATH": stranger.env["PATH"]}
        for tool in ("touch", "rm"):
            if not (stranger.bin / tool).exists():
                (stranger.bin / tool).symlink_to(shutil.which(tool))
        return subprocess.check_output(["make", *args], cwd=clone, env=env, text=True)

    assert "[mock:mock] completed task" in make("demo")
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
