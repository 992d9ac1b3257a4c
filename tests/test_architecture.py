"""Rules about the source itself."""

import ast
import graphlib
import subprocess
import sys
from collections import Counter

import pytest

from support import ROOT

LAYERS = [
    *("api", "cli", "supervise", "mcp", "app", "admin", "zc", "workers", "flows", "checks", "engine", "runner"),
    *("changes", "review", "agents", "bus", "git", "config"),
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text())
    for path in (ROOT / "trinity").rglob("*.py")
    if not path.name.startswith("__")
}


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def layer(module):
    name = module.split(".")[1]
    return LAYERS.index(name) if name in LAYERS else len(LAYERS)


def test_imports_point_down_and_form_no_cycle():
    graph = {name: set(imported(tree)) & set(MODULES) for name, tree in MODULES.items()}
    assert [(name, used) for name in graph for used in graph[name] if layer(used) < layer(name)] == []
    graphlib.TopologicalSorter(graph).prepare()


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in MODULES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_seam_knows_sqlite():
    assert {name for name, tree in MODULES.items() if "sqlite3" in set(imported(tree))} == {"trinity.bus.sqlite"}


def test_only_the_seam_knows_pg8000():
    users = {name for name, tree in MODULES.items() if any(used.startswith("pg8000") for used in imported(tree))}
    assert users == {"trinity.bus.connection"}


@pytest.mark.parametrize(
    ("args", "slow"),
    [
        (["session", "read", ".", "k"], {"typing", "argparse", "sqlite3", "dataclasses"}),
        (["tasks"], {"argparse", "typing", "threading"}),
        (["mcp", "serve"], {"argparse", "sqlite3", "dataclasses", "threading", "typing"}),
        (["tasks", "--json"], {"dataclasses", "subprocess", "shutil", "rich", "pg8000", "socket", "ssl", "hmac"}),
        (["worker", "mock", "--once"], {"dataclasses", "rich", "typing"}),
        (["dispatch", "mock", "x", "--wait"], {"dataclasses", "rich", "typing"}),
        (["watch", "--once"], {"trinity.flows"}),
        (["synthesize", "--help"], {"trinity.flows.gate", "trinity.git"}),
        (["worktree", "list"], {"trinity.flows.gate"}),
        (["diff", "--help"], {"trinity.flows.pipeline"}),
        (["orchestrate", "--help"], {"trinity.flows.pipeline", "trinity.flows.proof", "trinity.review.page"}),
        (["zc", "--wait", "mock", "x"], {"typing", "rich", "hashlib", "ctypes", "pg8000", "socket", "ssl"}),
    ],
)
def test_frequent_commands_do_not_load_slow_modules(user, args, slow):
    command = [sys.executable, "-S", "-X", "importtime", *user.command(*args)[1:]]
    trace = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    names = [line.rpartition("|")[2].strip() for line in trace.splitlines()]
    loaded = set(names[names.index("runpy") :])  # on Python 3.9, runpy itself loads typing
    assert "trinity.cli.main" in loaded and not loaded & slow
