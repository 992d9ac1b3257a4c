"""Test hosts: each has its own network, name, processes and home, on a bridge that leads nowhere else."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress

from trinity.runner import processes

from server import Member
from support import until

SEARCHED = f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin"
IP, NSENTER, UNSHARE, SLEEP, HOSTNAME = (
    shutil.which(name, path=SEARCHED) for name in ("ip", "nsenter", "unshare", "sleep", "hostname")
)
SUBNET = "10.77.0"


def _ip(enter, *commands):
    subprocess.run([*enter, IP, "-batch", "-"], input="\n".join(commands), text=True, check=True)


class Network:
    """The namespace that has the bridge, and the server."""

    def __init__(self):
        self._holder = subprocess.Popen([UNSHARE, "--net", SLEEP, "1800"])
        until(lambda: os.readlink(f"/proc/{self._holder.pid}/ns/net") != os.readlink("/proc/self/ns/net"))
        self.enter, self.address = [NSENTER, "-t", str(self._holder.pid), "--net"], f"{SUBNET}.1"
        _ip(
            self.enter,
            "link set lo up",
            "link add hub type bridge",
            f"addr add {self.address}/24 dev hub",
            "link set hub up",
        )

    def close(self):
        self._holder.kill()
        self._holder.wait()


class Host(Member):
    def __init__(self, folder, unpacked, server, database, network, number):
        super().__init__(folder, unpacked, server, database)
        self.name, self._network = f"host{number}", network
        self._holder = subprocess.Popen(
            [UNSHARE, "--net", "--uts", "--pid", "--mount-proc", "--kill-child", SLEEP, "1800"],
            stderr=subprocess.DEVNULL,
        )
        self._init = until(self._find_init)
        self._enter = [NSENTER, "-t", str(self._init), "--net", "--uts", "--pid", "--mount", f"--wd={self.project}"]
        subprocess.run([*self._enter, HOSTNAME, self.name], check=True)
        _ip(
            network.enter,
            f"link add {self.name} type veth peer name eth0 netns {self._init}",
            f"link set {self.name} master hub up",
        )
        _ip(self._enter, "link set lo up", f"addr add {SUBNET}.{number + 1}/24 dev eth0", "link set eth0 up")

    def _find_init(self):
        for process in processes.table().values():
            if process.parent == self._holder.pid:
                with open(f"/proc/{process.pid}/comm") as name:
                    return name.read() == "sleep\n" and process.pid
        return None

    def command(self, *args):
        return [*self._enter, *super().command(*args)]

    def cut_off(self):
        """Its packets vanish: nothing tells either end."""
        _ip(self._network.enter, f"link set {self.name} nomaster")

    def reconnect(self):
        _ip(self._network.enter, f"link set {self.name} master hub")

    def kill(self):
        """Every process on it dies at once, as in a power cut."""
        if self._holder.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self._init, signal.SIGKILL)
            self._holder.wait()

    def clean_up(self):
        self.kill()
        super().clean_up()
