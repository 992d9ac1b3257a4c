"""The schema, as numbered migrations. Once released, a migration never changes: add another."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.errors import StorageError

# A query must repeat these conditions word for word to use the indexes on them.
SUPERVISED = "status IN ('queued', 'running') AND output_file IS NOT NULL"
UNCLAIMED = "status = 'queued' AND output_file IS NULL AND held = 0"

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # Long texts come last: SQLite has to walk through a column to reach the ones behind it.
        """CREATE TABLE tasks (
            id TEXT PRIMARY KEY,
            source_agent TEXT NOT NULL,
            target_agent TEXT NOT NULL,
            task_type TEXT,
            cwd TEXT NOT NULL,
            status TEXT NOT NULL CHECK (status IN ('queued', 'running', 'completed', 'failed', 'cancelled')),
            failure TEXT,
            depth INTEGER NOT NULL DEFAULT 0,
            created_at TEXT NOT NULL,
            started_at TEXT,
            finished_at TEXT,
            heartbeat_at TEXT,
            cancel_requested_at TEXT,
            parent_task_id TEXT,
            review_task_id TEXT,
            gate_status TEXT,
            gate_updated_at TEXT,
            acceptance_status TEXT,
            acceptance_reason TEXT,
            accepted_at TEXT,
            spawned_by TEXT,
            root_id TEXT,
            retry_of TEXT,
            instance TEXT,
            conversation TEXT NOT NULL DEFAULT 'apart',
            access TEXT,
            timeout DOUBLE PRECISION,
            warn_after DOUBLE PRECISION,
            capped INTEGER NOT NULL DEFAULT 0,
            project TEXT,
            flow_id TEXT,
            fronts INTEGER NOT NULL DEFAULT 0,
            held INTEGER NOT NULL DEFAULT 0,
            machine TEXT NOT NULL DEFAULT '',
            host TEXT,
            lease_until TEXT,
            mapped_from TEXT,
            seal TEXT,
            cli TEXT,
            output_file TEXT,
            returncode INTEGER,
            session_id TEXT,
            usage TEXT,
            session_usage TEXT,
            warnings TEXT,
            route_json TEXT,
            verification_json TEXT,
            error TEXT,
            result TEXT,
            prompt TEXT NOT NULL,
            -- Also what stops a forgotten Trinity Lite worker from claiming a task that nobody could then rescue.
            CONSTRAINT running_needs_a_supervisor CHECK (status <> 'running' OR output_file IS NOT NULL)
        )""",
        "CREATE INDEX tasks_newest ON tasks (created_at)",
        "CREATE INDEX tasks_by_target ON tasks (target_agent, created_at)",
        "CREATE INDEX tasks_by_source ON tasks (source_agent, created_at)",
        "CREATE INDEX tasks_by_root ON tasks (root_id) WHERE root_id IS NOT NULL",
        "CREATE INDEX tasks_by_session ON tasks (session_id, created_at) WHERE session_id IS NOT NULL",
        """CREATE INDEX tasks_supervised ON tasks (created_at)
            WHERE status IN ('queued', 'running') AND output_file IS NOT NULL""",
        """CREATE INDEX tasks_unclaimed ON tasks (target_agent, created_at)
            WHERE status = 'queued' AND output_file IS NULL AND held = 0""",
        "CREATE INDEX tasks_by_flow ON tasks (flow_id) WHERE flow_id IS NOT NULL",
        "CREATE INDEX tasks_out_of_quota ON tasks (finished_at) WHERE failure = 'quota'",
        """CREATE UNIQUE INDEX tasks_one_turn_at_a_time ON tasks (machine, cwd, instance)
            WHERE status = 'running' AND conversation <> 'apart'""",
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY,
            task_id TEXT NOT NULL,
            at TEXT NOT NULL,
            kind TEXT NOT NULL,
            detail TEXT
        )""",
        "CREATE INDEX events_by_task ON events (task_id)",
        """CREATE TABLE flows (
            id TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            project TEXT NOT NULL,
            folder TEXT NOT NULL,
            agents TEXT,
            routes TEXT,
            for_workers INTEGER NOT NULL,
            checkout TEXT,
            caller_id TEXT,
            caller_depth INTEGER,
            caller_access TEXT,
            machine TEXT NOT NULL DEFAULT '',
            host TEXT,
            seal TEXT,
            created_at TEXT NOT NULL,
            finished_at TEXT,
            result TEXT NOT NULL,
            stopped TEXT,
            state TEXT NOT NULL
        )""",
        "CREATE INDEX flows_unfinished ON flows (created_at) WHERE finished_at IS NULL",
        "CREATE UNIQUE INDEX flows_one_per_checkout ON flows (machine, checkout) WHERE finished_at IS NULL",
        """CREATE TABLE messages (
            id TEXT PRIMARY KEY,
            source_agent TEXT NOT NULL,
            target_agent TEXT NOT NULL,
            task_id TEXT,
            read INTEGER NOT NULL DEFAULT 0,
            created_at TEXT NOT NULL,
            message TEXT NOT NULL
        )""",
        "CREATE INDEX messages_by_target ON messages (target_agent, read, created_at)",
        """CREATE TABLE workers (
            id TEXT PRIMARY KEY,
            agent TEXT NOT NULL,
            pid INTEGER NOT NULL,
            started_at TEXT NOT NULL,
            lock_file TEXT NOT NULL,
            machine TEXT NOT NULL DEFAULT '',
            host TEXT,
            lease_until TEXT,
            seal TEXT,
            taking INTEGER NOT NULL DEFAULT 1
        )""",
        """CREATE TABLE turns (
            task_id TEXT PRIMARY KEY,
            machine TEXT NOT NULL DEFAULT '',
            project TEXT NOT NULL,
            instance TEXT NOT NULL,
            reported INTEGER NOT NULL DEFAULT 0,
            checked_at TEXT,
            checked_bytes BIGINT
        )""",
        "CREATE INDEX turns_by_instance ON turns (project, instance)",
        """CREATE TABLE tails (
            task_id TEXT PRIMARY KEY,
            saved_at TEXT NOT NULL,
            skipped BIGINT NOT NULL,
            activity TEXT NOT NULL,
            stderr TEXT NOT NULL,
            stdout TEXT NOT NULL
        )""",
    ),
    (
        "ALTER TABLE tasks ADD COLUMN changes TEXT",
        "ALTER TABLE tasks ADD COLUMN needs_input INTEGER NOT NULL DEFAULT 0",
    ),
    (
        "ALTER TABLE tasks ADD COLUMN model TEXT",
        "ALTER TABLE tasks ADD COLUMN effort TEXT",
        "ALTER TABLE tasks ADD COLUMN allow TEXT",
        "ALTER TABLE tasks ADD COLUMN budget TEXT",
        "ALTER TABLE tasks ADD COLUMN budget_id TEXT",
        "ALTER TABLE tasks ADD COLUMN on_quota TEXT",
        "ALTER TABLE tasks ADD COLUMN resets_at TEXT",
        "ALTER TABLE tasks ADD COLUMN waiting_since TEXT",
        "ALTER TABLE tasks ADD COLUMN waited INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE tasks ADD COLUMN refused TEXT",
        "ALTER TABLE tasks ADD COLUMN follows TEXT",
        "CREATE INDEX tasks_by_budget ON tasks (budget_id) WHERE budget_id IS NOT NULL",
        "CREATE INDEX tasks_by_follows ON tasks (follows) WHERE follows IS NOT NULL",
        "CREATE INDEX tasks_by_retry ON tasks (retry_of) WHERE retry_of IS NOT NULL",
        "CREATE INDEX events_of_quota ON events (at) WHERE kind = 'quota'",
        # What `status` has found to need nobody any more, so that it does not look again.
        "ALTER TABLE tasks ADD COLUMN settled INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE flows ADD COLUMN settled_end TEXT",
        """CREATE INDEX tasks_unsettled ON tasks (coalesce(project, cwd), created_at)
            WHERE (status = 'failed' OR needs_input = 1) AND flow_id IS NULL AND depth = 0 AND settled = 0""",
        """CREATE INDEX flows_unsettled ON flows (project, created_at)
            WHERE finished_at <> coalesce(settled_end, '') AND caller_depth IS NULL""",
        "CREATE INDEX flows_by_project ON flows (project, kind, created_at)",
        "CREATE INDEX tasks_by_folder ON tasks (cwd, created_at) WHERE project IS NOT NULL AND flow_id IS NULL",
        "CREATE TABLE notices (id TEXT PRIMARY KEY, machine TEXT NOT NULL)",
    ),
)


def migrate(database: Database) -> None:
    """Bring the schema up to date. Any number of processes may do this at once."""
    if _version(database) == len(MIGRATIONS):
        return
    with database.migrating():
        for statements in MIGRATIONS[_version(database) :]:
            for statement in statements:
                database.execute(statement)
        database.set_schema_version(len(MIGRATIONS))


def _version(database: Database) -> int:
    version = database.schema_version()
    if version > len(MIGRATIONS):
        raise StorageError(f"{database.location} was written by a newer Trinity. Upgrade this one.")
    return version
