"""What a checkpoint keeps, and what a run is said to have changed or lost."""

import os
import subprocess
import time

import pytest
from checkouts import LINES, files_of, run_in, shell, state_of, with_uncommitted_work

from trinity import limits
from trinity.changes import losses, runs, trees, undoing
from trinity.changes.disk import Copies

from repos import commit, everything, git, make_hostile, write

COLLECT = "git reflog expire --expire=now --all; git gc -q --prune=now"


def patch_of(change, tmp_path):
    with open(tmp_path / "patch", "wb") as file, Copies.opened() as copies:
        trees.write_patch(change, copies, file)
    return (tmp_path / "patch").read_text()


@pytest.mark.parametrize(
    ("script", "discarded"),
    [
        (
            f"git reset -q --hard; git clean -fdxq; {COLLECT}",
            ".env, both.txt, data/rows.txt, deleted.txt, edited.txt, new/notes.txt, staged.txt",
        ),
        (
            f"git stash -uq; git stash drop -q; {COLLECT}",
            "both.txt, deleted.txt, edited.txt, new/notes.txt, staged.txt",
        ),
        ("git checkout -q edited.txt; echo agent >> edited.txt", "edited.txt"),
        ("git checkout -q edited.txt; sed -i.old 1d edited.txt; rm *.old", "edited.txt"),
        (f"git reset -q; {COLLECT}", "both.txt"),
        ("echo KEY= > .env", ".env"),
        ("rm -r new; ln -s / new", "new/notes.txt"),
    ],
)
def test_discarded_work_is_named_and_comes_back(user, script, discarded):
    with_uncommitted_work(user.project)
    before = state_of(user.project)
    with run_in(user) as run:
        shell(user.project, script)
    after = state_of(user.project)
    assert f"discarded in {discarded}. `trinity undo {run.id}`" in run.warnings
    assert undoing.undo(run.id, run.change).left == [] and state_of(user.project) == before
    undoing.redo(run.id, ".")
    assert state_of(user.project) == after


@pytest.mark.parametrize(
    "script",
    [
        "echo agent >> edited.txt; echo more >> new/notes.txt; echo A=1 >> .env",
        "git add -A",
        "mv new/notes.txt notes.md",
        "cat new/notes.txt >> clean.txt; rm -r new",
        "sed -i.old 's/my line/  my  line/' edited.txt; rm *.old",
        "rm clean.txt",
        "sed -i.old 's/my line/my lines/' edited.txt; echo 3,4 > data/rows.txt; rm *.old",
    ],
)
def test_work_that_is_built_on_or_moved_is_not_called_lost(user, script):
    with_uncommitted_work(user.project)
    with run_in(user) as run:
        shell(user.project, script)
    assert "Uncommitted work" not in run.warnings and (run.change.edits or run.change.staged)


def test_a_checkpoint_only_reads_the_repository_and_runs_no_hook(user):
    with_uncommitted_work(user.project)
    make_hostile(user)

    def times():
        return {path: path.stat().st_mtime_ns for path in user.project.rglob("*")}

    before = everything(user.project), times()
    with run_in(user) as run:
        pass
    assert (everything(user.project), times()) == before and not user.noted("trapped")
    assert (run.changes, run.warnings) == ({}, "")


def test_changes_are_the_runs_own_whether_or_not_it_commits(user, tmp_path):
    with_uncommitted_work(user.project)
    start = git(user.project, "rev-parse", "--short=10", "HEAD")
    write(user.project, {"__pycache__/a.pyc": "", ".claude/trinity-zc.json": "{}"})
    with run_in(user) as run:
        shell(user.project, "echo x >> clean.txt; echo y > 'né w'; git add -A; git commit -qm all; rm staged.txt")
    assert run.changes == {"clean.txt": "modified", "né w": "added", "staged.txt": "deleted"}
    assert f"The branch moved during this run, from main at {start} to main at" in run.warnings
    assert "my line" not in patch_of(run.change, tmp_path)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("script", "said"),
    [
        (f"git reset -q --hard HEAD~; {COLLECT}", "no longer has 1 of its commits"),
        ("rm -rf .git *", "can no longer read"),
    ],
)
def test_files_come_back_though_their_commits_were_destroyed(user, packed, script, said):
    commit(user.project, {"a.txt": "old\n"})
    commit(user.project, {"a.txt": "committed only here\n", "b.txt": "b\n"})
    write(user.project, {"new.txt": "new\n"})
    shell(user.project, "git gc -q" if packed else "true")
    before = files_of(user.project)
    with run_in(user) as run:
        shell(user.project, script)
    assert said in run.warnings and not os.path.exists(f"{run.folder}/objects")
    undoing.undo(run.id, run.change)
    assert files_of(user.project) == before


