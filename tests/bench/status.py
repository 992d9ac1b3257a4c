"""Whether a long history slows `status` without an id."""

import json
import os
from functools import partial

from measure import compare, medians, seconds

from repos import commit

ROWS = int(os.environ.get("BENCH_ROWS", 1_000_000))
# In every hundred: one that failed and its retry, a panel that passed, and a failure that waits in another project.
TASKS = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
INSERT INTO tasks (id, source_agent, target_agent, cwd, status, retry_of, flow_id, fronts, created_at, finished_at, prompt)
SELECT printf('f%011x', i), 'user', 'a', CASE i % 100 WHEN 4 THEN '/another' ELSE ? END,
       CASE WHEN i % 100 IN (1, 4) THEN 'failed' ELSE 'completed' END,
       CASE i % 100 WHEN 2 THEN printf('f%011x', i - 1) END, CASE i % 100 WHEN 3 THEN printf('e%011x', i) END,
       i % 100 = 3, printf('2026-01-01T00:00:00.%06d+00:00', i - 1), '2026-01-02T00:00:00.000000+00:00',
       hex(randomblob(50)) FROM n
"""
FLOWS = """
INSERT INTO flows (id, kind, project, folder, for_workers, created_at, finished_at, result, state)
SELECT flow_id, 'panel', cwd, '', 0, created_at, finished_at, 'passed', '{"directory": "/"}' FROM tasks WHERE fronts
"""


def run(new_user):
    users = [new_user(), new_user()]
    for user, rows in zip(users, (ROWS, 20)):
        commit(user.project)
        user.declare("a", "false")
        user.run("tasks")
        user.sql(TASKS, rows, str(user.project))
        user.sql(FLOWS)
        user.run("zc", "--wait", "a*3", "x", code=1)
    first = seconds(users[0].command("status"), users[0])
    assert [len(json.loads(user.run("status").stdout)["needs_you"]) for user in users] == [3, 3]
    full, empty = medians(*(partial(seconds, user.command("status"), user) for user in users), rounds=21)
    compare(f"`status` without an id at {ROWS:,} rows", full, empty, 1.2, f"the first call {first:.1f} s; at 20 rows")
