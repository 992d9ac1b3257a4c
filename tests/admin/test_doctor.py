"""doctor."""

import json
import socket
import subprocess

import pytest

from trinity import sensitive

from support import ROOT, write_json

KEY = "sk-" + "a1" * 15


def failures(user, *args):
    report = user.json("doctor", *args, code=None)
    failed = {check["name"]: check for check in report["checks"] if not check["ok"]}
    assert all(check["hint"] for check in failed.values())
    assert (report["status"] == "healthy") == (not failed)
    assert sorted(report["blockers_failed"] + report["optional_failed"]) == sorted(failed)
    return {name: check["detail"] for name, check in failed.items()}


def test_a_machine_without_any_cli_is_healthy(user):
    user.declare("optional", "not-installed")
    assert user.json("doctor")["status"] == "healthy"
    assert user.json("doctor", "--onboarding")["optional_failed"] == ["agent_clis"]
    user.configure(presets={"needs": {"providers": ["optional"]}})
    assert "not found" in failures(user)["agents"][0]


def test_the_samples_are_healthy(user):
    samples = ROOT / "tests/samples"
    assert failures(user, "--agents", samples / "agents.json", "--routes", samples / "routes.json") == {}


def test_faults_in_the_set_up_are_failed_checks(user):
    agents = user.agents_file(a={"command": ["no-such-program"]})
    rules = {"x": {"agent": "ghost"}, "y": {"requires": "magic"}}
    routes = write_json(user.project / "routes.json", {"routes": rules, "opposites": {"a": "nobody"}})
    (user.project / "bad.db").write_text("text" * 100)
    failed = failures(user, *agents, "--routes", routes, "--db", "bad.db")
    assert set(failed) == {"sqlite_bus", "routes", "agents"} and len(failed["routes"]) == 3
    user.config.parent.mkdir()
    user.config.write_text("{\n\n,")
    assert "line 3" in failures(user)["config"]
    user.run("doctor", code=1)


def test_contradictory_evidence_is_found(user):
    task = user.finish("mock", "x")
    user.sql("UPDATE tasks SET acceptance_status = 'accepted'")
    assert failures(user) == {"acceptance_consistency": [task["id"]]}


def test_live_probes(user):
    user.agent("locked", "sys.exit('401 Unauthorized')")
    assert failures(user) == {}
    assert failures(user, "--live")["live:locked"].startswith("auth")


@pytest.mark.parametrize("repository", [True, False])
def test_the_scan_covers_what_would_be_published_and_never_prints_a_secret(user, repository):
    files = {".gitignore": "local/", "local/.env": "", "src/a.py": f"x = '{KEY}'", "run.log": "", "ok.md": "hello"}
    files["big.txt"] = "x\n" * 600_000 + KEY
    for name, text in files.items():
        (user.project / name).parent.mkdir(exist_ok=True)
        (user.project / name).write_text(text)
    (user.project / "link").symlink_to("ok.md")
    if repository:
        subprocess.run(["git", "init", "-q"], check=True)
    done = user.run("doctor", "--scan-root", ".", code=1)
    expected = ["possible secret: big.txt", "symlink: link", "runtime file: run.log", "possible secret: src/a.py"]
    assert set(json.loads(done.stdout)["checks"][-1]["detail"]) == {
        *expected,
        *["private file: local/.env"][repository:],
    }
    assert KEY not in done.stdout + done.stderr
    assert failures(user, "--scan-root", "local") == {"public_tree_scan": ["private file: .env"]}


def test_a_missing_scan_root_fails(user):
    assert "not a folder" in failures(user, "--scan-root", "absent")["public_tree_scan"]


def test_our_own_tree_passes_the_scan(user):
    if not (ROOT / ".git").exists():
        pytest.skip("only git knows what would be published")
    (user.home / ".gitconfig").write_text("[safe]\ndirectory = *\n")
    assert failures(user, "--scan-root", ROOT) == {}


@pytest.mark.parametrize(
    ("file", "line", "found"),
    [
        ("a.py", "DB_NAME = 'hunter2'", True),
        ("a.json", '{"NAME": "hunter2"}', True),
        ("a.yml", "my-NAME: hunter2", True),
        ("a.sh", "export MY_NAME=hunter2", True),
        ("a.go", 'NAME := "two words"', True),
        ("a.py", 'NAME: str = b"k8{Qz1x99"', True),
        ("a.php", "'NAME' => '*k8Qz1x99'", True),
        ("a.py", "NAME = os.environ['X']", False),
        ("a.py", "def f(NAME: Optional[str])", False),
        ("a.yml", "id-NAME: write", False),
        ("a.yml", "NAME: ${{ secrets.X }}", False),
        ("a.md", "NAME=<yours>", False),
        ("a.yml", "NAMEs: 4096", False),
    ],
)
@pytest.mark.parametrize("name", ["token", "PASSWORD", "api_key"])
def test_what_counts_as_a_secret(file, line, found, name):
    assert sensitive.found_in(file, line.replace("NAME", name)) == found


def test_the_runtime_root(user):
    assert set(failures(user, "--runtime-root", "absent")) == {"runtime_root"}
    (user.project / "codeproxy.pid").touch()
    assert set(failures(user, "--runtime-root", ".")) == {"runtime_metrics", "retired_runtime_artifacts"}
    (user.project / "codeproxy.pid").rename(user.project / "metrics.jsonl")
    assert failures(user, "--runtime-root", ".") == {}


def test_retired_ports(user):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        port = server.getsockname()[1]
        assert set(failures(user, "--retired-port", port, "--retired-port", 0)) == {"retired_port:0"}
        server.listen()
        assert failures(user, "--retired-port", port) == {f"retired_port:{port}": "still listening"}
