"""Files that hold both code and tests, or both a project's settings and a runner's."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection
from functools import partial
from posixpath import basename
from typing import NamedTuple

from trinity.patterns import lazy

_JSON_FILES = ("package.json", "composer.json", "deno.json")
_JSON_KEYS = ("scripts", "tasks", "test", "config", "wireit", "jest", "mocha", "ava", "tap", "c8", "nyc", "vitest")
# The dotted names of the runners' sections and keys.
_RUNNER_SETTINGS = {
    "pyproject.toml": r"tool\.(pytest|coverage|tox|poe|taskipy|pdm\.scripts|hatch\.envs\.[^.]+\.scripts)",
    "setup.cfg": r"tool:pytest|coverage:\w+|tox:tox|testenv(:.*)?|nosetests|aliases",
    "Cargo.toml": r"test|profile\.test|package\.autotests|(lib|bin)\.(test|doctest|harness)|workspace\.default-members",
}
_LINTERS = ("ruff", "mypy", "flake8", "pylint", "pyright")
_SECTION = lazy(r"(?m)^(?=[ \t]*\[\[?(?![\"'][^\"'\n]*[\"']\])[\w.:\"' -]+\]\]?[ \t]*(?:#.*)?$)")
_KEY = lazy(r"(?m)^(?=[ \t]*[\w.\"'-][\w.\"' -]*=)")
_BUILD_FILE = lazy(r"(GNUm|m|M)akefile(\.\w+)?|.*\.mk|CMakeLists\.txt|meson\.build")
_SOURCE_LIST = lazy(r"(?<![\s\\])((?:[\s\\]+[\w/.-]+\.(?:[cho]|cc|cpp|hpp)(?![\w./:-]))+)")
_JVM_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_JVM_TESTS = lazy(
    r"(?s:<artifactId>maven-(?:surefire|failsafe)-plugin<.*?</plugin>)|<(?:skipTests|maven\.test\.|testFailure).*"
    r"|(?m:^(?:tasks\b.*)?\b[tT]est\b.*(?:\n+[ \t].*)*)"
)
_RUST_MODULE = lazy(
    r"(?m)^/\*(?s:.*?)(?:\*/|\Z)"  # so that a module inside a comment is passed over
    r"|^((?:#\[.*\]\s+){0,8}(?:pub\S* )?mod \w+)(?:;| \{\n(?:(?:[ \t].*|//.*)?\n)*\})\n?"
)
_RUST_LITERAL = lazy(r"//.*|'(?:\\.|.)'|\"(?:\\.|[^\"\\])*\"")
_DOCTEST = lazy(r"(?m)^[ \t]*>>> .*(?:\n(?![ \t]*(?:\"\"\"|'''|```))[ \t]*\S.*)*")
_RUST_DOCTEST = lazy(r"(?m)^[ \t]*//[/!] *```.*\n(?:[ \t]*//[/!].*\n)*?[ \t]*//[/!] *```")
_RUST_TEST = lazy(r"(?m)^([ \t]*)#!?\[(?:[\w:]*test\b|cfg.*\btest\b|ignore|should_panic)")
_VITEST = lazy(r"(?m)^([ \t]*)if\b.*import\.meta\.vitest")
_SOURCE = lazy(r"\.(py|rs|[cm]?[jt]sx?|md|rst|txt)$")


class Division(NamedTuple):
    """How the change to one file divides. With the defaults, it touches no test."""

    old_tests: str | None = None  # the new text with the old tests. None to leave the new text
    new_tests: str | None = None
    whole: bool = False  # all of the file is taken for the test side
    by_name: bool = False


def may_hold_tests(path: str) -> bool:
    name = basename(path)
    return name in (*_JSON_FILES, *_RUNNER_SETTINGS, *_JVM_FILES) or bool(
        _BUILD_FILE.fullmatch(name) or _SOURCE.search(name)
    )


def divide(path: str, old: str, new: str, words: Collection[str]) -> Division:
    """The text of a missing file is empty. `words` are those of the checks' commands."""
    name = basename(path)
    if name in _JSON_FILES:
        try:
            return _swapped(old, new, _json_part, _with_json_part)
        except (ValueError, TypeError, RecursionError):
            return Division(whole=True)
    if name in _RUNNER_SETTINGS:
        linters = [rf"(tool\.)?{linter}(-.*)?" for linter in _LINTERS if linter in words]
        names = re.compile(rf"({'|'.join([_RUNNER_SETTINGS[name], *linters])})(\.|$)")
        return _swapped(old, new, partial(_settings_part, names), partial(_with_settings_part, names))
    if _BUILD_FILE.fullmatch(name):
        kept = _with_added_sources(old, new)
        return Division() if kept == new and old else Division(kept, new, whole=kept == old)
    if name in _JVM_FILES:
        return Division(whole=_JVM_TESTS.findall(old) != _JVM_TESTS.findall(new))
    if name.endswith(".rs"):
        return _rust(old, new)
    if name.endswith(".py"):
        # unittest finds test*.py, but a library may have a test.py or a testing.py too.
        if name.startswith("test") and re.search(r"(?m)^\s*def test", old or new) and "assert" in (old or new):
            return Division(whole=True)
        if _doctests(old) == _doctests(new):
            return Division()
        old_tests, new_tests = _with_doctests(_DOCTEST, new, old), _with_doctests(_DOCTEST, old, new)
        return Division(old_tests, new_tests, by_name=old_tests is None)
    if name.endswith((".md", ".rst", ".txt")):
        return Division(whole="doctest" in words and _doctests(old) != _doctests(new))
    return Division(by_name=_blocks(_VITEST, old) != _blocks(_VITEST, new))


