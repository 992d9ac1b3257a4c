"""`go test`, reached through a shim. GOFLAGS=-json would change what it and other `go` commands print."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from trinity.checks.runners import reach


def prepare(folder: Path, env: Mapping[str, str]) -> dict[str, str]:
    return reach.stand_in(folder, env, "go")
