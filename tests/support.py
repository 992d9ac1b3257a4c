"""A user with a scratch home, who runs the built zipapp, or forks of it, against fake agents that are real processes."""

import json
import os
import pty
import shlex
import shutil
import sqlite3
import subprocess
import sys
import textwrap
import time
from contextlib import closing
from pathlib import Path

from trinity.runner import processes

from forks import Fork

ROOT = Path(__file__).resolve().parent.parent
ZIPAPP = ROOT / "dist" / "trinity.pyz"
SENTINEL = "\n%%TRINITY-RAW-STDERR-BOUNDARY-9c3d2a1f7e%%\n"
# A test's PATH holds only these, so that it cannot reach a real agent CLI.
TOOLS = (
    "sh",
    "bash",
    "env",
    "git",
    "cat",
    "sleep",
    "true",
    "false",
    "grep",
    "make",
    "printf",
    "echo",
    "basename",
    "sed",
    "uname",
    "dirname",
    "mkdir",
    "mv",
    "seq",
)

# What every fake agent can call.
PRELUDE = f"""\
import json, os, sys, time
TRINITY = [sys.executable, {str(ZIPAPP)!r}]
NOTES = os.path.join(os.environ.get("HOME", "/"), "notes")
def note(name, value=""):
    with open(os.path.join(NOTES, name), "a") as file:
        file.write(json.dumps(value) + "\\n")
def hold(name="go"):
    while not os.path.exists(os.path.join(NOTES, name)):
        time.sleep(0.02)
def emit(**event):
    print(json.dumps(event), flush=True)
"""
# A fake agent gets these too, if its code names them.
SLOW_IMPORTS = ("signal", "subprocess")

# Speaks claude's events, and knows only the sessions that it has started.
CLAUDE = """
prompt = sys.stdin.read()
note("calls", {"argv": sys.argv[1:], "prompt": prompt})
session = sys.argv[sys.argv.index("--resume") + 1] if "--resume" in sys.argv else None
if session and not os.path.exists(os.path.join(NOTES, session)):
    sys.exit("No conversation found with session ID: " + session)
session = session or "s-" + os.urandom(4).hex()
note(session, prompt)
emit(type="system", subtype="init", session_id=session)
if "hold on" in prompt:
    emit(type="assistant", message={"content": [{"type": "tool_use", "name": "Bash", "input": {"command": "make"}}]})
    hold()
note("answered", prompt)
emit(type="result", subtype="success", is_error=False, result="heard " + prompt[:40], session_id=session)
"""


