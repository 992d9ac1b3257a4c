"""What the MCP server costs a client: from spawn, through the handshake, to the reply to `tools/list`."""

import json
import re
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import lite
from measure import compare, medians, report

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def start(command, user, peaks, sizes):
    def send(**message):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        server.stdin.flush()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    began = time.perf_counter()
    with subprocess.Popen(command, env=user.env, cwd=user.project, **pipes) as server:
        send(id=0, method="initialize", params=HELLO)
        server.stdout.readline()
        send(method="notifications/initialized")
        send(id=1, method="tools/list")
        reply = server.stdout.readline()
        seconds = time.perf_counter() - began
        if sys.platform == "linux":
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1024)
    sizes.append((len(reply), len(json.loads(reply)["result"]["tools"])))
    return seconds


def run(new_user):
    user, peaks, sizes = new_user(), ([], []), ([], [])
    commands = (user.command("mcp", "serve"), lite.command("mcp", "serve"))
    ours, theirs = medians(*(partial(start, *each) for each in zip(commands, (user, new_user()), peaks, sizes)))
    compare("`mcp serve`, spawn to `tools/list`", ours, theirs, 0.45, "Trinity Lite")
    if peaks[0]:
        ours, theirs = map(statistics.median, peaks)
        report("Its peak memory", ours / theirs, 1, detail=f"{ours:.1f} MiB; Trinity Lite {theirs:.1f} MiB")
    (ours, tools), (theirs, their_tools) = (each[0] for each in sizes)
    detail = f"{tools} tools; Trinity Lite {theirs / 1000:.1f} KB for {their_tools}"
    report("The `tools/list` reply", ours / 1000, 11, " KB", detail)
