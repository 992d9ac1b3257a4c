"""The doctor's tool."""

from __future__ import annotations

import os

from trinity.admin.doctor import checkup
from trinity.admin.doctor.check import report_json
from trinity.config import paths
from trinity.engine.context import Context
from trinity.mcp.wire import ToolResult


def doctor(
    context: Context, scan_root: str | None, runtime_root: str | None, retired_ports: tuple[int, ...]
) -> ToolResult:
    for folder in (scan_root, runtime_root):
        if folder and os.path.isdir(paths.absolute(folder)):  # a missing one is a failed check
            paths.allowed_cwd(folder)
    return ToolResult(report_json(checkup.run(context, checkup.DoctorOptions(scan_root, runtime_root, retired_ports))))
