"""`diff`, `undo` and `worktree apply`: one merge, made whole or not at all."""

import errno
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from checkouts import LINES, files_of, run_in, shell, state_of, with_uncommitted_work
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from trinity.app import App
from trinity.changes import places, transaction, undoing
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.errors import TrinityError
from trinity.flows import apply

from repos import commit, git, make_hostile, write
from support import above, pipeline

WIPES = "subprocess.run('git reset -q --hard; git clean -fdq; git gc -q --prune=now', shell=True, check=True)\n"


def test_a_zc_agent_wipes_the_users_work_and_undo_brings_it_back(user):
    with_uncommitted_work(user.project)
    before = state_of(user.project)
    user.agent("wiper", WIPES + "open('clean.txt', 'a').write('agent\\n')")
    said = user.run("zc", "--wait", "wiper", "tidy up").stdout
    assert "Uncommitted work was discarded in both.txt, deleted.txt, edited.txt, new/notes.txt, staged.txt." in said
    assert "clean.txt (modified)" in said and "+agent\n" in user.run("diff", "wiper").stdout
    assert "6 files changed" in user.json("diff", "wiper", "--stat")["stat"]
    after = state_of(user.project)
    done = user.json("undo", "wiper")
    assert state_of(user.project) == before and {"path": "new/notes.txt", "change": "added"} in done["files"]
    assert user.json("undo", "wiper")["files"] == [] and state_of(user.project) == before
    user.run(*done["revert"].split()[1:])
    assert state_of(user.project) == after and "has not been undone" in user.refused("undo", "wiper", "--redo")


@pytest.mark.slow
@pytest.mark.zipapp
@pytest.mark.parametrize("end", ["cancelled", "timeout", "lost", "worker"])
def test_a_run_has_its_checkpoints_however_it_ends(user, end):
    with_uncommitted_work(user.project)
    before = state_of(user.project)
    user.agent("wiper", WIPES + "note('pid', os.getpid())\n" + ("" if end == "worker" else "hold()"))
    if end == "worker":
        task = user.json("dispatch", "wiper", "x")
        user.run("worker", "wiper", "--once")
    else:
        task = user.dispatch("wiper", "x", *(["--timeout", "4"] if end == "timeout" else []))
        pid = user.first("pid")
    if end == "cancelled":
        assert "still at work" in user.refused("undo", task["id"])
        user.run("cancel", task["id"])
    elif end == "lost":
        os.kill(above(pid)["supervisor"], signal.SIGKILL)
    task = user.wait(task)
    assert end in (task["status"], task["failure"], "worker") and "discarded" in task["warnings"][0]
    assert {"path": "new/notes.txt", "change": "deleted"} in task["changes"]
    user.run("undo", task["id"])
    assert state_of(user.project) == before


def test_without_a_checkpoint_the_result_says_so(user):
    assert "No checkpoint was taken" in user.run("zc", "--wait", "mock", "x").stdout
    assert "has no checkpoint" in user.refused("undo", "mock")
    commit(user.project, {"a": "a"})
    (user.project / ".git" / "index").write_text("damaged")
    task = user.finish("mock", "x")
    assert (
        task["changes"] is None and "No checkpoint was taken" in task["warnings"][0] and "index" in task["warnings"][0]
    )


def test_a_pipeline_is_one_change_though_its_steps_overlapped(user):
    commit(user.project, {"a": "a\n"})
    for name, other in (("one", "two"), ("two", "one")):
        user.agent(
            name,
            f"note({name!r}); hold({other!r}); open({name!r}, 'w').write('x'); note('wrote-{name}'); hold('wrote-{other}')",
        )
    first = user.json("orchestrate", "x", *pipeline(user, one="{task}", two="{task}"))["steps"][0]["task_id"]
    assert [each["path"] for each in user.json("diff", first)["changes"]] == ["one", "two"]
    user.run("undo", first)
    assert list(files_of(user.project)) == ["a"]


