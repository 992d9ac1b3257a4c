"""`node --test`, jest and vitest, reached through a script that NODE_OPTIONS preloads."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from pathlib import Path

from trinity.checks.runners import reach

HOOKS = ("preload", "journal", "in_node", "in_jest", "in_vitest")


def prepare(folder: Path, env: Mapping[str, str]) -> dict[str, str]:
    hooks = folder / "node_modules"  # which coverage reports leave out
    reach.copy_hooks(hooks, [f"{name}.cjs" for name in HOOKS])
    escaped = str(hooks / "preload.cjs").replace("\\", "\\\\").replace('"', '\\"')
    option = f'--require "{escaped}"'
    ours = shlex.quote(option)
    # A script such as `NODE_OPTIONS=--experimental-vm-modules jest` drops our option, so the shim puts it back.
    body = f'case $NODE_OPTIONS in *{ours}*) ;; *) export NODE_OPTIONS={ours}" $NODE_OPTIONS" ;; esac'
    options = f"{option} {env.get('NODE_OPTIONS', '')}".strip()
    return {"NODE_OPTIONS": options, **reach.shims(folder, env, ["node"], body)}
