"""One project: the repository has one config and one trust, from wherever it is reached."""

import hashlib
import json
import os

import pytest

import trinity
from trinity.agents.registry import Registry
from trinity.app import App
from trinity.config import project, trinity_json, trust
from trinity.engine.recovery import after_end
from trinity.errors import TrinityError
from trinity.model import RunResult, Status

from repos import commit, git, reviewer, write
from support import pipeline, write_json

SETTINGS = {"verify": "make test", "providers": {"own": {"cli": "./say"}}, "defaults": {"max_parallel": 3}}
FILES = {"say": "#!/bin/sh\necho said in $PWD\n", "pkg/deep/a.py": "", ".claude/agents/trinity-own.md": ""}


def repository(user, committed=True):
    """Every folder from which the project can be reached."""
    write(user.project, FILES)
    (user.project / "say").chmod(0o755)
    commit(user.project, {".claude/trinity.json": json.dumps(SETTINGS)} if committed else {})
    write_json(user.project_config, SETTINGS)
    tops = [user.project, user.home / "linked", user.project / "inside"]
    for top in tops[1:]:
        git(user.project, "worktree", "add", "-q", top)
    (user.home / "link").symlink_to(user.project / "pkg")
    return [top / below for top in tops for below in ("", "pkg/deep")] + [user.home / "link"]


def registry(folder):
    return App().at(str(folder)).registry


def is_trusted(folder):
    found = registry(folder)
    try:
        allowed = found.guarded_setting("verify").text() == "make test"
    except TrinityError:
        allowed = False
    assert allowed == (not found.find("own").obstacle)
    return allowed


@pytest.mark.parametrize("committed", [True, False])
def test_one_config_and_one_trust_from_everywhere(user, committed):
    folders = repository(user, committed)
    for folder in folders:
        assert registry(folder).config.max_parallel == 3
        assert registry(folder).config.folder_of("verify") == git(folder, "rev-parse", "--show-toplevel")
    for giver, taker in zip(folders, reversed(folders)):
        assert not any(map(is_trusted, folders))
        trust.record(registry(giver).claims())
        assert all(map(is_trusted, folders))
        trust.revoke(registry(taker).claims(), str(taker))


def test_every_way_in_uses_the_project_and_runs_where_it_was_asked_to(user):
    repository(user, committed=False)
    deep, linked = user.project / "pkg/deep", user.home / "linked/pkg"
    assert "not trusted" in user.refused("dispatch", "own", "x", "--wait", "--cwd", deep, cwd=user.notes)
    assert user.json("trust", cwd=deep)["project"] == str(user.project)
    assert user.finish("own", "x", cwd=deep)["result"] == f"said in {deep}"
    done = user.json("dispatch", "own", "x", "--wait", "--cwd", linked, cwd=user.notes)
    assert done["result"] == f"said in {linked}"
    assert user.json("retry", done["id"], "--wait", cwd=user.notes)["result"] == f"said in {linked}"
    user.run("dispatch", "own", "x", cwd=linked)
    assert user.json("worker", "own", "--once", cwd=deep)["result"] == f"said in {linked}"


def test_a_subfolder_overlays_the_top_and_keeps_its_released_trust(user):
    repository(user)
    inner = write_json(user.project / "pkg/.claude/trinity.json", {"verify": "pytest", "sessions": {}})
    write_json(user.project / "pkg/deep/.claude/trinity.json", {"sessions": {"own": {"session_id": "s"}}})
    write_json(user.state / "trust.json", {str(inner): {"verify": hashlib.sha256(b'"pytest"').hexdigest()}})
    found = registry(user.project / "pkg/deep")
    assert (found.guarded_setting("verify").text(), found.config.max_parallel) == ("pytest", 3)
    assert found.config.folder_of("verify") == str(user.project / "pkg")
    assert not is_trusted(user.project)


def test_a_subfolder_cannot_add_to_a_trusted_provider_or_stand_in_for_its_program(user):
    repository(user)
    trust.record(registry(user.project).claims())
    write(user.project, {"pkg/say": ""})
    assert registry(user.project / "pkg").require("own").argv == (f"{user.project}/./say",)
    write_json(user.project / "pkg/.claude/trinity.json", {"providers": {"own": {"env": {"A": "1"}}}})
    assert "not trusted" in registry(user.project / "pkg").find("own").obstacle.message


