"""The doctor's tool."""

from __future__ import annotations

import os

from trinity import paths
from trinity.doctor.check import report_json
from trinity.flows import checkup
from trinity.flows.context import Context
from trinity.mcp.replies import Result


def doctor(context: Context, scan_root: str | None, runtime_root: str | None, retired_ports: tuple[int, ...]) -> Result:
    for folder in (scan_root, runtime_root):
        if folder and os.path.isdir(paths.absolute(folder)):  # a missing one is a failed check
            paths.allowed_cwd(folder)
    return Result(report_json(checkup.run(context, checkup.Extras(scan_root, runtime_root, retired_ports))))
