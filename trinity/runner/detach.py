"""Starting a process that outlives its caller."""

from __future__ import annotations

import os
import subprocess
import threading
from contextlib import suppress

from trinity.bus.store import Bus
from trinity.config import paths
from trinity.runner.lineage import SUPERVISOR_VARIABLE, unmarked_environment

# Some hosts end a shell command by walking down its process tree. This takes us out of it.
_LEAVE_PARENT = "import os; os.fork() and os._exit(0)"
_COLLECT_SELDOM = "import gc; gc.set_threshold(50_000)"  # loading makes many objects, and next to no garbage


def detach(bus: Bus, module: str, label: str, order: bytes, lock: int, log_file: str) -> None:
    """Run `module` in a session of its own. It reads `order` from stdin, and inherits `lock`.

    `order` goes through a pipe because it may hold keys, which belong neither on disk nor in argv.
    """
    env = {**bus.without_password(unmarked_environment()), SUPERVISOR_VARIABLE: label}
    if env.get("TRINITY_HOME") or env.get("TRINITY_LITE_HOME"):
        env["TRINITY_HOME"] = paths.state_dir()  # it may be relative to a folder that the child leaves
    with open(os.open(log_file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as log:
        process = subprocess.Popen(
            [*paths.own_process(module, f"{_LEAVE_PARENT}; {_COLLECT_SELDOM}", bus.libraries), label],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            cwd="/",
            env=env,
            pass_fds=[lock],
            start_new_session=True,
        )
    # It exits as soon as it has forked, and would stay a zombie for as long as a server lives.
    threading.Thread(target=process.wait, daemon=True).start()
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(order)
