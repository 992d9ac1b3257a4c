"""pytest and unittest, reached through a `sitecustomize` on PYTHONPATH."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from trinity.checks.runners import reach

# A command such as `PYTHONPATH=src pytest` drops our folder, so the shims of these programs put it back.
PROGRAMS = [
    *("python", "python3", *(f"python3.{minor}" for minor in range(7, 17)), "pytest", "py.test", "coverage"),
    *("uv", "poetry", "pdm", "pipenv", "hatch", "tox", "nox"),
]


def prepare(folder: Path, env: Mapping[str, str]) -> dict[str, str]:
    hooks = reach.python_hooks(folder, "imports", "in_pytest", "in_unittest", "in_tox")
    reach.copy_hooks(hooks, ["sitecustomize.py"])
    ours = shlex.quote(str(hooks))
    body = (
        f'case $PYTHONPATH in {ours} | {ours}:*) ;; *) export PYTHONPATH={ours}"${{PYTHONPATH:+:$PYTHONPATH}}" ;; esac'
    )
    path = os.pathsep.join(filter(None, [str(hooks), env.get("PYTHONPATH")]))
    added = {"PYTHONPATH": path, **reach.shims(folder, env, PROGRAMS, body)}
    # A Makefile's `PYTHONPATH ?= src` would give way to ours.
    body = f'[ "$PYTHONPATH" = {ours} ] && grep -qs "PYTHONPATH *?=" [Mm]akefile GNUmakefile && unset PYTHONPATH'
    return {**added, **reach.shims(folder, {**env, **added}, ["make"], body)}
