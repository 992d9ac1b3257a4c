"""What one call costs, against a bare start of Python."""

import sys
from functools import partial

from measure import compare, medians, seconds


def run(new_user):
    user = new_user()
    user.run("zc", "--wait", "mock*20", "history")
    user.run("session", "write", user.project, "glm", "id", "summary")
    bare = partial(seconds, [sys.executable, "-c", "pass"], user)
    for args, target in (
        (["session", "read", ".", "glm"], 2.5),
        (["tasks"], 3.5),
        (["tasks", "--json"], 3.5),
        (["zc", "mock", "x"], 6),
    ):
        # A run that is still going would be charged to the next measurement.
        finish = partial(user.run, "zc", "wait", "mock") if args[0] == "zc" else lambda: None
        ours, python = medians(partial(seconds, user.command(*args), user), bare, between=finish)
        compare(f"`{' '.join(args)}`", ours, python, target, "`python -c pass`")