def test_undo_keeps_later_edits_and_refuses_a_conflict_whole(user):
    commit(user.project, {"a.txt": LINES, "b.txt": LINES, "c.txt": LINES + "c\n"})
    with run_in(user) as run:
        shell(user.project, "sed -i.old 's/line 2$/agent/' a.txt b.txt; rm *.old; mv c.txt d.txt; echo new > new.txt")
    shell(user.project, "echo mine >> a.txt; echo mine >> d.txt; sed -i.old s/agent/mine/ b.txt; rm *.old")
    before = state_of(user.project)
    with pytest.raises(TrinityError, match=r"conflicts in b\.txt\. "):
        undoing.undo(run.id, run.change)
    assert state_of(user.project) == before
    write(user.project, {"b.txt": LINES})
    undoing.undo(run.id, run.change)
    texts = {path: data.decode() for path, (data, _) in files_of(user.project).items()}
    assert texts == {"a.txt": LINES + "mine\n", "b.txt": LINES, "c.txt": LINES + "c\nmine\n"}


NAMES = st.sampled_from(["a", "b", "d/a", "d/b", "a/x", "d", "e e/é\n"])
ACTIONS = st.lists(
    st.tuples(st.sampled_from(["top", "end", "binary", "delete", "chmod", "link", "rename", "stage"]), NAMES, NAMES),
    max_size=5,
)


def act(root, who, actions):
    for action, name, other in actions:
        path, target = root / name, root / (other if action == "rename" else name)
        is_file = path.is_file() and not any(each.is_symlink() for each in (path, path.parent))
        data = path.read_bytes() if is_file else LINES.encode()
        if action == "stage":
            git(root, "add", "-A")
        elif action == "chmod" and is_file:
            path.chmod(path.stat().st_mode ^ 0o111)
        elif action != "chmod":
            for each in (path, target):
                if each.parent != root and (each.parent.is_symlink() or each.parent.is_file()):
                    each.parent.unlink()
                shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink(missing_ok=True)
            if action != "delete":
                target.parent.mkdir(exist_ok=True)
                texts = {"top": who + b"\n" + data, "end": data + who + b"\r\n", "binary": b"\0" + who, "rename": data}
                target.symlink_to(other) if action == "link" else target.write_bytes(texts[action])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(earlier=ACTIONS, agents=ACTIONS, later=ACTIONS)
def test_undo_then_redo_restores_every_byte_and_a_refusal_changes_none(user, earlier, agents, later):
    if not (user.project / ".git").exists():
        commit(user.project, {"a": LINES, "b": "b\n" + LINES, "d/a": b"\0\1"})
    root = Path(shutil.copytree(user.project, user.home / os.urandom(6).hex()))
    act(root, b"user", earlier)
    at_start = state_of(root)
    with run_in(user, root) as run:
        act(root, b"agent", agents)
    for edits in ([], later):
        act(root, b"later", edits)
        before = state_of(root)
        try:
            undoing.undo(run.id, run.change)
        except undoing.ConflictError:
            assert edits
        else:
            assert edits or state_of(root) == at_start
            undoing.redo(run.id, ".")
        assert state_of(root) == before


@pytest.fixture
def wiped(user):
    """A run whose undoing creates, replaces and deletes files, turns a folder into a file, and stages."""
    with_uncommitted_work(user.project)
    old = state_of(user.project)
    with run_in(user) as run:
        shell(user.project, "git reset -q --hard; git clean -fdxq; rm clean.txt; mkdir clean.txt; echo x > clean.txt/x")
    return run, state_of(user.project), old


STEPS = ("mkdir", "open", "rename", "replace", "rmdir", "unlink")


def interrupt_at(number, patch, stop):
    """Have `stop` called in place of that one of the transaction's changes to the disk."""
    count = itertools.count()

    def interrupting(real):
        def call(*args, **options):
            if sys._getframe(1).f_globals["__name__"] == transaction.__name__ and next(count) == number:
                stop()
            return real(*args, **options)

        return call

    for name in STEPS:
        patch.setattr(os, name, interrupting(getattr(os, name)))


