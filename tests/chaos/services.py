"""The workers and the HTTP server, each restarted whenever it has died."""

import re
import subprocess

from chaos.world import REVIEWERS, Reply

COMMANDS = {
    "worker": ("worker", "queued", "--concurrency", "3"),
    "daemon": ("worker", "queued", "--daemon"),
    **{name: ("worker", name) for name in ("author-a", *REVIEWERS)},
    "server": ("mcp", "serve", "--transport", "http", "--port", "0"),
}


class Services:
    def __init__(self, world):
        self._world, self._running, self._logs = world, {}, {}

    def revive(self):
        world = self._world
        for name, args in COMMANDS.items():
            if process := self._running.get(name):
                if process.poll() is None:
                    continue
                world.replies.append(Reply(None, "", code=process.returncode, pid=process.pid))
                world.counts["fault: restart"] += 1
            self._logs[name] = world.records / "logs" / f"{name}-{world.counts['fault: restart']}"
            with self._logs[name].open("w") as log:
                self._running[name] = world.user.start(*args, stdout=log, stderr=log, start_new_session=True)

    def port(self):
        """The server's, if it is up."""
        found = re.search(r"127\.0\.0\.1:(\d+)/mcp", self._logs["server"].read_text())
        return int(found[1]) if found and self._running["server"].poll() is None else None

    def stop(self, seconds):
        for process in self._running.values():
            process.terminate()
        for name, process in self._running.items():
            try:
                process.wait(seconds)
            except subprocess.TimeoutExpired:
                self._world.hung.append(f"{name}, after TERM")
