"""Requests far past each limit, and a user whose every process has too little memory to take one in whole."""

import os
import subprocess

from support import write_json

CAP_MEGABYTES = 128
HUGE_BYTES = 8 * CAP_MEGABYTES * 1024 * 1024


def cap_memory(user):
    """The cap is inherited, so it also holds for supervisors, guards and agents."""
    plain = user.command
    user.command = lambda *args: [
        "/bin/sh",
        "-c",
        f'ulimit -d {CAP_MEGABYTES * 1024} && exec "$@"',
        "sh",
        *plain(*args),
    ]
    return user


def huge(path):
    """A sparse file, which takes no room."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.truncate(path, HUGE_BYTES)
    return path


def _config(path_of):
    def request(user):
        huge(path_of(user))
        return ["zc", "mock", "x"]

    return request


def _panel(user):
    names = [f"r{n}" for n in range(330)]
    agents = user.agents_file(**{name: {"command": ["true"]} for name in names})
    return ["review", "--providers", ",".join(names), *agents]


def _pipeline(user):
    steps = [{"id": f"s{n}", "agent": "mock", "task_type": "testing", "prompt_template": "x"} for n in range(10_000)]
    return ["orchestrate", "x", "--pipeline", write_json(user.project / "p.json", {"name": "p", "steps": steps})]


def _deep(user):
    user.env["TRINITY_DEPTH"] = "2"
    return ["zc", "mock", "x"]


# name: (what the refusal says, the arguments for a user). Stdin never ends.
REQUESTS = {
    "a zc prompt": ("limit of 8 MB", lambda _: ["zc", "mock", "-"]),
    "a queued prompt": ("limit of 8 MB", lambda _: ["dispatch", "mock", "-"]),
    "a gate's prompt": ("limit of 8 MB", lambda _: ["orchestrate", "-", "--agent", "mock"]),
    "a review's focus": ("limit of 8 MB", lambda _: ["review", "-", "--providers", "mock"]),
    "a message": ("limit of 8 MB", lambda _: ["send", "mock", "-"]),
    "the user's config": ("limit of 8 MB", _config(lambda user: user.config)),
    "a project's config": ("limit of 8 MB", _config(lambda user: user.project_config)),
    "an agents file": ("limit of 8 MB", lambda user: ["dispatch", "a", "x", "--agents", huge(user.home / "a.json")]),
    "a routes file": ("limit of 8 MB", lambda user: ["route", "x", "--routes", huge(user.home / "r.json")]),
    "a pipeline file": ("limit of 8 MB", lambda user: ["orchestrate", "x", "--pipeline", huge(user.home / "p.yaml")]),
    "copies of a task": ("32", lambda _: ["zc", "mock*999999999", "x"]),
    "tasks in one call": ("limit of 32", lambda _: ["zc", *["mock*32", "x"] * 1000]),
    "reviewers": ("limit of 32", _panel),
    "steps": ("32", _pipeline),
    "depth": ("depth limit of 2", _deep),
}


def attempt(user, args):
    with open("/dev/zero", "rb") as endless:
        options = {"env": user.env, "cwd": user.project, "capture_output": True, "text": True, "timeout": 60}
        return subprocess.run(user.command(*args), stdin=endless, **options)