@pytest.mark.slow
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt(), None])
def test_a_full_disk_ctrl_c_or_kill_at_any_step_leaves_the_old_state_or_the_new(user, wiped, error):
    run, before, after = wiped

    def stop():
        raise error or os.kill(os.getpid(), signal.SIGKILL)

    for number in itertools.count():
        if not (pid := os.fork()):
            try:
                interrupt_at(number, pytest.MonkeyPatch(), stop)
                undoing.undo(run.id, run.change)
            finally:
                os._exit(0)
        os.waitpid(pid, 0)
        assert not (error and places.journals())
        transaction.recover()
        if (found := state_of(user.project)) == after:
            break
        assert found == before, number
    assert number > 20 and not list(user.project.glob(".trinity-merge*"))


def killed_half_way(run):
    if not (pid := os.fork()):
        transaction._stage = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        undoing.undo(run.id, run.change)
    os.waitpid(pid, 0)


def test_any_command_rolls_a_killed_undo_back_and_keeps_what_was_edited_meanwhile(user, wiped):
    run, (before, _), _ = wiped
    killed_half_way(run)
    assert ".trinity-merge" not in git(user.project, "status", "--porcelain")
    shutil.rmtree(next(user.project.glob(".trinity-merge*")))
    write(user.project, {"edited.txt": "typed since\n"})
    user.run("tasks")
    assert files_of(user.project) == {**before, "edited.txt": (b"typed since\n", before["edited.txt"][1])}


def test_a_locked_index_changes_nothing(user, wiped):
    run, before, _ = wiped
    (user.project / ".git" / "index.lock").touch()
    with pytest.raises(TrinityError, match=r"index\.lock"):
        undoing.undo(run.id, run.change)
    assert state_of(user.project) == before


BLOCK = "def f():\n    a = 1\n    b = 2\n    c = 3\n    d = 4\n    e = 5\n    return a\n\n"


class Worktree:
    def __init__(self, user, files):
        commit(user.project, files)
        self.path = Path(lifecycle.create(WorktreeIndex(), str(user.project), "x", "a", "t").worktree_path)

    def apply(self):
        with App() as context:
            return apply.apply(context, WorktreeIndex(), WorktreeIndex().find("t"), force=True).files


def test_apply_never_patches_the_wrong_block_and_a_second_one_changes_nothing(user):
    tree, theirs = Worktree(user, {"a.py": BLOCK * 2}), BLOCK.replace("c = 3", "c = 30")
    write(tree.path, {"a.py": theirs + BLOCK})
    write(user.project, {"a.py": BLOCK.replace("a = 1", "a = 10") + BLOCK})
    assert tree.apply() == ["a.py"] and tree.apply() == []
    assert (user.project / "a.py").read_text() == theirs.replace("a = 1", "a = 10") + BLOCK
    write(user.project, {"a.py": BLOCK.replace("c = 3", "c = 300") + BLOCK})
    with pytest.raises(TrinityError, match="conflicts in"):
        tree.apply()
    write(user.project, {"a.py": BLOCK * 2 + "mine\n"})
    assert tree.apply() == ["a.py"] and (user.project / "a.py").read_text() == theirs + BLOCK + "mine\n"
    user.run("undo", "t")
    assert (user.project / "a.py").read_text() == BLOCK * 2 + "mine\n"


def test_undo_and_redo_follow_a_project_that_was_moved(user):
    commit(user.project, {"a": "a\n"})
    user.agent("editor", "open('a', 'w').write('agent')")
    task = user.finish("editor", "x")
    moved = user.project.rename(user.home / "moved")
    assert "is gone" in user.refused("undo", task["id"], cwd=user.home)
    for options, text in (([], "a\n"), (["--redo"], "agent")):
        user.run("undo", task["id"], *options, cwd=moved)
        assert (moved / "a").read_text() == text


