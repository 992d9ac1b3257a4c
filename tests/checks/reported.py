"""Runs a check as the gate does, and reads what its runners have reported."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from trinity.checks import reports


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def plain_environment(tmp_path, *programs):
    """Of the user's variables, only the folders of this Python and of `programs` are left."""
    folders = [os.path.dirname(each) for each in (sys.executable, *programs)]
    return {"PATH": os.pathsep.join([*folders, os.defpath]), "HOME": str(tmp_path), "LANG": "C.UTF-8", "CI": "1"}


def run(root, command, env, only=()):
    """Gives the ended process and the report. The reports' folder has a name that needs quoting."""
    folder = tempfile.mkdtemp(prefix="it's [a] $report ", dir=Path(root).parent)
    env = {**env, **reports.environment(folder, env, only)}
    done = subprocess.run(["sh", "-c", command], cwd=root, env=env, capture_output=True, timeout=300)
    streams = done.stdout.splitlines(True), done.stderr.splitlines(True)
    return done, reports.read(folder, str(root), str(root), *streams)


def endings(report):
    return {name: result.ended.value for name, result in report.tests.items()}
