"""What supervision costs while an agent is silent, and how soon its end is seen. Linux only."""

import re
import subprocess
import time
from pathlib import Path

from measure import cpu_seconds, medians, report

from trinity.runner import processes

IDLE_SECONDS = 10


def run(new_user):
    user = new_user()
    user.agent("brief", "time.sleep(1.5); note('end', time.time()); os._exit(0)")

    def delay():
        command = user.command("wait", user.dispatch("brief", "x")["id"])
        subprocess.run(command, env=user.env, stdout=subprocess.DEVNULL, check=True)
        return time.time() - user.noted("end")[-1]

    report("From an agent's exit to `wait` returning", medians(delay, rounds=11)[0] * 1000, 50, " ms")

    # A known CLI, whose supervisor also reads events. In sh, so that it shares no pages with our processes.
    user.script("claude", 'echo $PPID >> "$HOME/notes/guard"; exec sleep 300', interpreter="/bin/sh")
    user.dispatch("claude", "x")
    guard = user.first("guard")
    ours = (guard, processes.find(guard).parent)
    time.sleep(1)
    before = sum(map(cpu_seconds, ours))
    time.sleep(IDLE_SECONDS)
    share = (sum(map(cpu_seconds, ours)) - before) / IDLE_SECONDS * 100
    kilobytes = sum(int(re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) for pid in ours)
    report("An idle run's supervisor and guard: memory (PSS)", kilobytes * 1024 / 1e6, 20, " MB")
    report("An idle run's supervisor and guard: share of a core", share, 0.5, "%")
    user.clean_up()