def test_without_its_commit_uncommitted_work_still_comes_back(user, monkeypatch):
    monkeypatch.setattr(limits, "LOOSE_OBJECTS", 0)
    commit(user.project, {"a.txt": "old\n"})
    write(user.project, {"a.txt": "mine\n"})
    with run_in(user) as run:
        shell(user.project, f"git checkout -q .; git commit -q --amend -m other; {COLLECT}")
    assert "only uncommitted work was compared" in run.warnings
    undoing.undo(run.id, run.change)
    assert (user.project / "a.txt").read_text() == "mine\n"


@pytest.mark.parametrize(
    "script", ["echo KEY=new > .env", "rm .env", "rm .gitignore", "git add -f .env; echo B=2 >> .env"]
)
def test_an_ignored_file_reaches_no_diff(user, tmp_path, script):
    with_uncommitted_work(user.project)
    with run_in(user) as run:
        shell(user.project, script)
    assert "hunter2" not in patch_of(run.change, tmp_path) and ".env" not in run.changes
    kept = [path for path in (user.state / "checkpoints").rglob("*") if path.is_file()]
    assert kept and all(path.stat().st_mode & 0o077 == 0 for path in kept)


def test_what_is_too_large_is_noted_so_that_its_loss_is_told(user, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "IGNORED_FILES", 2)
    with_uncommitted_work(user.project)
    write(user.project, {"big.bin": "x" * 1001, "big.csv": "x" * (limits.MB + 1), "data/a": "", "data/b": ""})
    write(user.project, {"node_modules/x/index.js": "", "__pycache__/a.pyc": ""})
    with run_in(user) as run:
        shell(user.project, "git clean -fdxq")
    assert "too large for the checkpoint to bring back: big.bin, big.csv, data/." in run.warnings
    assert "installed or built again: node_modules/." in run.warnings and "pycache" not in run.warnings
    assert undoing.undo(run.id, run.change).left == ["big.bin", "big.csv", "data/", "node_modules/"]
    assert (user.project / ".env").exists()


def test_files_that_only_stop_being_ignored_are_not_new_and_survive_undo(user):
    with_uncommitted_work(user.project)
    write(user.project, {"node_modules/x/index.js": "", "big.csv": "x" * (limits.MB + 1)})
    before = files_of(user.project)
    with run_in(user) as run:
        (user.project / ".gitignore").unlink()
    assert run.changes == {".gitignore": "deleted"}
    undoing.undo(run.id, run.change)
    assert files_of(user.project) == before


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_edits_that_git_is_told_to_overlook_are_kept(user, flag):
    commit(user.project, {"local.ini": "default\n"})
    git(user.project, "update-index", flag, "local.ini")
    write(user.project, {"local.ini": "mine\n"})
    with run_in(user) as run:
        write(user.project, {"local.ini": "default\n"})
    assert "discarded in local.ini" in run.warnings