def test_apply_merges_with_commits_and_renames_stages_nothing_and_keeps_modes(user):
    tree = Worktree(
        user, {"a.txt": LINES, "b.txt": "b\n" + LINES, "run.sh": "true\n", ".gitattributes": "* merge=union\n"}
    )
    write(tree.path, {"a.txt": LINES.replace("line 4", "theirs"), "b.txt": "b\n" + LINES + "theirs\n"})
    (tree.path / "run.sh").chmod(0o755)
    git(user.project, "mv", "b.txt", "c.txt")
    commit(user.project, {"a.txt": LINES.replace("line 2", "mine")})
    shell(user.project, "chmod 600 a.txt; chmod 640 run.sh")
    make_hostile(user)
    before = state_of(user.project)
    assert tree.apply() == ["a.txt", "c.txt", "run.sh"] and not user.noted("trapped")
    found = files_of(user.project)
    assert found["a.txt"] == (LINES.replace("line 2", "mine").replace("line 4", "theirs").encode(), 0o600)
    assert found["run.sh"][1] == 0o750 and git(user.project, "diff", "--cached") == ""
    user.run("undo", "t")
    assert state_of(user.project) == before and WorktreeIndex().find("t").applied_tree is None


@pytest.mark.parametrize(
    ("theirs", "mine", "conflict"),
    [
        ("echo theirs >> a.txt", "echo mine >> a.txt", "a.txt"),
        ("rm a.txt", "echo mine >> a.txt", "a.txt"),
        ("echo theirs > new", "echo mine > new", "new"),
        ("ln -s /tmp modules", "mkdir modules; echo mine > modules/x", "modules"),
        ("mkdir d; echo theirs > d/x", "ln -s .. d", "d"),
        ("printf '\\0a' > a.txt", "printf '\\0b' > a.txt", "a.txt"),
    ],
)
def test_a_true_conflict_changes_nothing(user, theirs, mine, conflict):
    tree = Worktree(user, {"a.txt": LINES, "b.txt": LINES + "b\n", ".gitattributes": "* merge=union\n"})
    shell(tree.path, f"{theirs}; echo fits >> b.txt")
    shell(user.project, mine)
    before = state_of(user.project)
    with pytest.raises(TrinityError, match=f"conflicts in {conflict}\\. "):
        tree.apply()
    assert state_of(user.project) == before


@pytest.mark.parametrize(
    ("attributes", "end"), [("* text=auto", "\r\n"), ("* text eol=crlf", "\n"), ("* text eol=crlf", "\r\n")]
)
def test_apply_keeps_the_checkouts_line_endings(user, attributes, end):
    tree = Worktree(user, {".gitattributes": attributes, "a.txt": LINES.replace("\n", end)})
    shell(tree.path, "sed -i.old 's/line 4/theirs/' a.txt; rm *.old")
    tree.apply()
    assert (user.project / "a.txt").read_bytes() == LINES.replace("line 4", "theirs").replace("\n", end).encode()


def test_prune_removes_checkpoints_with_their_tasks_and_keeps_the_only_copy_of_lost_work(user):
    with_uncommitted_work(user.project)
    before, copies = state_of(user.project), user.state / "checkpoints" / "copies"
    user.agent("wiper", WIPES)
    user.finish("mock", "x")
    task = user.finish("wiper", "x")
    pruned = user.json("prune", "--older-than", "0s")
    assert pruned["tasks"] == 1 and "new/notes.txt" in pruned["kept_checkpoints"][os.path.dirname(task["output_file"])]
    user.run("undo", task["id"])
    assert state_of(user.project) == before and any(copies.iterdir())
    assert user.json("prune", "--older-than", "0s")["kept_checkpoints"] == {}
    assert [path for path in copies.parent.rglob("*") if not path.is_dir()] == []
