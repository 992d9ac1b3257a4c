"""Regular expressions that compile at their first use."""

import importlib
import re

from trinity import patterns

from support import ROOT


def test_a_lazy_pattern_compiles_at_its_first_use_and_keeps_its_flags(monkeypatch):
    compiled, compile_now = [], re.compile
    monkeypatch.setattr(re, "compile", lambda *args: compiled.append(args) or compile_now(*args))
    pattern = patterns.lazy(rb"a+", re.IGNORECASE)
    assert pattern.pattern == rb"a+" and not compiled
    assert [pattern.findall(text) for text in (b"bAa", b"b")] == [[b"Aa"], []]
    assert compiled == [(rb"a+", re.IGNORECASE)]


def test_every_lazy_pattern_compiles():
    users = [path for path in (ROOT / "trinity").rglob("*.py") if "= lazy(" in path.read_text()]
    modules = [importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)) for path in users]
    found = [each for module in modules for each in vars(module).values() if isinstance(each, patterns._LazyPattern)]
    assert found and all(each.groups >= 0 for each in found)
