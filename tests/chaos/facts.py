"""All that there is to judge once a campaign has ended, as plain data."""

import json
import re
import sqlite3
from contextlib import closing, suppress
from types import SimpleNamespace

from chaos import herd, repositories, tidying


def gather(world):
    """The bus is read directly: a read through Trinity would first put right what it found. Then it is pruned."""
    with closing(sqlite3.connect(world.user.db)) as bus:
        bus.row_factory = sqlite3.Row
        integrity = [row[0] for row in bus.execute("PRAGMA integrity_check")]
        tasks, flows = (
            {row["id"]: dict(row) for row in bus.execute(f"SELECT * FROM {each}")} for each in ("tasks", "flows")
        )
        messages = [row[0] for row in bus.execute("SELECT message FROM messages")]
    found = SimpleNamespace(
        integrity=integrity,
        tasks=tasks,
        flows=flows,
        messages=messages + world.stops,
        ledger=world.ledger(),
        replies=world.all_replies(),
        hung=world.hung,
        killed=world.killed,
        cancelled=world.cancelled,
        processes=herd.members(world),
        config=world.user.project_config.read_text(),
        continued=world.continued,
        steered=world.steered,
        stuck=world.stuck,
        undone=world.undone,
        landed=world.landed,
        waiting=world.waiting,
    )
    kept = tidying.prune(world)
    found.checkouts = {folder.name: repositories.look(folder) for folder in world.repositories()}
    tidying.give_up(world, kept)
    found.kept = tidying.prune(world)
    tidying.delete_branches(kept, found.kept)
    found.left = tidying.left(world)
    return found


def objects(value):
    """Every JSON object in a reply, also in the text of an MCP result. A caller that was killed may leave half."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(json.JSONDecodeError):
            value = json.loads(value)
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from objects(each)


def job_of(task):
    found = re.search(r"job-\d+", task["prompt"])
    return found and found[0]
