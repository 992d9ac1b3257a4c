"""The runners that we know. `docs/runners.md` says how to add one."""

from __future__ import annotations

from trinity.checks.runners import cargo, go, node, python

# Each writes its hooks into the reports' folder, and gives the variables that lead its runners to them.
PREPARE = (python.prepare, node.prepare, go.prepare, cargo.prepare)

# The runners whose hooks keep a journal, each with what stands between a file and a test's name in an id.
JOURNALS = {
    "pytest": "::",
    "unittest": "::",
    "node": " > ",
    "jest": " > ",
    "vitest": " > ",
    "go": "::",
}