def test_trust_reaches_no_other_command_and_no_other_repository(user):
    repository(user)
    trust.record(registry(user.project).claims())
    write_json(user.home / "linked/.claude/trinity.json", {"verify": "other", "providers": {"own": {"cli": "true"}}})
    git(user.home, "clone", "-q", user.project, user.project / "nested")
    unpacked = {".git": (user.home / "linked/.git").read_text(), ".claude/trinity.json": json.dumps(SETTINGS), **FILES}
    write(user.home / "unpacked", unpacked)
    assert not any(map(is_trusted, (user.home / "linked", user.project / "nested", user.home / "unpacked")))


def test_the_top_is_the_one_that_git_finds(user):
    commit(user.project, {"a/b": ""})
    git(user.home, "clone", "-q", "--bare", user.project, "bare.git")
    git(user.home / "bare.git", "worktree", "add", "-q", user.home / "one")
    git(user.home / "bare.git", "worktree", "add", "-q", user.home / "two")
    git(user.home, "clone", "-q", "--separate-git-dir", user.home / "apart.git", user.project, "apart")
    git(user.project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", user.home / "bare.git", "module")
    (user.project / "a/.git").mkdir()
    for folder in ("project/a", "one/a", "apart/a", "project/module/a"):
        assert project.find(str(user.home / folder)).top == git(user.home / folder, "rev-parse", "--show-toplevel")
    assert project.find(str(user.home / "one")).identity == project.find(str(user.home / "two/a")).identity


def test_finding_it_starts_no_git_and_outside_a_repository_looks_no_higher(user):
    write_json(user.project_config, SETTINGS)
    (user.project / "pkg").mkdir()
    assert not Registry(trinity_json.load(str(user.project / "pkg"))).find("own")
    commit(user.project)
    os.unlink(user.bin / "git")
    assert Registry(trinity_json.load(str(user.project / "pkg"))).find("own")


def test_an_agents_file_holds_below_its_folder_and_goes_along_once_trusted(user):
    commit(user.project, {"pkg/a": ""})
    user.agents_file("agents.local.json", listed={"command": ["true"]})
    assert registry(user.project / "pkg").find("listed").obstacle and not registry(user.notes).find("listed")
    trust.record(registry(user.project).claims())
    assert registry(user.project / "pkg").require("listed") and registry(user.notes).require("listed")


def test_a_provider_added_in_a_subfolder_is_the_whole_project_s(user):
    commit(user.project, {"pkg/a": ""})
    user.run("providers", "add", "new", "--cli", "true", "--project", cwd=user.project / "pkg")
    assert registry(user.project).require("new")


def test_a_worker_elsewhere_does_not_lift_the_project_s_read_access(user):
    write_json(user.project_config, {"defaults": {"access": "read"}})
    user.run("dispatch", "mock", "x")
    assert user.json("worker", "mock", "--once", cwd=user.notes)["access"] == "read"


@pytest.mark.parametrize(("configured", "queued"), [("read", "read"), ("edit", None)])
def test_every_queued_task_keeps_the_project_s_read_access(user, configured, queued):
    commit(user.project, {"a.py": ""})
    write_json(user.project_config, {"defaults": {"access": configured}})
    agents = user.agents_file("../agents.json", codex="pass", claude_code=reviewer())
    user.run(
        "orchestrate", "x", "--no-run", *pipeline(user, codex="{task}", claude_code="{steps.codex.result}"), *agents
    )
    with App() as context:
        first = context.bus.tasks.unclaimed(1)[0]
        context.bus.tasks.claim(first._replace(output_file=str(user.home / "output")))
        context.bus.tasks.finish(first.id, RunResult(Status.COMPLETED, result="done"))
        after_end(context, first)
    user.run("orchestrate", "x", "--no-run", *agents)
    trinity.TrinityBus().submit_task("user", "mock", "x")
    assert user.sql("SELECT access FROM tasks WHERE held = 0") == [(queued,)] * 4


@pytest.mark.parametrize("folder", ["project/pkg", "linked/pkg"])
def test_a_gate_in_a_subfolder_runs_the_project_s_checks(user, folder):
    commit(user.project, {"pkg/calc": "good"})
    git(user.project, "worktree", "add", "-q", user.home / "linked")
    check = 'grep good "$(git rev-parse --show-toplevel)/pkg/calc"'
    write_json(user.project_config, {"verify": check})
    user.run("trust")
    agents = user.agents_file("../agents.json", codex="open('calc', 'w').write('bad')", claude_code=reviewer())
    user.run("orchestrate", "fix calc", *agents, cwd=user.home / folder, code=1)
    assert user.sql("SELECT prompt, status FROM tasks WHERE prompt LIKE 'grep%'")[0] == (check, "failed")