def _swapped(old: str, new: str, part: Callable[[str], object], with_part: Callable[[str, str], str]) -> Division:
    if part(old) == part(new):
        return Division()
    # A tree that lacks the file gets all of it, since a part alone may be invalid.
    return Division(with_part(new, old).lstrip() if new else old, with_part(old, new).lstrip() if old else new)


def _json_part(text: str) -> dict[str, object]:
    return {key: value for key, value in dict(json.loads(text or "{}")).items() if key in _JSON_KEYS}


def _with_json_part(text: str, source: str) -> str:
    rest = {key: value for key, value in dict(json.loads(text)).items() if key not in _JSON_KEYS}
    merged = {**rest, **_json_part(source)}
    return source if source and merged == json.loads(source) else json.dumps(merged, indent=2) + "\n"


class _Section(NamedTuple):
    """A section of a TOML or INI file, in three parts. A runner's own section is all in `runner`."""

    header: str
    runner: str
    rest: str


def _sections(names: re.Pattern[str], text: str) -> list[_Section]:
    def dotted(name: str) -> str:
        return re.sub(r"[\s\"'\[\]]|#.*", "", name)

    found = []
    for number, section in enumerate(_SECTION.split(text if text.endswith("\n") else f"{text}\n")):
        header, body = section.split("\n", 1) if number else ("", section)
        if names.match(dotted(header)):
            found.append(_Section("", section, ""))
            continue
        runner: list[str] = []
        rest: list[str] = []
        for key in _KEY.split(body):
            is_runners = names.match(dotted(f"{header}\n.{key.partition('=')[0]}").lstrip("."))
            (runner if is_runners else rest).append(key)
        found.append(_Section(f"{header}\n" if number else "", "".join(runner), "".join(rest)))
    return found


def _settings_part(names: re.Pattern[str], text: str) -> list[str]:
    rows = (row.strip() for each in _sections(names, text) if each.runner for row in "".join(each[:2]).splitlines())
    return [row for row in rows if row and not row.startswith("#")]


def _with_settings_part(names: re.Pattern[str], text: str, source: str) -> str:
    (top, *sections), (source_top, *taken) = _sections(names, text), _sections(names, source)
    pieces = [top.rest, source_top.runner]
    for section in sections:
        same = next((each for each in taken if section.header and each.header == section.header), None)
        pieces += [section.header, same.runner if same else "", section.rest]
        taken = [each for each in taken if each is not same]
    return "".join([*pieces, *(each.header + each.runner for each in taken if each.runner)])


