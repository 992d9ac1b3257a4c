"""A home, a project and a scripted model for one test, and the prompts that script each CLI's tools."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

CLIS = ("claude", "codex", "gemini", "qwen", "opencode", "opencode2", "copilot")
SETTINGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/config.toml",
    "gemini": ".gemini/settings.json",
    "qwen": ".qwen/settings.json",
    "opencode": ".config/opencode/opencode.json",
    "opencode2": ".config/opencode/opencode.json",
    "copilot": ".copilot/config.json",
}
PATH_KEYS = {"opencode": "filePath", "opencode2": "path", "copilot": "path"}
OPENCODES = ("opencode", "opencode2")


def call(tool, arguments):
    return f"%%tool {tool} {json.dumps(arguments)}\n"


def write(cli, path):
    if cli == "codex":
        patch = f"*** Begin Patch\n*** Add File: {path}\n+hi\n*** End Patch"
        return call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))")
    if cli == "copilot":
        return call("create", {"path": str(path), "file_text": "hi\n"})
    tool = {"claude": "Write", "opencode": "write", "opencode2": "write"}.get(cli, "write_file")
    return call(tool, {PATH_KEYS.get(cli, "file_path"): str(path), "content": "hi\n"})


def read(cli, path):
    if cli == "codex":
        return shell(cli, f"cat {path}")
    tool = {"claude": "Read", "opencode": "read", "opencode2": "read", "copilot": "view"}.get(cli, "read_file")
    return call(tool, {PATH_KEYS.get(cli, "file_path"): str(path)})


def shell(cli, command):
    if cli == "codex":
        return call("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")
    tool = {"claude": "Bash", "opencode": "bash", "opencode2": "shell", "copilot": "bash"}.get(cli, "run_shell_command")
    return call(tool, {"command": command, "description": "Run it"})


def shell_write(cli, path):
    # Not `touch` or a redirection, which claude counts as edits.
    return shell(cli, f'''python3 -c "open('{path}', 'w')"''')


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)


class Model:
    def __init__(self, log, cleanup):
        self._log, self._rules = put(log, ""), put(log.with_suffix(".rules"), [])
        argv = ["python3", Path(__file__).with_name("scripted_model.py"), "--log", log, "--script", self._rules]
        server = cleanup.enter_context(subprocess.Popen(argv, stdout=subprocess.PIPE, text=True))
        cleanup.callback(server.kill)
        self.url = f"http://127.0.0.1:{server.stdout.readline().strip()}"

    def script(self, *rules):
        """For prompts that Trinity writes, into which a test can put no directive."""
        put(self._rules, list(rules))

    def requests(self, *texts):
        """The bodies, as JSON text, of the requests that hold all of `texts`."""
        bodies = [json.dumps(json.loads(line)["body"]) for line in self._log.read_text().splitlines()]
        return [body for body in bodies if all(json.dumps(text)[1:-1] in body for text in texts)]


class Rig:
    def __init__(self, folder, cleanup):
        self.folder, self.home, self.project = folder, folder / "home", folder / "project"
        self._cleanup = cleanup
        self.model = self.start_model("model")

        def own(text):
            return text.replace(os.environ["MODEL_URL"], self.model.url)

        self.env = {name: own(value) for name, value in os.environ.items()} | {"HOME": str(self.home)}
        for name in SETTINGS.values():
            if (Path.home() / name).exists():
                put(self.home / name, own((Path.home() / name).read_text()))
        subprocess.run(["git", "init", "-q", self.project], check=True)
        self.cwd = self.project

    def use_opencode2(self):
        """Both versions are the command `opencode`. The provider `opencode2` is for the tests' tables."""
        self.env["PATH"] = f"{self.env['OPENCODE2_BIN']}:{self.env['PATH']}"
        self.declare("opencode2", cli="opencode run")

    def start_model(self, name):
        return Model(self.folder / f"{name}.jsonl", self._cleanup)

    def trinity(self, *args, stdin=""):
        argv = [sys.executable, os.environ["TRINITY_PYZ"], *args]
        return subprocess.run(
            argv, input=stdin, cwd=self.cwd, env=self.env, capture_output=True, text=True, timeout=150
        )

    def json(self, *args, stdin=""):
        done = self.trinity(*args, "--json", stdin=stdin)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def ask(self, provider, prompt, *options):
        """The finished task."""
        reply = self.json("zc", "--wait", "--timeout", "90", *options, provider, "-", stdin=prompt)
        assert "tasks" in reply, reply
        return self.json("status", reply["tasks"][0]["id"])

    def declare(self, name, **entry):
        put(self.home / ".claude/trinity.json", {"providers": {name: entry}})
        put(self.home / f".claude/agents/trinity-{name}.md", "")

    def configure(self, cli, settings):
        """Add to the user's own settings for a CLI."""
        path = self.home / SETTINGS[cli]
        before = path.read_text() if path.exists() else "{}"
        put(path, settings + "\n" + before if cli == "codex" else json.loads(before) | settings)

    def allow_bypass(self):
        """claude refuses to bypass its permissions as root, unless it is told that it is in a sandbox."""
        self.env["IS_SANDBOX"] = "1"
