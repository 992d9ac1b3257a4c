"""What a worktree is provided with, and the environment in which it runs its own code."""

import os
import shutil
import subprocess
import sys
import venv
from contextlib import closing
from pathlib import Path

import pytest

from trinity.bus.store import Bus
from trinity.changes.worktrees import dependencies, diffing, lifecycle, removal, repair, venvs
from trinity.changes.worktrees.copying import Relocation
from trinity.changes.worktrees.records import WorktreeIndex

from repos import commit, everything, git, write

SITE = f"lib/python{sys.version_info[0]}.{sys.version_info[1]}/site-packages"
PACKAGE = {"src/calc/__init__.py": "", "pyproject.toml": ""}
FINDER = """
import importlib.util, sys
MAPPING = {{"calc": "{0}/src/calc"}}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
"""


def install(place, project, finder=False):
    """A venv with an editable install of `project`, and a script that prints where that is imported from."""
    venv.create(place, symlinks=True)
    (place / ".gitignore").unlink(missing_ok=True)
    hook = {"calc.pth": "import __editable___calc_finder\n", "__editable___calc_finder.py": FINDER.format(project)}
    write(place / SITE, hook if finder else {"calc.pth": f"{project}/src\n"})
    write(
        place, {"bin/where": f"#!{place}/bin/python\nimport calc, sys\nprint(calc.__file__, sys.prefix, sep='\\n')\n"}
    )
    (place / "bin/where").chmod(0o755)


def create(user, root=None):
    record = lifecycle.create(WorktreeIndex(root), str(user.project), "a task", "agent", "t")
    return record, Path(record.worktree_path)


def environment(user, folder, **given):
    env = {**os.environ, **given}
    return {**env, **dependencies.environment(str(user.project), str(folder), env)}


def where(program, env):
    return subprocess.check_output([program], env=env, text=True).splitlines()


def is_unchanged(record):
    with diffing.diff(record) as (found, _):
        return (found.stat, found.untracked_files, found.ignored_files) == ("", [], []) and not removal.only_there(
            record
        )


def test_the_projects_venv_is_copied_and_is_no_part_of_the_change_though_git_does_not_ignore_it(user, tmp_path):
    commit(user.project, {**PACKAGE, ".gitignore": "__pycache__\n"})
    install(user.project / ".venv", user.project)
    record, tree = create(user, str(tmp_path / "with a space"))
    env = environment(user, tree)
    assert where("where", env) == [f"{tree}/src/calc/__init__.py", f"{tree}/.venv"]
    assert env["TRINITY_CHECKOUT"] == str(user.project) and git(tree, "status", "--porcelain") == ""
    (tree / ".venv" / SITE / "calc.pth").write_text("")
    (tree / ".venv/.gitignore").unlink()
    git(tree, "add", "-A")
    assert (user.project / ".venv" / SITE / "calc.pth").read_text() and is_unchanged(record)
    assert removal.cleanup(WorktreeIndex(str(tmp_path / "with a space")), record) == (True, False, None, None)


@pytest.mark.parametrize(("link", "module"), [("calc", "calc/__init__.py"), ("Tool.py", "Tool.py")])
def test_python_is_found_to_import_from_the_checkout_through_a_link(user, tmp_path, link, module):
    commit(user.project, {module: ""})
    (site := tmp_path / "site").mkdir()
    env, tracked = {**os.environ, "PYTHONPATH": str(site)}, ["a.py", module, "z.py"]
    assert venvs.imported_from(str(user.project), str(user.notes), tracked, env) is None
    (site / link).symlink_to(user.project / link)
    assert venvs.imported_from(str(user.project), str(user.notes), tracked, env) == str(user.project / link)


