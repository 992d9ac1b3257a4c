"""Looking at this machine's processes: through /proc where there is one, else through `ps`."""

from __future__ import annotations

import os
import re

from trinity.hints import NamedTuple
from trinity.runner import linux

PS = "/bin/ps"


class Identity(NamedTuple):
    """A pid is reused. A pid together with its start time is not."""

    pid: int
    started: str


class Process(NamedTuple):
    pid: int
    parent: int
    group: int
    started: str
    environment: str | None = None  # as `ps` wrote it; with /proc it is read on demand

    @property
    def identity(self) -> Identity:
        return Identity(self.pid, self.started)

    def variable(self, name: str) -> str | None:
        """A one-word variable of the environment that the process started with."""
        if self.environment is None:
            found = re.findall(rf"\0{name}=([^\0]*)", "\0" + _read(self.pid, "environ"))
        else:
            found = re.findall(rf" {name}=(\S*)", self.environment)
        return found[-1] if found else None


def table() -> dict[int, Process]:
    """Every live process. A zombie is not alive."""
    if not linux.available():
        return _from_ps("ax")
    found = (_from_proc(int(name)) for name in os.listdir("/proc") if name.isdigit())
    return {process.pid: process for process in found if process}


def find(pid: int) -> Process | None:
    return _from_proc(pid) if linux.available() else _from_ps("", "-p", str(pid)).get(pid)


def visible() -> dict[int, Process]:
    """`table`, or nothing if it is incomplete: a sandbox may refuse `ps`, or let it list too little."""
    try:
        found = table()
    except OSError:
        return {}
    return found if os.getpid() in found else {}


def identify(pid: int) -> Identity | None:
    try:
        process = find(pid)
    except OSError:
        return None
    return process.identity if process else None


def ancestors() -> list[Process]:
    """The processes above this one, nearest first."""
    look_up = _from_proc if linux.available() else visible().get
    found: list[Process] = []
    pid = os.getppid()
    while pid > 1 and len(found) < 200 and (process := look_up(pid)):
        found.append(process)
        pid = process.parent
    return found


def _read(pid: int, name: str) -> str:
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
            return file.read().decode(errors="replace")
    except OSError:  # it has ended, or is another user's
        return ""


def _from_proc(pid: int) -> Process | None:
    # The second field is the program's name in brackets, which may hold anything.
    fields = _read(pid, "stat").rpartition(")")[2].split()
    if len(fields) < 20 or (fields[0] in "ZX" and fields[17] == "1"):
        return None
    return Process(pid, int(fields[1]), int(fields[2]), fields[19])


def _from_ps(selection: str, *more: str) -> dict[int, Process]:
    # `e` appends the environment to the command, and nothing marks where a prompt in the command ends.
    listed = _ps(f"{selection}eww", *more)
    marked = [pid for pid, process in listed.items() if "TRINITY_" in (process.environment or "")]
    plain = _ps("ww", "-p", ",".join(map(str, marked))) if marked else {}
    for pid in marked:
        whole, command = listed[pid].environment or "", plain[pid].environment if pid in plain else None
        listed[pid] = listed[pid]._replace(environment=whole.removeprefix(command) if command else "")
    return listed


def _ps(*args: str, tries: int = 3) -> dict[int, Process]:
    """Processes, each with its `command` column in place of its environment."""
    import subprocess  # slow to load, and Linux does not need it

    names = ("pid", "ppid", "pgid", "stat", "lstart", "command")
    with subprocess.Popen(
        [PS, *args, *(word for name in names for word in ("-o", f"{name}="))],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={"LC_ALL": "C", "TZ": "UTC"},  # these fix how the start time is written
        start_new_session=True,
    ) as ps:
        listing = ps.communicate()[0].decode(errors="replace")
    if ps.returncode < 0:  # a listing that was cut short would say that an agent has gone
        if tries == 1:
            raise ChildProcessError(f"{PS} keeps dying of signal {-ps.returncode}, so processes cannot be listed.")
        return _ps(*args, tries=tries - 1)
    rows = re.findall(r"^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\w+ +\w+ +\d+ +[\d:]+ +\d+) +(.*)$", listing, re.M)
    return {
        int(pid): Process(int(pid), int(parent), int(group), " ".join(started.split()), command)
        for pid, parent, group, started, command in rows
        if int(pid) != ps.pid
    }
