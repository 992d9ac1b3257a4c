"""Attaches each Python runner's hook when that runner is imported, so that other programs load nothing more."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOKS = {"_pytest.config": "in_pytest", "unittest.main": "in_unittest", "tox.run": "in_tox"}


def load(name: str) -> Any:
    """Imports a hook. coverage.py leaves out code whose file is named so, and the project's figures stay its own."""
    full = f"_trinity_hooks.{name}"
    if full not in sys.modules:
        module = sys.modules[full] = type(sys)(full)
        module.__package__, module.__file__ = "_trinity_hooks", os.path.join(os.path.dirname(__file__), f"{name}.py")
        with open(module.__file__, "rb") as file:
            exec(compile(file.read(), "memory:trinity", "exec"), vars(module))
    return sys.modules[full]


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
            try:
                load("journal")
                load(HOOKS[name]).attach(module)
            except (ImportError, AttributeError, OSError):
                pass  # a version that we cannot attach to runs as it is, and is judged by its exit code

        spec.loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, RunnerFinder())