def _with_added_sources(old: str, new: str) -> str:
    """The old build file with the C sources that the new one adds to its lists, since the new code needs them."""
    pieces, new_pieces = _SOURCE_LIST.split(old), _SOURCE_LIST.split(new)
    lists: dict[str, list[str]] = {}  # by the text that starts their line
    for text, sources in zip(new_pieces[::2], new_pieces[1::2]):
        lists.setdefault(text.rpartition("\n")[2], []).append(sources)
    for n in range(1, len(pieces), 2):
        if same := lists.get(pieces[n - 1].rpartition("\n")[2]):
            sources, had = same.pop(0), set(pieces[n].split())
            added = [word for word in sources.split() if word not in had and word != "\\"]
            code = [word for word in added if "test" not in word.lower()]
            only_adds_code = code == added and had <= set(sources.split())
            pieces[n] = sources if only_adds_code else " ".join([pieces[n], *code])
    return "".join(pieces)


def _rust(old: str, new: str) -> Division:
    old_code, new_code = _with_rust_modules(old, ""), _with_rust_modules(new, "")
    by_name = _blocks(_RUST_TEST, old_code) != _blocks(_RUST_TEST, new_code)
    old_tests = new_tests = None
    if _RUST_DOCTEST.findall(old_code) != _RUST_DOCTEST.findall(new_code):
        old_tests, new_tests = _with_doctests(_RUST_DOCTEST, new, old), _with_doctests(_RUST_DOCTEST, old, new)
        by_name |= old_tests is None
    if _rust_modules(old) != _rust_modules(new):
        # A module that could not be cut out would be there twice.
        uncut = re.sub(r"(?ms)^/\*.*?(\*/|\Z)", "", old_code + new_code)
        if not new or re.search(r"(?m)^(#.*|pub\S* )?mod tests?\b", uncut):
            return Division(old_tests, new_tests, by_name=True)
        old_tests = _with_rust_modules(old_tests or new, old)
        new_tests = _with_rust_modules(new_tests or old, new) if old else None
    return Division(old_tests, new_tests, by_name=by_name)


def _is_test_module(found: re.Match[str]) -> bool:
    if not found[1] or not re.search(r"cfg\((all\()?test\b|mod tests$", found[1]):
        return False
    code = _RUST_LITERAL.sub("", found[0])
    return code.count("{") == code.count("}") and '"' not in code


def _rust_modules(text: str) -> list[str]:
    return [found[0].rstrip() for found in _RUST_MODULE.finditer(text) if _is_test_module(found)]


def _with_rust_modules(text: str, source: str) -> str:
    rest = _RUST_MODULE.sub(lambda found: "" if _is_test_module(found) else found[0], text)
    return "\n\n".join([rest.rstrip(), *_rust_modules(source)]) + "\n"


def _doctests(text: str) -> list[list[str]]:
    return [example.split() for example in _DOCTEST.findall(text)]


def _with_doctests(pattern: re.Pattern[str], text: str, source: str) -> str | None:
    """`text` with the doctests of `source`. None unless each has a plain counterpart to take the place of."""

    def indents(examples: list[str]) -> list[int]:
        return [len(each) - len(each.lstrip()) for each in examples]

    own, taken = pattern.findall(text), pattern.findall(source)
    if indents(own) != indents(taken) or re.search("\"\"\"|'''", "\n".join([*own, *taken])):
        return None
    examples = iter(taken)
    return pattern.sub(lambda _: next(examples), text)


def _blocks(start: re.Pattern[str], text: str) -> list[str]:
    """Each item that begins with `start`, up to the first line that is as far left and ends one."""
    found, position = [], 0
    while first := start.search(text, position):
        last = re.compile(rf"(?m)^{first[1]}(\}}|\S.*[;}}]$)").search(text, first.start())
        position = max(last.end() if last else len(text), first.end())
        found.append(text[first.start() : position])
    return found
