"""tox gives its commands few of our variables. This hands on the two that the Python hooks need."""

from __future__ import annotations

import os
import subprocess
from typing import Any

from .journal import FOLDER, VARIABLE, is_outermost


def attach(_: object) -> None:
    start: Any = subprocess.Popen.__init__

    def with_hooks(self: object, *args: Any, **options: Any) -> None:
        if is_outermost() and options.get("env"):
            path = os.pathsep.join(filter(None, [f"{FOLDER}/python", options["env"].get("PYTHONPATH")]))
            options["env"] = {**options["env"], "PYTHONPATH": path, VARIABLE: FOLDER}
        start(self, *args, **options)

    subprocess.Popen.__init__ = with_hooks  # type: ignore[method-assign]
