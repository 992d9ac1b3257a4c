"""Checks of a deployed runtime folder, and of ports that should be closed."""

from __future__ import annotations

import os
import socket
from collections.abc import Iterator

from trinity.admin.doctor.check import DoctorCheck, Level

RETIRED = ("codeproxy.pid", "codeproxy.log", "trinity_learn.db", "trinity_learn.db-wal", "trinity_learn.db-shm")


def folder(root: str) -> Iterator[DoctorCheck]:
    if not os.path.isdir(root):
        yield DoctorCheck("runtime_root", False, f"{root} is not a folder", "Name the runtime folder.", Level.OPTIONAL)
        return
    yield DoctorCheck("runtime_root", True, root, level=Level.OPTIONAL)
    metrics = os.path.join(root, "metrics.jsonl")
    writable = os.path.isfile(metrics) and os.access(metrics, os.W_OK)
    detail = f"{metrics} is {'' if writable else 'not '}a writable file"
    yield DoctorCheck("runtime_metrics", writable, detail, "Create it, and let this user write to it.", Level.OPTIONAL)
    left = tuple(name for name in RETIRED if os.path.lexists(os.path.join(root, name)))
    yield DoctorCheck("retired_runtime_artifacts", not left, left or "none", "Delete these files.", Level.OPTIONAL)


def retired_port(port: int) -> DoctorCheck:
    name = f"retired_port:{port}"
    if not 1 <= port <= 65535:
        return DoctorCheck(name, False, "not a port", "Give a number from 1 to 65535.", Level.OPTIONAL)
    with socket.socket() as probe:
        probe.settimeout(0.2)
        listening = probe.connect_ex(("127.0.0.1", port)) == 0
    detail = "still listening" if listening else "closed"
    return DoctorCheck(name, not listening, detail, "Stop the service that listens there.", Level.OPTIONAL)