def until(condition, seconds=30):
    """Wait for `condition()` to be true, and return what it gave."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.02)
    return value


def alive(pid):
    return processes.find(pid) is not None


def above(pid):
    """The guard and the supervisor of an agent."""
    guard = processes.find(pid).parent
    return {"guard": guard, "supervisor": processes.find(guard).parent}


def write_json(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))
    return path


def pipeline(user, **templates):
    """Options for a pipeline. Each step is run by the agent of its name, and needs those whose results it quotes."""
    steps = []
    for name, text in templates.items():
        needs = [each for each in templates if f"steps.{each}." in text]
        steps.append({"id": name, "agent": name, "task_type": "t", "prompt_template": text, "needs": needs})
    return ["--pipeline", str(write_json(user.home / "p.json", {"name": "p", "steps": steps}))]


def _start_up(env):
    """The variables that act while Python and the zipapp start, and so would have no effect on a fork."""
    return {name: value for name, value in env.items() if name.startswith(("PYTHON", "LANG", "LC_", "SHIV_"))}


class User:
    def __init__(self, folder, unpacked, forks=None):
        """With the address of a server of `forks`, their commands start there. See forks.py."""
        self.forks = forks
        self.home = folder.resolve() / "home"
        self.project, self.bin, self.notes = (self.home / name for name in ("project", "bin", "notes"))
        temporary = self.home.with_name("temporary")  # or `prune` would find what other tests have left
        for each in (self.project, self.bin, self.notes, temporary):
            each.mkdir(parents=True)
        for tool in TOOLS:
            if found := shutil.which(tool):
                (self.bin / tool).symlink_to(found)
        self.script("python3", f'exec {shlex.quote(sys.executable)} "$@"', interpreter="/bin/sh")
        self.state = self.home / ".trinity-lite"
        self.db = self.state / "bus.db"
        self.config = self.home / ".claude" / "trinity.json"
        self.project_config = self.project / ".claude" / "trinity.json"
        self.env = {
            "HOME": str(self.home),
            "PATH": str(self.bin),
            "SHIV_ROOT": str(unpacked),
            "LANG": "C.UTF-8",
            "TMPDIR": str(temporary),
        }
        self._usual_start_up = _start_up(self.env)
        self._started = []

    def command(self, *args):
        return [sys.executable, str(ZIPAPP), *map(str, args)]

    def run(self, *args, code=0, stdin="", env=None, cwd=None):
        """Run trinity to its end, and check its exit code unless `code` is None."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        text = {"encoding": "utf-8", "errors": "surrogateescape"}
        with self._popen(args, env, fork=True, cwd=cwd or self.project, **pipes, **text) as process:
            try:
                output = process.communicate(stdin, timeout=120)
            finally:
                process.kill()
        done = subprocess.CompletedProcess(process.args, process.returncode, *output)
        assert "Traceback" not in done.stderr and "Internal error" not in done.stderr + done.stdout
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def start(self, *args, env=None, fork=False, **options):
        """Start trinity. It is the real zipapp unless it may be a `fork`, since most such tests signal it."""
        options = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            **options,
        }
        self._started.append(self._popen(args, env, fork, cwd=self.project, text=True, **options))
        return self._started[-1]

    def _popen(self, args, env, fork, **options):
        command, env = self.command(*args), {**self.env, **(env or {})}
        usual = command[:2] == [sys.executable, str(ZIPAPP)] and _start_up(env) == self._usual_start_up
        if fork and self.forks and usual:
            return Fork(self.forks, command, env=env, **options)
        return subprocess.Popen(command, env=env, **options)

    def json(self, command, *args, **options):
        return json.loads(self.run(command, "--json", *args, **options).stdout)

    def refused(self, *args, **options):
        """The one line with which a command is refused."""
        done = self.run(*args, code=2, **options)
        message = json.loads(done.stdout)["error"] if done.stdout else done.stderr.rstrip("\n")
        assert "\n" not in message
        return message

    def dispatch(self, *args, **options):
        (task,) = self.json("zc", *args, **options)["tasks"]
        return task

    def finish(self, *args, code=0, **options):
        return self.dispatch("--wait", *args, code=code, **options)

    def wait(self, task, code=None):
        return self.json("wait", task["id"], "--timeout", "90", code=code)["tasks"][0]

    def status(self, task):
        return self.json("status", task["id"])

    def configure(self, path=None, **sections):
        path = path or self.config
        data = json.loads(path.read_text()) if path.exists() else {}
        write_json(path, {**data, **{key: {**data.get(key, {}), **value} for key, value in sections.items()}})

    def script(self, name, code, interpreter=None):
        path = self.bin / name
        path.parent.mkdir(parents=True, exist_ok=True)
        imports = "".join(f"import {module}\n" for module in SLOW_IMPORTS if module in code)
        head = f"#!{interpreter}\n" if interpreter else f"#!{sys.executable} -S\n{imports}{PRELUDE}"
        path.write_text(head + textwrap.dedent(code) + "\n")
        path.chmod(0o755)
        return path

    def declare(self, name, cli, config=None, **settings):
        self.configure(config, providers={name: {"cli": cli, **settings}})
        agent_file = (config or self.config).parent / "agents" / f"trinity-{name}.md"
        agent_file.parent.mkdir(exist_ok=True)
        agent_file.touch()

    def agent(self, name, code, **settings):
        """A provider that Trinity does not know, written in Python."""
        self.declare(name, shlex.quote(str(self.script(f"{name}-agent", code))), **settings)

    def agents_file(self, name="agents.json", **agents):
        """Options that name an agents file. An agent is its entry, or Python for its command."""
        for agent, entry in agents.items():
            if isinstance(entry, str):
                agents[agent] = {"command": [str(self.script(f"{agent}-agent", entry))]}
        return ["--agents", write_json(self.project / name, {"agents": agents})]

    def noted(self, name):
        path = self.notes / name
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def first(self, name):
        return until(lambda: self.noted(name))[0]

    def release(self, name="go"):
        (self.notes / name).touch()

    def sql(self, query, *parameters):
        """Look at the bus without making Trinity read, and so reconcile, it."""
        with closing(sqlite3.connect(self.db, timeout=30)) as connection, connection:
            return connection.execute(query, parameters).fetchall()

    def view(self):
        return json.loads((self.project / ".claude" / "trinity-zc.json").read_text())["sessions"]

    def clean_up(self):
        self.release()
        for process in self._started:
            process.kill()
            with process:
                pass
        if self.db.is_file() and os.access(self.db, os.R_OK):
            try:
                left = self.sql("SELECT id FROM tasks WHERE status IN ('queued', 'running') AND output_file > ''")
            except sqlite3.Error:
                return
            for (task_id,) in left:
                self.run("cancel", task_id, code=None)


def on_terminal(user, *args):
    ours, theirs = pty.openpty()
    process = user.start(*args, stdout=theirs, stderr=theirs, env={"COLUMNS": "80", "TERM": "xterm", "NO_COLOR": "1"})
    os.close(theirs)
    shown = b""
    try:
        while data := os.read(ours, 65536):
            shown += data
    except OSError:  # how Linux reports the end of a terminal
        pass
    os.close(ours)
    process.wait()
    return shown.decode()
