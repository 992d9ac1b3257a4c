"""Whole calls against Trinity Lite's, and the first run of the zipapp."""

import sys
from functools import partial

import lite
from measure import compare, medians, report, seconds

from support import ZIPAPP


def run(new_user):
    user = new_user()
    agents = user.agents_file(a={"mode": "command", "command": ["true"]})
    for name, args, target in (
        ("`dispatch --wait` of an instant agent", ["dispatch", "a", "x", "--wait", *agents], 0.7),
        ("`tasks`", ["tasks"], 0.45),
    ):
        commands = user.command(*args), lite.command(*args, "--db", "lite.db")
        ours, theirs = medians(*(partial(seconds, command, user) for command in commands))
        compare(name, ours, theirs, target, "Trinity Lite")

    def first_run():
        stranger = new_user()
        del stranger.env["SHIV_ROOT"]
        return seconds([sys.executable, ZIPAPP, "tasks"], stranger)

    report("The first run, unpacking included", medians(first_run, rounds=7)[0], 1, " s")
    report("The file", ZIPAPP.stat().st_size / 1e6, 3, " MB")
