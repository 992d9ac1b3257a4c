"""Whether a long history slows the reads and the claim."""

import os
import time
from functools import partial

from measure import compare, medians, seconds

ROWS = int(os.environ.get("BENCH_ROWS", 1_000_000))
FILL = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
INSERT INTO tasks (id, source_agent, target_agent, cwd, status, created_at, finished_at, result, prompt)
SELECT printf('f%011x', i), 'user', 'a', '/', 'completed', printf('2026-01-01T00:00:00.%06d+00:00', i - 1),
       '2026-01-02T00:00:00.000000+00:00', hex(randomblob(100)), hex(randomblob(50)) FROM n
"""


def run(new_user):
    users = [new_user(), new_user()]
    for user, rows in zip(users, (ROWS, 20)):
        user.agents = user.agents_file(a={"command": ["true"]})
        user.run("tasks")
        user.sql(FILL, rows)

    def claim(user):
        user.run("dispatch", "a", "x", *user.agents)
        began = time.perf_counter()
        user.run("worker", "a", "--once", *user.agents)
        return time.perf_counter() - began

    for args in (["tasks"], ["latest", "user"], ["status", "f00000000005"]):
        full, empty = medians(*(partial(seconds, user.command(*args), user) for user in users), rounds=21)
        compare(f"`{args[0]}` at {ROWS:,} rows", full, empty, 1.2, "at 20 rows")
    full, empty = medians(*(partial(claim, user) for user in users), rounds=21)
    compare(f"`worker --once` at {ROWS:,} rows", full, empty, 1.2, "at 20 rows")
