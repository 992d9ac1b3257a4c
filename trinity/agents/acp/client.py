"""The process that stands between a supervisor and an ACP agent, so that the run is like that of any known CLI.

Its arguments are the agent's command. It reads the turn from stdin, and prints events.
"""

from __future__ import annotations

import json
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from trinity import limits
from trinity.agents.acp.permissions import Rights
from trinity.agents.acp.protocol import AcpSession, AcpTurn, Action, Send
from trinity.model import Access

GREETING_SECONDS = 120  # `npx` may have to install the agent first
_EXIT_SECONDS = 2
_TICK_SECONDS = 0.2
_CHUNK = 1 << 16


class AcpClient:
    def __init__(self, session: AcpSession, agent: subprocess.Popen[bytes]) -> None:
        assert agent.stdin and agent.stdout
        self._session, self._agent = session, agent
        self._to_agent, self._from_agent = agent.stdin.fileno(), agent.stdout.fileno()
        self._unsent, self._line = bytearray(), bytearray()
        self._stop_asked = False
        os.set_blocking(self._to_agent, False)

    def ask_to_stop(self, *_: object) -> None:
        self._stop_asked = True

    def run(self) -> None:
        session, began = self._session, time.monotonic()
        self._do(session.start())
        while not session.ended:
            if self._stop_asked:
                self._do(session.cancel())
            writers = [self._to_agent] if self._unsent else []
            readers = [self._from_agent] if len(self._unsent) < limits.INPUT_BYTES * 8 else []
            has_exited = self._agent.poll() is not None  # a child of its own may keep the pipe open
            readable, writable, _ = select.select(readers, writers, [], 0 if has_exited else _TICK_SECONDS)
            if writable:
                self._write()
            if not self._read() if readable else has_exited:
                self._do(session.receive(bytes(self._line)))
                self._do(session.fail(f"{self._ending()} before its turn had ended."))
            if not session.greeted and time.monotonic() - began > GREETING_SECONDS:
                self._do(session.fail("it did not answer in ACP. Check that its command starts it in that mode."))

    def _do(self, actions: Iterable[Action]) -> None:
        for action in actions:
            if isinstance(action, Send):
                self._unsent += action.line
            else:
                sys.stdout.buffer.write(action.line)
                sys.stdout.buffer.flush()

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._to_agent, self._unsent[:_CHUNK])]
        except BrokenPipeError:
            self._unsent.clear()

    def _read(self) -> bool:
        """False at the end of the agent's output. A line past the limit is cut, so that it reads as no message."""
        data = os.read(self._from_agent, _CHUNK)
        *ends, rest = data.split(b"\n")
        for end in ends:
            self._do(self._session.receive(bytes(self._line + end)))
            self._line.clear()
        if len(self._line) < limits.ACP_LINE_BYTES:
            self._line += rest
        return bool(data)

    def _ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            code = self._agent.wait(_EXIT_SECONDS)
            return f"it was killed by signal {-code}" if code < 0 else f"it exited with code {code}"
        return "it closed its output"


def main() -> None:
    given = json.load(sys.stdin.buffer)
    rights = Rights(Access(given["access"]), tuple(given["allow"]), given["cwd"], os.path.realpath)
    session = AcpSession(AcpTurn(given["prompt"], rights, given["session_id"], given["model"], given["effort"]))
    try:
        agent = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        sys.exit(f"{sys.argv[1]} could not be started: {error.strerror}.")
    client = AcpClient(session, agent)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, client.ask_to_stop)
    client.run()
    # It exits when its input ends, and saves its session first. The guard ends one that does not.
    assert agent.stdin
    agent.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        agent.wait(_EXIT_SECONDS)
    sys.exit(int(session.failed))
