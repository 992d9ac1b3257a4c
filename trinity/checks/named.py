"""The files that the checks name: the scripts that they run, and the tests that a runner is pointed at."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Collection, Iterator
from fnmatch import fnmatchcase
from functools import cache
from posixpath import basename, join, normpath

from trinity.checks.detect import MAKEFILES, PYTEST_SETTINGS, package_scripts_in
from trinity.checks.layout import folders_of, holds_only_tests
from trinity.patterns import lazy

_MOST_SCRIPTS = 200
# What may come before a command's program: a launcher, an interpreter, an option, a variable or a number.
_LAUNCHER = lazy(
    r"env|time|timeout|exec|nice|if|then|else|do|!|\{|uv|poetry|pipenv|bundle|run|npx|cross-env|source|\."
    r"|(.*/)?((ba|da|z)?sh|python[\d.]*|node|tsx|ts-node|ruby|perl|php|deno|lua|go)|-.*|\w+=.*|\$\w*|\d+\w?"
)
_CHECK_NAME = lazy(r"(?i)(^|[/._-])(run|self)?(checks?|verify|tests?|lint|smoke|ci)([/._-]|$)")
_RUNNERS = ("pytest", "unittest", "--test", "jest", "vitest", "mocha", "ava", "tap", "tape", "bats", "rspec", "prove")
_JS_SETTINGS = (
    *("package.json", "jest.config.json", ".mocharc.json"),
    *(f"{runner}.config.{kind}" for runner in ("jest", "vitest") for kind in ("js", "cjs", "mjs", "ts", "mts")),
)
_INI_TESTS = lazy(r"(?m)^(?:testpaths|python_files) *= *(\[[^\]]*|.*(?:\n[ \t]+.*)*)")
_JS_TESTS = lazy(r"\b(?:testMatch|setupFiles\w*|globalSetup|spec)\W?: *(\[[^\]]*|[\"'][^\"']*)")
_CODE_FOLDERS = (".", "src", "source", "lib", "app", "apps", "packages")
_RULE = lazy(r"(?m)^([^\s:=#][^:=\n]*)::?(?!=)([^;\n]*);?(.*(?:\n+[ \t].*)*)")
# A linter's settings define a check only where a check runs that linter.
_LINTER_SETTINGS = lazy(
    r"\.?(ruff|mypy|flake8|pylint|pyright|eslint|biome|golangci|rubocop|clippy|shellcheck|tsc)"
    r"(rc|ignore|c?onfig|\.config\.\w+)?(\.(toml|ini|jsonc?|ya?ml)|(?<=rc)\.c?js)?"
)


class Named:
    def __init__(self, paths: Collection[str], read: Callable[[str], str]) -> None:
        self.words: set[str] = set()  # of the checks' commands, and of what these lead to
        self._paths = paths
        self._read = cache(lambda path: read(path) if path in paths else "")
        self._files: set[str] = set()  # and folders
        self._globs: set[str] = set()
        self._seen: set[tuple[str, str]] = set()

    def has(self, path: str) -> bool:
        linter = _LINTER_SETTINGS.fullmatch(basename(path))
        return (
            not self._files.isdisjoint((path, *folders_of(path)))
            or any(fnmatchcase(path, glob) for glob in self._globs)
            or bool(linter and linter[1] in self.words)
        )

    def add_check(self, text: str, folder: str) -> None:
        self._follow(text, folder, in_script=False)

    def _follow(self, text: str, folder: str, in_script: bool) -> None:
        if (text, folder) in self._seen or len(self._seen) >= _MOST_SCRIPTS:
            return
        self._seen.add((text, folder))
        self.words.update(re.findall(r"\w+", text))
        for words, is_captured in _commands(text):
            start = next((n for n, word in enumerate(words) if not _LAUNCHER.fullmatch(word)), len(words) - 1)
            program, *args = words[start:]
            if runner := next((word for word in words[: start + 1] if basename(word) in _RUNNERS), None):
                self._add_runner(basename(runner), words[words.index(runner) + 1 :], folder)
            elif program == "cd" and args:
                folder = folder if "$" in args[0] else _path(folder, args[0])
            elif words[start - 1] == "-c" and words[start - 2 : start - 1] in (["sh"], ["bash"]):
                self._follow(program, folder, in_script)
            elif program in ("make", "gmake", "just") or "$MAKE" in words:
                self._add_rules(program == "just", words, folder)
            elif program in ("npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all"):
                wanted = [f"{stage}{arg}" for arg in args for stage in ("", "pre", "post")]
                for name, script in package_scripts_in(self._read(_path(folder, "package.json"))).items():
                    if any(fnmatchcase(name, each) for each in wanted):
                        self._follow(script, folder, in_script=False)
            else:
                path = _path(folder, f"{program.replace('.', '/')}.py" if words[start - 1] == "-m" else program)
                if path in self._paths and self._is_check(path, args, is_captured, in_script):
                    self._files.add(path)
                    if self._is_shell(path):
                        self._follow(self._read(path), folder, in_script=True)

    def _is_check(self, path: str, args: list[str], is_captured: bool, in_script: bool) -> bool:
        """Whether a program judges the work. The project's own is given input, or has its output looked at."""
        if _CHECK_NAME.search(path):
            return not (in_script and is_captured)
        if in_script or is_captured or any(not arg.startswith("-") for arg in args):
            return False
        return self._is_shell(path) or bool(re.search(r"\bassert\b|\bunittest\b|\bpytest\b", self._read(path)))

    def _is_shell(self, path: str) -> bool:
        return bool(path.endswith((".sh", ".bash")) or re.match(r"#!.*\b(ba|da|z)?sh\b", self._read(path)))

    def _add_rules(self, is_just: bool, words: list[str], folder: str) -> None:
        """Follow the recipes of the goals among `words`, and of their prerequisites."""
        options = dict(zip(words, words[1:]))
        folder = _path(folder, options.get("-C", "."))
        names = ("justfile", "Justfile") if is_just else [options["-f"]] if "-f" in options else MAKEFILES
        rules = _RULE.findall("\n".join(self._read(_path(folder, name)) for name in names).replace("\\\n", " "))
        goals = {target for rule in rules for target in rule[0].split()}.intersection(words)
        goals = goals or next(({rule[0].strip()} for rule in rules if rule[0][0] != "."), set())
        # make does nothing for a goal once a file has its name.
        self._globs.update(path for goal in goals if (path := _path(folder, goal)) not in self._paths)
        while reached := [rule for rule in rules if not goals.isdisjoint(rule[0].split())]:
            rules = [rule for rule in rules if goals.isdisjoint(rule[0].split())]
            for _, prerequisites, recipe in reached:
                goals.update(prerequisites.split())
                self._follow(re.sub(r"\$[({](\w+)[)}]", r"$\1", recipe), folder, in_script=False)

    def _add_runner(self, runner: str, args: list[str], folder: str) -> None:
        names = [
            arg
            for option, arg in zip(["", *args], args)
            if not re.match(r"(-[kmt]|--(cov|ignore|import|require|rootdir))$", option)
        ]
        files = [name for name, _ in PYTEST_SETTINGS] if runner == "pytest" else _JS_SETTINGS
        settings = "\n".join(self._read(_path(folder, name)) for name in files)
        for value in (_INI_TESTS if runner == "pytest" else _JS_TESTS).findall(settings):
            names += re.findall(r"[^\s\"',\[\]]+", value.replace("<rootDir>/", ""))
        if "doctest" in f"{settings} {args}":  # it is pointed at code
            self.words.add("doctest")
            names = [name for name in names if "*" in name]
        for name in {name for name in names if not name.startswith("-")}:
            path = _path(folder, name.partition("::")[0])
            if "*" in name:
                if not re.fullmatch(rf"(({'|'.join(_CODE_FOLDERS)})/)?[*/]+(\.\w+)?", name):
                    self._globs.add(_path(folder, name if "/" in name else f"*/{name}").replace("**/", "*"))
                    self._globs.add(path.replace("**/", ""))
            elif path != folder and basename(path) not in _CODE_FOLDERS and self._is_for_tests(path):
                self._files.add(path)

    def _is_for_tests(self, path: str) -> bool:
        inside = [each[len(path) + 1 :] for each in self._paths if each.startswith(f"{path}/")]
        return bool(_CHECK_NAME.search(basename(path))) or holds_only_tests(inside)


def _path(folder: str, name: str) -> str:
    return normpath(join(folder, name))


def _commands(script: str) -> Iterator[tuple[list[str], bool]]:
    """The words of each simple command, and whether its output goes to a pipe, a file or a variable."""
    for row in script.replace("\\\n", " ").replace("2>&1", "").splitlines():
        reader = shlex.shlex(row.lstrip("\t @+-")[:4000], posix=True, punctuation_chars=True)
        reader.whitespace_split = True
        try:
            tokens = list(reader)
        except ValueError:  # a quotation that goes on in the next line
            continue
        words: list[str] = []
        opener = ""
        for token in (*tokens, ";"):
            if token.strip("();<>|&"):
                words.append(token)
                continue
            if words and opener not in (">", ">>", "<"):
                yield words, token in ("|", ">", ">>", "<") or (token[:1] == ")" and "$" in row)
            words, opener = [], token
