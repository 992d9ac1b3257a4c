"""Attaches each Python runner's hook when that runner is imported, so that other programs load nothing more."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOKS = {"_pytest.config": "in_pytest", "unittest.main": "in_unittest", "tox.run": "in_tox"}
ON_PATH = os.path.dirname(os.path.dirname(__file__))


class RunnerFinder:
    """Leaves the finding to the other finders, and calls the hook's `attach` once the module has run."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in HOOKS:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (each.find_spec(name, path, target) for each in later if hasattr(each, "find_spec"))
        spec: Any = next(filter(None, specs), None)
        if spec is None or not hasattr(spec.loader, "path"):  # such a loader serves other modules too
            return spec
        run = spec.loader.exec_module

        def exec_module(module: Any) -> None:
            run(module)
            __import__(f"{__package__}.{HOOKS[name]}", fromlist=["attach"]).attach(module)

        spec.loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, RunnerFinder())
