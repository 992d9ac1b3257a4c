"""Where checkpoints keep what is not in a run's own folder. Every command loads this."""

from __future__ import annotations

import os

from trinity.config import paths


def folder(*names: str) -> str:
    return os.path.join(paths.state_dir(), "checkpoints", *names)


def journals() -> list[str]:
    """One for each `undo` or `apply` that is under way, or was killed."""
    try:
        return [folder("journals", name) for name in os.listdir(folder("journals")) if name.endswith(".json")]
    except OSError:
        return []


def ours(db: str) -> tuple[str, ...]:
    """Trinity's own files, which a user may have put inside a checkout."""
    return paths.state_dir(), db, f"{db}-wal", f"{db}-shm"
