"""A reviewer's copy that is made out of an earlier one is just as a new one would be."""

import os
import shutil
import stat
from types import SimpleNamespace

import pytest

from trinity import limits
from trinity.changes.freeze import Selection, freeze
from trinity.errors import TrinityError
from trinity.flows.panel import copies, spare_copies
from trinity.flows.panel.excerpt import excerpt
from trinity.git import copying
from trinity.git.store import Store

from repos import commit, git, reviewer, write

KEY = "sk-" + "b2" * 15
FILES = {f"{folder}/{name}": f"{folder} {name}\n" for folder in "abcdefgh" for name in ("x.py", "deep/y.py")}
FILES |= {"still/z.py": "z\n", "top.py": "1\n", "same.py": "1\n", "keys.py": f"key = '{KEY}'\n", "file": "1\n"}
FILES |= {".claude/settings.json": '{"hooks": {"a": 1}}', "CLAUDE.md": "old\n", ".gitignore": "*.log\n"}


@pytest.fixture
def project(user, monkeypatch):
    monkeypatch.setattr(limits, "SPARE_COPY_FILES", 1)
    commit(user.project, FILES)
    return user.project


def make(user):
    """A review's copy of the working tree, and a function that ends that review."""
    root, folder = str(user.project), user.state / "flows" / os.urandom(4).hex()
    store = Store.create(str(folder / "store"), root)
    shown = excerpt(store, freeze(root, store, Selection(), root, str(user.db)), limits.DIFF_BYTES)
    copies.make(store, shown.trees, [str(folder / "copies" / "shared")])
    flow = SimpleNamespace(id=folder.name, folder=str(folder))
    return folder / "copies" / "shared", lambda: spare_copies.keep(flow, store, str(folder / "copies"))


def contents(copy):
    """All that a reviewer can tell of a copy, but for its times."""
    found = {"": copy.stat().st_mode, "status": git(copy, "status", "--porcelain", "--ignored")}
    for path in copy.rglob("*"):
        name, facts = str(path.relative_to(copy)), path.lstat()
        if not name.startswith((".git/objects/", ".git/index", ".git/refs/heads/", ".git/logs/")):
            found[name] = facts.st_mode, stat.S_ISREG(facts.st_mode) and (facts.st_nlink, path.read_bytes())
    objects = git(copy, "cat-file", "--batch-all-objects", "--batch-check").splitlines()
    return found, git(copy, "ls-files", "-sv"), {row for row in objects if " commit " not in row}


def meddle(user, copy):
    then = (copy / "same.py").stat()
    write(copy, {"same.py": "2\n", "new.txt": "1", "a/deep/run.log": "1", "b/.git/HEAD": "1", ".git/hooks/x": "1"})
    os.utime(copy / "same.py", ns=(then.st_atime_ns, then.st_mtime_ns))
    write(copy, {".git/info/exclude": "new.txt\n"})
    git(copy, "update-index", "--assume-unchanged", "same.py")
    git(copy, "hash-object", "-w", "new.txt")
    git(copy, "config", "core.pager", "x")
    (copy / "c/x.py").chmod(0o600)
    (copy / "c/deep").chmod(0o500)
    (copy / "d/x.py").unlink()
    (copy / "empty").mkdir()
    os.mkfifo(copy / "pipe")
    for old, new in (("e", "aside"), ("f", "e"), ("aside", "f")):
        (copy / old).rename(copy / new)
    shutil.rmtree(copy / "g")
    (copy / "g").symlink_to(user.project / "g")
    os.link(copy / "h/x.py", user.home / "link")
    copy.chmod(0o755)


def test_nothing_of_an_earlier_review_survives(user, project):
    write(project, {"gone/first.py": "1\n", "top.py": "2\n", "CLAUDE.md": "new\n"})
    first, end = make(user)
    untouched = (first / "still/z.py").stat().st_ctime_ns
    assert KEY in (first / "keys.py").read_text()
    meddle(user, first)
    end()
    shutil.rmtree(project / "gone")
    (project / "file").unlink()
    (project / "h/deep/y.py").chmod(0o755)
    write(project, {"top.py": "1\n", "keys.py": FILES["keys.py"] + "more = 1\n", "file/inner.py": "1\n"})
    (second, end), (fresh, _) = make(user), make(user)  # the one spare copy is in use, so the other is new
    assert (second / "still/z.py").stat().st_ctime_ns == untouched != (fresh / "still/z.py").stat().st_ctime_ns
    assert contents(second) == contents(fresh) and KEY not in (second / "keys.py").read_text()
    assert (project / "g/x.py").exists()
    end()
    assert contents(make(user)[0]) == contents(fresh)


@pytest.mark.parametrize("fault", ["restart", "index", "symlink"])
def test_a_copy_that_cannot_be_vouched_for_is_made_anew(user, project, monkeypatch, fault):
    first, end = make(user)
    expected, written = contents(first), (first / "top.py").stat().st_ctime_ns
    end()
    (spare,) = (user.state / "copies").iterdir()
    if fault == "restart":
        monkeypatch.setattr(copying, "_booted", lambda: 0.0)
    elif fault == "index":
        (spare / "index").write_bytes((project / ".git/index").read_bytes())
    else:
        shutil.rmtree(spare / "files")
        (spare / "files").symlink_to(project)
    second, _ = make(user)
    assert contents(second) == expected and (second / "top.py").stat().st_ctime_ns > written
    assert git(project, "status", "--porcelain") == ""


def test_only_the_newest_are_kept_and_a_full_disk_frees_them(user, project, monkeypatch):
    monkeypatch.setattr(limits, "SPARE_COPIES", 2)
    for _, end in [make(user) for _ in range(3)]:
        end()
    assert len(os.listdir(user.state / "copies")) == 2
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(TrinityError, match="No space"):
        make(user)
    assert not os.listdir(user.state / "copies")


def test_a_review_leaves_its_copies_to_the_next_and_a_continued_one_has_its_old_folder(user):
    commit(user.project, {f"many/{n}.txt": "" for n in range(limits.SPARE_COPY_FILES)})
    write(user.project, {"app.py": "x = 1\n"})
    fails_once = "os.path.exists(NOTES + '/failed') or (note('failed'), open('left.txt', 'w'), sys.exit(1))"
    user.agent("judge", reviewer(before=f"note('written', os.stat('many/0.txt').st_ctime_ns); {fails_once}"))
    user.run("review", "--providers", "judge", code=3)
    user.run("continue", user.sql("SELECT id FROM tasks")[0][0])
    first, second = user.noted("seen")
    assert first["cwd"] == second["cwd"] and first["files"] == second["files"] == [".git", "app.py", "many"]
    assert max(user.noted("written")) < os.stat(user.notes / "failed").st_ctime_ns
    assert len(os.listdir(user.state / "copies")) == 2 and not list(user.state.glob("flows/*/copies-*"))
