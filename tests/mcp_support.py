"""Talking to the built zipapp's MCP server, over stdio and over HTTP."""

import http.client
import itertools
import json
import re
import subprocess
import threading

from support import until

IO = "io.modelcontextprotocol/"
MODERN = "2026-07-28"
HOLDS = 'note("started", os.getpid()); hold(); print("released")'


def meta(tasks=False, **more):
    capabilities = {"extensions": {IO + "tasks": {}}} if tasks else {}
    return {IO + "protocolVersion": MODERN, IO + "clientCapabilities": capabilities, **more}


def request(method, number=1, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def value(result):
    return json.loads(result["content"][0]["text"])


class Stdio:
    def __init__(self, user, *args, revision="2025-11-25", env=None):
        self.process = user.start("mcp", "serve", *args, env=env, fork=True, stdin=subprocess.PIPE)
        self.lines, self.seen, self._numbers = [], [], itertools.count()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if revision:
            self.ask("initialize", protocolVersion=revision)

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(line)
            self.seen.append(json.loads(line))

    def write(self, message):
        self.process.stdin.buffer.write(message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n")
        self.process.stdin.buffer.flush()

    def send(self, method, **params):
        self.write(request(method, number := next(self._numbers), **params))
        return number

    def replies(self, number):
        return [each for each in self.seen if isinstance(each, dict) and each.get("id", "none") == number]

    def reply(self, number):
        return until(lambda: self.replies(number))[0]

    def ask(self, method, **params):
        return self.reply(self.send(method, **params))

    def begin(self, tool, _meta=None, **arguments):
        return self.send("tools/call", name=f"trinity_{tool}", arguments=arguments, _meta=_meta)

    def result(self, tool, **arguments):
        return self.reply(self.begin(tool, **arguments))["result"]

    def call(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result["isError"], result
        return value(result)

    def failure(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result["isError"], result
        return value(result)

    def close(self):
        self.process.stdin.close()
        assert self.process.wait(30) == 0
        self._reader.join()
        assert self.process.stderr.read() == ""


class Http:
    def __init__(self, port, bearer=None):
        self.port, self.bearer = port, bearer

    @classmethod
    def start(cls, user, *args, env=None):
        process = user.start("mcp", "serve", "--transport", "http", "--port", "0", *args, env=env, fork=True)
        banner = process.stderr.readline()
        client = cls(int(re.search(r"127\.0\.0\.1:(\d+)/mcp", banner)[1]))
        client.process, client.banner = process, banner
        return client

    def open(self, body, method="POST", path="/mcp", headers=None):
        usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        if self.bearer:
            usual["Authorization"] = f"Bearer {self.bearer}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        data = json.dumps(body) if isinstance(body, (dict, list)) else body
        connection.request(method, path, data, {**usual, **(headers or {})})
        return connection

    def send(self, body=None, **options):
        """The status, and the JSON if there is any."""
        connection = self.open(body, **options)
        try:
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")
        finally:
            connection.close()
