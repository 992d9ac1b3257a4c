"""Ways to reach a runner through the environment alone: hook files, and shims early on PATH."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

HOOKS = "_trinity_hooks"

# A shim takes itself off PATH before it goes on. A version manager's shim could otherwise send it back here for ever.
_SHIM = """#!/bin/sh
_own=:{folder}: _rest=:$PATH:
while [ "${{_rest#*"$_own"}}" != "$_rest" ]; do _rest=${{_rest%%"$_own"*}}:${{_rest#*"$_own"}}; done
_rest=${{_rest#:}}
PATH=${{_rest%:}}
if [ "$TRINITY_REPORTS" = {reports} ]; then
{body}
fi
exec {name} "$@"
"""


def copy_hooks(target: Path, names: Iterable[str]) -> None:
    from importlib import resources  # slow to load, and only a step that starts a check needs it

    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        (target / name).write_bytes((resources.files("trinity.checks.runners.hooks") / name).read_bytes())


def python_hooks(folder: Path, *modules: str) -> Path:
    """Copies hooks that are written in Python, and gives the folder from which their package is imported."""
    copy_hooks(folder / "python" / HOOKS, [f"{name}.py" for name in ("__init__", "journal", *modules)])
    return folder / "python"


def shims(folder: Path, env: Mapping[str, str], names: list[str], body: str) -> dict[str, str]:
    """Has each of these programs run the shell text `body` first. A program that is not there gets no shim."""
    path, own = env.get("PATH", os.defpath), folder / f"bin-{names[0]}"
    found = [name for name in names if shutil.which(name, path=path)]
    own.mkdir(exist_ok=True)
    for name in found:
        text = _SHIM.format(folder=shlex.quote(str(own)), reports=shlex.quote(str(folder)), body=body, name=name)
        (own / name).write_bytes(os.fsencode(text))
        (own / name).chmod(0o700)
    return {"PATH": f"{own}{os.pathsep}{path}"} if found else {}


def stand_in(folder: Path, env: Mapping[str, str], program: str) -> dict[str, str]:
    """Hands each call of `program` that may run tests to `main` of the hook `as_<program>`."""
    code = f"import sys; sys.path.append(sys.argv[1]); from {HOOKS}.as_{program} import main; "
    code += "sys.exit(main(*sys.argv[2:]))"
    hooks = python_hooks(folder, f"as_{program}")
    command = shlex.join([sys.executable, "-I", "-S", "-c", code, str(hooks), program])
    return shims(folder, env, [program], f'case " $* " in *" test "* | *" t "*) exec {command} "$@" ;; esac')
