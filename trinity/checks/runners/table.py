"""The runners that we know. `docs/runners.md` says how to add one."""

from __future__ import annotations

from trinity.checks.runners import cargo, go, node, python
from trinity.patterns import lazy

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

# The runners that can run only some of their tests.
CAN_CHOOSE = frozenset({"pytest", "unittest", "go", "node"})

# How a check's command names one.
IN_COMMAND = lazy(r"\b(pytest|unittest|jest|vitest|node --test|go test|cargo test)\b")