@pytest.mark.parametrize("finder", [False, True])
def test_an_active_venv_outside_the_project_imports_the_worktree(user, tmp_path, monkeypatch, finder):
    commit(user.project, PACKAGE)
    install(outside := tmp_path / "env", user.project, finder)
    monkeypatch.setenv("VIRTUAL_ENV", str(outside))
    monkeypatch.setenv("PATH", f"{outside}/bin:{os.environ['PATH']}")
    _, tree = create(user)
    env = environment(user, tree)
    assert where("where", env) == [f"{tree}/src/calc/__init__.py", f"{tree}/.trinity-env/.venv"]
    assert where(outside / "bin/where", env) == [f"{tree}/src/calc/__init__.py", str(outside)]
    assert f"imports from {user.project}/src" in dependencies.foreign_code(str(user.project), str(tree), os.environ)
    assert dependencies.foreign_code(str(user.project), str(tree), env) is None
    venv.create(tree / ".venv", symlinks=True)  # as a set-up would
    assert environment(user, tree)["VIRTUAL_ENV"] == f"{tree}/.venv"


def test_the_checkout_gets_its_own_venv_unless_one_is_active_or_it_came_with_the_clone(user, tmp_path):
    commit(user.project, PACKAGE)
    for place in (user.project / ".venv", tmp_path / "env"):
        write(place, {"pyvenv.cfg": ""})
    assert environment(user, user.project)["PATH"].startswith(f"{user.project}/.venv/bin:")
    assert environment(user, user.project, VIRTUAL_ENV=str(tmp_path / "env"))["PATH"] == os.environ["PATH"]
    commit(user.project)
    assert [environment(user, each)["PATH"] for each in (user.project, create(user)[1])] == [os.environ["PATH"]] * 2


def test_a_venv_that_was_made_among_the_projects_code_is_not_copied_over_it(user, monkeypatch):
    commit(user.project, {"app/main.py": "committed"})
    write(user.project, {"app/main.py": "edited", "app/pyvenv.cfg": ""})
    monkeypatch.setenv("VIRTUAL_ENV", str(user.project / "app"))
    assert [path.read_text() for path in create(user)[1].rglob("main.py")] == ["committed"]


def test_no_link_in_node_modules_leads_to_the_users_files(user, tmp_path):
    commit(user.project, {"package.json": "{}", "packages/a/package.json": "{}"})
    write(user.project, {"node_modules/x/cli.js": "", "packages/a/node_modules/y/index.js": ""})
    write(tmp_path, {"library/index.js": "theirs"})
    (tmp_path / "global").symlink_to(user.project / "packages/a")
    links = {"a": "../packages/a", "b": tmp_path / "global", "c": tmp_path / "library", "cli": "x/cli.js"}
    for name, target in links.items():
        (user.project / "node_modules" / name).symlink_to(target)
    record, tree = create(user)
    found = [str((tree / "node_modules" / name).resolve().relative_to(tree)) for name in links]
    assert found == ["packages/a", "packages/a", "node_modules/c", "node_modules/x/cli.js"]
    assert (tree / "node_modules/c/index.js").read_text() == "theirs" and is_unchanged(record)
    assert (tree / "packages/a/node_modules/y/index.js").stat().st_nlink == 1
    assert dependencies.foreign_code(str(user.project), str(tree), {}) is None
    shutil.rmtree(tree / "node_modules")
    (tree / "node_modules").symlink_to(user.project / "node_modules")
    assert "leads to" in dependencies.foreign_code(str(user.project), str(tree), {})


