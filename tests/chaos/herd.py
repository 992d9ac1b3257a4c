"""The campaign's own processes, known by a mark in their environment. No other is ever signalled."""

import ctypes
import os
import signal
from contextlib import suppress
from pathlib import Path

# Called by number, since some builds of Python, such as conda's, have no signal.pidfd_send_signal.
PIDFD_SEND_SIGNAL = 424
LIBC = ctypes.CDLL(None, use_errno=True)
SUPERVISES = b"\0TRINITY_SUPERVISES="
# The first whose word is in a command line. Anything else is an agent, or a tool that one of these runs.
ROLES = {
    "supervisor": b"trinity.supervise",
    "guard": b"trinity.runner.guard_process",
    "worker": b".pyz\0worker\0",
    "server": b".pyz\0mcp\0",
    "caller": b".pyz\0",
}


def _read(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_bytes()
    except OSError:
        return b""


def _marked(world, pid):
    return f"\0CHAOS={world.records}\0".encode() in b"\0" + _read(pid, "environ")


def members(world):
    """The command line of each, by pid."""
    pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return {pid: _read(pid, "cmdline") for pid in pids if _marked(world, pid)}


def role(world, pid, command):
    """Until its exec, a child shows its parent's command line: that "guard" is about to be an agent."""
    parent = _parent(pid)
    if b"forks.py\0" in command:
        return _role_of_fork(world, pid, parent)
    if not parent or _read(parent, "cmdline") == command:
        return None
    return next((name for name, word in ROLES.items() if word in command), None)


def _parent(pid):
    return next(map(int, _read(pid, "stat").rpartition(b")")[2].split()[1:2]), 0)


def _role_of_fork(world, pid, parent):
    """Forks all have one command line, and differ in their environment."""
    own, above = _read(pid, "environ"), _read(parent, "environ")
    if pid in world.callers:
        return "caller"
    if own == above:
        return None
    return "guard" if SUPERVISES in above else "supervisor" if SUPERVISES in own else None


def send(world, pid, number):
    """Say whether it was sent. The handle is opened before the mark is read, so a reused pid is never hit."""
    with suppress(ProcessLookupError, FileNotFoundError):
        handle = os.open(f"/proc/{pid}", os.O_RDONLY)
        try:
            if _marked(world, pid):
                if LIBC.syscall(PIDFD_SEND_SIGNAL, handle, number, None, 0):
                    raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
                return True
        finally:
            os.close(handle)
    return False


def end_all(world):
    while found := members(world):
        for pid in found:
            send(world, pid, signal.SIGKILL)
