"""The modules that frequent processes begin with load no more than they need."""

import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.parametrize(
    ("module", "needless"),
    [
        ("app", {"bus.store"}),
        ("bus.store", {"bus.history", "bus.instances", "bus.queue", "bus.address", "bus.lite"}),
        ("config.pointers", {"files"}),
        ("supervise", {"agents.registry", "agents.entries"}),
    ],
)
def test_needless_modules_are_not_loaded(module, needless):
    code = f"import sys, trinity.{module}; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=ROOT, text=True)
    loaded = {name.removeprefix("trinity.") for name in printed.split()}
    assert module in loaded and not loaded & needless