@pytest.mark.parametrize("script", ["git -C lib reset -q --hard; echo x >> lib/b.txt", "rm -rf lib; mkdir lib"])
def test_work_inside_a_submodule_is_kept(user, script):
    commit(user.home / "lib", {"a.txt": "a\n", "b.txt": "b\n"})
    commit(user.project)
    git(user.project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib")
    commit(user.project)
    write(user.project, {"lib/a.txt": "mine\n"})
    before = files_of(user.project)
    with run_in(user) as run:
        shell(user.project, script)
    assert list(run.changes) == ["lib/a.txt", "lib/b.txt"] and "discarded in lib/a.txt" in run.warnings
    undoing.undo(run.id, run.change)
    assert files_of(user.project) == before


@pytest.mark.parametrize("options", ["", "--object-format=sha256"])
def test_a_repository_without_a_commit(user, options):
    shell(user.project, f"git init -q {options}; echo staged > a; git add a; echo edited > a; echo b > b")
    before = state_of(user.project)
    with run_in(user) as run:
        shell(user.project, f"git rm -qf a; rm b; {COLLECT}")
    undoing.undo(run.id, run.change)
    assert state_of(user.project) == before and git(user.project, "show", ":a") == "staged"


def test_a_clean_file_comes_back_as_git_checks_it_out(user, tmp_path):
    commit(user.project, {".gitattributes": "*.txt text eol=crlf\n", "a.txt": "one\r\ntwo\r\n"})
    with run_in(user) as run:
        write(user.project, {"a.txt": "one\r\n2\r\n"})
    assert "-one" not in patch_of(run.change, tmp_path)
    undoing.undo(run.id, run.change)
    assert (user.project / "a.txt").read_bytes() == b"one\r\ntwo\r\n"


def test_the_patch_is_one_that_git_applies(user, tmp_path):
    commit(user.project, {"a.txt": LINES, "b.bin": b"\0\1", "run.sh": "true\n"})
    git(user.home, "clone", "-q", "project", "clone")
    with run_in(user) as run:
        shell(user.project, "mv a.txt z.txt; printf '\\0\\2' > b.bin; chmod +x run.sh; ln -s z.txt link; : > 'a\n\"b'")
    subprocess.run(
        ["git", "apply"], input=patch_of(run.change, tmp_path), text=True, cwd=user.home / "clone", check=True
    )
    assert files_of(user.home / "clone") == files_of(user.project)


def test_runs_that_overlap_do_not_claim_each_others_edits(user):
    commit(user.project, {"first.txt": "1\n", "both.txt": "1\n"})
    wrote = {}
    with run_in(user, written=lambda folder: wrote.get(folder, ())) as long:
        write(user.project, {"first.txt": "2\n"})
        with run_in(user, written=lambda folder: wrote.get(folder, ())) as short:
            write(user.project, {"both.txt": "2\n", "tool.txt": "2\n"})
            wrote[short.folder] = {str(user.project / "tool.txt")}
        write(user.project, {"last.txt": "2\n"})
    assert (list(long.changes), list(short.changes)) == (["first.txt", "last.txt"], ["tool.txt"])
    assert f"overlapped with task {short.id}" in long.warnings and f"overlapped with task {long.id}" in short.warnings
    assert "not counted: both.txt." in short.warnings
    assert len(runs.change_of([long.folder, short.folder]).edits) == 4
    assert [each.path for each in runs.change_of([short.folder], everything=True).edits] == ["both.txt", "tool.txt"]
    with run_in(user) as later:
        pass
    assert later.warnings == ""


def test_a_run_that_was_found_lost_does_not_claim_what_was_edited_long_after(user):
    commit(user.project, {"a.txt": "1\n"})
    with run_in(user, until=time.time() - 60) as run:
        write(user.project, {"a.txt": "2\n"})
    assert run.changes == {} and "not counted: a.txt" in run.warnings


@pytest.mark.parametrize("script", ["mv big.csv other.csv", "mv big.csv big.txt", "mv data moved"])
def test_undo_never_deletes_what_may_be_a_moved_file_without_a_copy(user, tmp_path, monkeypatch, script):
    monkeypatch.setattr(limits, "IGNORED_FILES", 1)
    with_uncommitted_work(user.project)
    write(user.project, {"big.csv": "x" * (limits.MB + 1), "data/more.txt": "private\n"})
    with run_in(user) as run:
        shell(user.project, script)
    after = files_of(user.project)
    assert undoing.undo(run.id, run.change).left and files_of(user.project) == after
    assert patch_of(run.change, tmp_path) == ""


@pytest.mark.parametrize(
    ("script", "lost"),
    [("rm data/raw/a", "data/"), (": > big.csv", "big.csv"), ("git clean -ffdq clone", "clone/.git/")],
)
def test_a_loss_without_a_copy_counts_as_discarded(user, monkeypatch, script, lost):
    monkeypatch.setattr(limits, "IGNORED_FILES", 1)
    with_uncommitted_work(user.project)
    write(user.project, {"big.csv": "x" * (limits.MB + 1), "data/raw/a": "", "data/raw/b": ""})
    commit(user.project / "clone", {"a": "a"})
    with run_in(user) as run:
        shell(user.project, script)
    with Copies.opened() as copies:
        assert losses.of(run.change, copies)[:3] == ([lost], [], [lost])


@pytest.mark.parametrize("others", [{}, {".gitattributes": "*.txt text eol=crlf\n", "d/b.txt": "b\r\n"}])
def test_a_file_comes_back_under_the_attributes_from_before(user, others):
    commit(user.project, {"a.md": LINES, **others})
    before = everything(user.project)
    with run_in(user) as run:
        shell(user.project, "echo '*.md text eol=crlf' > .gitattributes; echo more >> a.md; rm -rf d")
    undoing.undo(run.id, run.change)
    assert everything(user.project) == before


def test_what_a_filter_keeps_out_of_commits_and_a_decomposed_name_are_kept(user):
    commit(user.project, {".gitattributes": "*.nb filter=strip\n", ".gitignore": "data/\n"})
    git(user.project, "config", "filter.strip.clean", "grep -v ^OUT")
    commit(user.project, {"a.nb": "code\nOUT 42\n", "data/cafe\u0301.txt": "mine\n"})
    before = files_of(user.project)
    with run_in(user) as run:
        shell(user.project, "rm -r a.nb data")
    undoing.undo(run.id, run.change)
    assert "discarded in a.nb, data/cafe" in run.warnings and files_of(user.project) == before


def test_a_dropped_stash_is_told(user):
    with_uncommitted_work(user.project)
    git(user.project, "stash")
    stash = git(user.project, "rev-parse", "stash")
    with run_in(user) as run:
        git(user.project, "stash", "clear")
    assert f"`git stash apply {stash}`" in run.warnings