def test_search_paths_and_cargos_folder_are_the_worktrees(user, tmp_path):
    commit(user.project, {"bin/tool": "", "lib/a.js": "", "Cargo.toml": "", ".gitignore": "/tools\n"})
    write(user.project, {"tools/lint": ""})
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked/mine").symlink_to(user.project / "bin/tool")
    _, tree = create(user)
    given = {"PATH": f"{user.project}/bin:{user.project}/tools:{tmp_path}/linked", "NODE_PATH": f"{user.project}/lib"}
    env = environment(user, tree, CARGO_TARGET_DIR=str(tmp_path), **given)
    found = [Path(shutil.which(name, os.F_OK, env["PATH"])).resolve() for name in ("tool", "mine", "lint")]
    assert found == [tree / "bin/tool", tree / "bin/tool", user.project / "tools/lint"]
    assert (env["NODE_PATH"], env["CARGO_TARGET_DIR"]) == (f"{tree}/lib", f"{tree}/.trinity-env/target")
    assert dependencies.foreign_code(str(user.project), str(tree), env) is None
    for name, value in {**given, "CARGO_TARGET_DIR": str(tmp_path)}.items():
        assert name in dependencies.foreign_code(str(user.project), str(tree), {name: value})
    (tree / "bin/tool").unlink()
    assert "linked/mine, which leads" in dependencies.foreign_code(str(user.project), str(tree), env)
    write(tree, {"go.work": f"use {user.project}/lib\n"})
    assert "go.work names" in dependencies.foreign_code(str(user.project), str(tree), {})


def test_included_and_generated_files_come_along_and_only_an_edited_one_counts_as_work(user):
    commit(user.project, {**PACKAGE, ".gitignore": "_version.py\n*.egg-info\n/data\n*.key\n"})
    wanted = dict.fromkeys((".env", "data/a b.csv", "src/calc/_version.py", "src/calc.egg-info/PKG-INFO"), "1")
    write(user.project, {**wanted, "data/big.csv": "", "my.key": "", "draft.txt": "", "data/.gitignore": ""})
    write(user.project, {".worktreeinclude": "\ufeff.env\r\n*.csv\r\n!big.csv\r\ndraft.txt\r\n"})
    with open(user.project / ".gitignore", "a") as rules:
        rules.write(".env\n")  # not committed, so the worktree does not ignore it
    record, tree = create(user)
    assert set(git(tree, "ls-files", "--others").splitlines()) == {*wanted, ".trinity-env/.gitignore"}
    write(user.project, dict.fromkeys(wanted, "2"))
    assert is_unchanged(record)
    write(tree, {".env": "the agent's"})
    assert removal.only_there(record) == ".env, which git ignores"


def test_submodules_come_from_the_checkouts_objects_and_follow_a_move(user, tmp_path, monkeypatch):
    add = ("-c", "protocol.file.allow=always", "submodule", "--quiet")
    commit(tmp_path / "inner", {"deep.txt": "deep"})
    for parent, name in ((tmp_path / "lib", "inner"), (user.project, "lib")):
        commit(parent, {"a.txt": ""})
        git(parent, *add, "add", str(tmp_path / name))
        commit(parent)
    git(user.project, *add, "update", "--init", "--recursive")
    for name in ("lib", "inner"):
        shutil.rmtree(tmp_path / name)
    before = everything(user.project / ".git/modules")
    record, tree = create(user)
    assert (tree / "lib/inner/deep.txt").read_text() == "deep" and is_unchanged(record)
    git(tree, "submodule", "update", "--init", "--recursive")  # as a set-up may
    write(tree, {"lib/a.txt": "edited"})
    assert everything(user.project / ".git/modules") == before
    monkeypatch.chdir(user.project.rename(tmp_path / "moved"))
    with closing(Bus(str(user.db))) as bus:
        record = repair.reconnected(bus, WorktreeIndex(), record)
    assert git(tree / "lib", "status", "--porcelain") == "M a.txt"
    git(tree / "lib", "checkout", ".")
    assert removal.cleanup(WorktreeIndex(), record).removed
    (tmp_path / "moved").rename(user.project)


def test_only_whole_paths_are_relocated():
    relocation = Relocation({"/p/app": "/p/app/trees/one"})
    text = b"/p/app '/p/app/src' /p/app2 /x/p/app file:///p/app /p/app/trees/one/src"
    moved = b"/p/app/trees/one '/p/app/trees/one/src' /p/app2 /x/p/app file:///p/app/trees/one /p/app/trees/one/src"
    assert relocation.text(text) == moved
