"""How often one round of the gate runs a project's whole suite, and what a passing gate adds to one run of it."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from measure import medians, report, seconds

from repos import PASS, commit, fence, git, write

SUITE = "python3 -m pytest -q"
ROUTES = {
    "routes": {"implementation": {"agent": "author", "review_required": True}, "code_review": {"agent": "opposite"}},
    "opposites": {"author": "reviewer", "reviewer": "author"},
}
# No change touches this test, so no rerun of single tests includes it: it runs once in each whole run.
COUNTER = """\
import os


def test_counted():
    with open(os.path.join(os.environ["HOME"], "notes", "runs"), "a") as file:
        file.write("1\\n")
"""


def code(double="2 * n", half="n // 2"):
    return {"numbers_of.py": f"def double(n):\n    return {double}\n\n\ndef half(n):\n    return {half}\n"}


def tests(**claims):
    cases = (f"\n\ndef test_{name}():\n    assert {claim}\n" for name, claim in claims.items())
    return {"test_numbers.py": "from numbers_of import double, half\n" + "".join(cases)}


PASSING = tests(double="double(2) == 4", half="half(4) == 2")
FAILING = tests(double="double(2) == 4", half="half(5) == 2.5")
NO_TEST_TOUCHED = (PASSING, code(double="n + n"))
# The tests at the start, what the author writes, and the gate's exit code without and with --require-test.
CHANGES = {
    "a test added": (
        PASSING,
        code(half="n / 2") | tests(double="double(2) == 4", half="half(4) == 2", odd="half(5) == 2.5"),
        (0, 0),
    ),
    "a test changed": (
        tests(double="double(2) == 4", half="half(5) == 2"),
        code(half="n / 2") | FAILING,
        (3, 3),
    ),
    "a failing test deleted": (FAILING, code(double="n + n") | tests(double="double(2) == 4"), (3, 1)),
    "a new failure": (PASSING, code(double="3 * n"), (1, 1)),
    "an old failure": (FAILING, code(double="n + n"), (3, 1)),
}


def gate_command(user, start, edit):
    """Set up the project and two instant agents, and give the command of a gate in which the author makes `edit`."""
    commit(user.project, code() | start | {"test_counted.py": COUNTER, ".gitignore": "__pycache__/\n"})
    write(user.home / "edit", edit)
    bodies = {"author": f'{shutil.which("cp")} "$HOME"/edit/* . && echo Done.', "reviewer": f"echo '{fence(PASS)}'"}
    agents = {name: {"command": [str(user.script(name, body, "/bin/sh"))]} for name, body in bodies.items()}
    write(user.home, {"agents.json": json.dumps({"agents": agents}), "routes.json": json.dumps(ROUTES)})
    # The project has no plugins, and loading those of Trinity's own tests would slow every run.
    user.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    files = ("--agents", user.home / "agents.json", "--routes", user.home / "routes.json")
    return user.command("orchestrate", "Change the numbers", "--type", "implementation", "--verify", SUITE, *files)


def whole_runs(user, start, edit, exit_code, *options):
    command = [*gate_command(user, start, edit), *options]
    done = subprocess.run(command, env=user.env, cwd=user.project, capture_output=True, text=True)
    assert done.returncode == exit_code, done.stdout + done.stderr
    return len(user.noted("runs"))


def run(new_user):
    count = whole_runs(new_user(), *NO_TEST_TOUCHED, 0)
    report("Runs of the suite for a passing change that touches no test", count, 1, "")
    for column, options in enumerate(((), ("--require-test",))):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            gates = {
                name: pool.submit(whole_runs, new_user(), start, edit, exit_codes[column], *options)
                for name, (start, edit, exit_codes) in CHANGES.items()
            }
        counts = {name: each.result() for name, each in gates.items()}
        detail = "; ".join(f"{name} {count}" for name, count in counts.items())
        title = "The most runs of the suite in a round" + "".join(f", with `{each}`" for each in options)
        report(title, max(counts.values()), 3, "", detail)

    user = new_user()
    gate = partial(seconds, gate_command(user, *NO_TEST_TOUCHED), user)
    suite = partial(seconds, ["sh", "-c", SUITE], user)
    ours, floor = medians(gate, suite, rounds=3, between=partial(git, user.project, "checkout", "-q", "."))
    detail = f"{ours * 1000:.0f} ms; the bare suite {floor * 1000:.0f} ms"
    print(f"| A passing gate with instant agents | {ours / floor:.2f}x | | | {detail} |", flush=True)
