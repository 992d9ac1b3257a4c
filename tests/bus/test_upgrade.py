"""Trinity Lite's databases, and files that are not ours."""

import sqlite3
from contextlib import closing

import pytest

from support import ROOT

DUMP = (ROOT / "tests/samples/trinity_lite-0.7.2.sql").read_text()
NEWER_COLUMNS = """parent_task_id review_task_id gate_status gate_updated_at route_json verification_json
acceptance_status acceptance_reason accepted_at"""


def create(path, script=DUMP):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def rows(path, table):
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        return {row["id"]: dict(row) for row in connection.execute(f"SELECT * FROM {table}")}


def schema(path):
    with closing(sqlite3.connect(path)) as connection:
        return sorted(connection.execute("SELECT type, name, sql FROM sqlite_master"), key=str)


def assert_kept(old, new):
    for table in ("tasks", "messages"):
        before, after = rows(old, table), rows(new, table)
        assert before and before.keys() == after.keys()
        for key, row in before.items():
            if row.get("status") == "running":
                assert (after[key]["status"], after[key]["failure"]) == ("failed", "lost")
                row = {name: row[name] for name in row.keys() - {"status", "error", "finished_at"}}
            assert row.items() <= after[key].items()


@pytest.mark.parametrize("older", [False, True], ids=["23 columns", "14 columns"])
def test_a_named_database_is_backed_up_then_upgraded(user, older):
    drops = "".join(f"ALTER TABLE tasks DROP COLUMN {name};" for name in NEWER_COLUMNS.split() if older)
    path = create(user.project / "lite.db", f"PRAGMA journal_mode = WAL;{DUMP}{drops}")
    original = create(user.project / "original.db", DUMP + drops)
    readers = [user.start("tasks", "--db", path) for _ in range(6)]
    assert [reader.communicate(timeout=60) and reader.returncode for reader in readers] == [0] * 6
    assert_kept(original, path)
    (backup,) = user.project.glob("*.bak")
    assert rows(backup, "tasks") == rows(original, "tasks")
    user.run("tasks")
    assert schema(path) == schema(user.db)
    assert user.json("inbox", "user", "--db", path)[0]["message"] == "两个任务在排队"
    assert user.json("status", "ec28", "--db", path)["result"].startswith("edited 1 file")
    assert user.json("doctor", "--db", path)["status"] == "healthy"


def test_an_old_queued_task_can_still_be_run(user):
    path = create(user.project / "lite.db", DUMP.replace("/home/user/project", str(user.project)))
    task = user.json("worker", "codex", "--once", "--db", path, "--agents", ROOT / "tests/samples/agents.json")
    assert (task["id"], task["status"]) == ("7c1a1b63fa76", "completed")


def test_a_new_default_bus_starts_from_a_copy(user):
    old = create(user.state / "trinity_lite.db")
    before = old.read_bytes()
    readers = [user.start("tasks") for _ in range(6)]
    assert [reader.communicate(timeout=60) and reader.returncode for reader in readers] == [0] * 6
    assert_kept(old, user.db)
    assert old.read_bytes() == before
    assert user.json("tasks", "--db", "other.db") == []


def test_a_damaged_neighbour_is_named_and_can_be_moved_away(user):
    user.state.mkdir()
    (user.state / "trinity_lite.db").write_text("not a database" * 100)
    assert "trinity_lite.db" in user.refused("tasks")
    (user.state / "trinity_lite.db").unlink()
    assert user.json("tasks") == []


def damaged(path):
    data = bytearray(create(path).read_bytes())
    data[4096:8192] = b"\xff" * 4096
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda path: create(path, "CREATE TABLE tasks (id, title)"), "not a Trinity bus"),
        (lambda path: create(path, "CREATE TABLE photos (id); PRAGMA user_version = 1"), "not a Trinity bus"),
        (lambda path: create(path, f"PRAGMA application_id = {0x5452494E}; PRAGMA user_version = 99"), "newer Trinity"),
        (lambda path: path.write_text("my notes\n" * 500), "not a database"),
        (damaged, "damaged|malformed"),
    ],
    ids=["another program's", "another program's, versioned", "newer", "text", "corrupt"],
)
def test_other_files_are_refused_untouched(user, make, said):
    path = user.project / "file.db"
    make(path)
    before = path.read_bytes()
    message = user.refused("dispatch", "mock", "x", "--db", path)
    assert any(words in message for words in said.split("|"))
    assert path.read_bytes() == before and list(user.project.iterdir()) == [path]


def test_an_old_worker_cannot_claim_from_an_upgraded_bus_and_views_still_work(user):
    path = create(user.project / "lite.db", f"{DUMP} CREATE VIEW mine AS SELECT id FROM tasks;")
    user.run("tasks", "--db", path)
    assert len(rows(path, "mine")) == 12
    with pytest.raises(sqlite3.IntegrityError), closing(sqlite3.connect(path)) as connection:
        connection.execute("UPDATE tasks SET status = 'running' WHERE status = 'queued'")
