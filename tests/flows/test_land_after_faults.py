"""A landing goes on from wherever a fault has stopped it."""

import re

import pytest
from landings import accepted, prepare

from repos import commit

pytestmark = [pytest.mark.zipapp, pytest.mark.slow]


def test_a_mending_that_was_accepted_and_stopped_before_its_commit_goes_on(user):
    repo, full = prepare(user), user.notes / "full"
    task_id = accepted(user, "Other", ": > other")
    commit(repo, {"one": ""})
    real = (user.bin / "git").resolve()
    (user.bin / "git").unlink()
    refuse = f'case "$*" in *commit-tree*"The change of"*) test -e {full} && exit 128 ;; esac'
    user.script("git", f'{refuse}\nexec {real} "$@"', "/bin/sh")
    (user.notes / "mend").write_text(f"$ mv other another; : > {full}")
    reason = user.json("land", task_id, "--fix-rounds", "1", code=1)["refused"][0]["reason"]
    full.unlink()
    user.run("continue", re.search(r"`trinity continue (\w+)`", reason)[1])
    user.json("land", task_id)
    assert (repo / "another").exists() and len(user.noted("turns")) == 2
