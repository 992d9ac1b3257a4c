"""Which part of a change is its tests, and which is its code."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trinity.checks import mixed
from trinity.checks.layout import Layout
from trinity.checks.mixed import Division
from trinity.checks.named import Named
from trinity.checks.sides import Sides, split
from trinity.git.store import Entry, Store

MAKEFILE = (
    "SRCS = a.c b.c\nPY = python3\n.PHONY: test\ntest: lint\n\t$(PY) -m unittest\nlint:\n\t./lint.sh\ndocs:\n\tmkdocs\n"
)
CODE = "pub fn one() -> i32 {\n    0\n}\n"
MENDED = CODE.replace("0", "1")
MODULE = '\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {\n        assert_eq!(one(), 1, "{{");\n    }\n}\n'
IGNORED = MODULE.replace("#[test]", "#[test]\n    #[ignore]")


def package(**scripts):
    return json.dumps({"scripts": {"test": "npm run unit", "unit": "node --test", **scripts}})


@pytest.fixture(scope="module")
def store():
    with Store.temporary(None) as made:
        yield made


def tree(store, files):
    entries = store.write_all((Entry(path, "100644", ""), text.encode()) for path, text in files.items())
    return store.amended(store.tree_of(None), entries)


def test_each_side_is_put_with_the_other_as_it_was(store):
    old_code = {"app.py": "1", "gone.py": ""}
    new_code = {"app.py": "2", "added.py": ""}
    old_tests = {"tests/test_a.py": "1", "tests/gone.json": "", "tests/data": "a file"}
    new_tests = {"tests/test_a.py": "2", "conftest.py": "", "tests/data/é\n.txt": "in a folder"}

    def whole(code, tests):
        version, rust = ("1", CODE) if code is old_code else ("2", MENDED)
        options, module = ("-q", MODULE) if tests is old_tests else ("--co", IGNORED)
        settings = f"[project]\nversion = '{version}'\n[tool.pytest]\naddopts = '{options}'\n"
        return tree(store, {**code, **tests, "pyproject.toml": settings, "src/lib.rs": rust + module})

    paths = tuple(sorted({*old_tests, *new_tests, "pyproject.toml", "src/lib.rs"}))
    expected = Sides(paths, whole(new_code, old_tests), whole(old_code, new_tests), False)
    assert split(store, whole(old_code, old_tests), whole(new_code, new_tests), [("pytest", ".")]) == expected


def test_a_change_to_code_and_versions_has_no_test_side(store):
    def files(n):
        return {
            "package.json": "\ufeff" + json.dumps({"version": n, "scripts": {"test": "jest"}}),
            "pyproject.toml": f"[tool.pytest]\r\nx = 1\r\n\r\n# {n}\r\n[project]\r\nversion = {n}\r\n",
            "src/lib.rs": f"const A: i32 = {n};\n{MODULE}",
            "app.py": f'"""\n>>> x\n1\n"""\nx = {n}\n',
        }

    before, after = tree(store, files(1)), tree(store, files(2))
    assert split(store, before, after, [("npm test", ".")]) == Sides((), after, before, False)


def test_a_change_cannot_have_old_code_taken_for_a_test(store):
    before = tree(store, {"Makefile": "test:\n\ttrue\n", "app.sh": "1"})
    after = tree(store, {"Makefile": "test:\n\tsh app.sh\n\tsh new.sh\n", "app.sh": "2", "new.sh": ""})
    assert split(store, before, after, [("make test", ".")]).test_paths == ("Makefile", "new.sh")


def test_a_removed_doctest_is_compared_by_name(store):
    before, after = (tree(store, {"app.py": text}) for text in ('"""\n>>> x\n1\n"""\n', "x = 1\n"))
    assert split(store, before, after, []) == Sides(("app.py",), after, before, True)


PROJECT = {"Makefile": MAKEFILE, "lint.sh": "ruff", "test.js": "assert(1)\n", "package.json": package()}


@pytest.mark.parametrize(
    ("command", "change", "is_test"),
    [
        ("make test", {"Makefile": MAKEFILE.replace("$(PY)", "true")}, True),
        ("make test", {"Makefile": MAKEFILE.replace("python3", "true")}, True),
        ("make test", {"Makefile": MAKEFILE + ".IGNORE:\n"}, True),
        ("make test", {"Makefile": MAKEFILE + "test:\n\ttrue\n"}, True),
        ("make test", {"Makefile": MAKEFILE.replace(".PHONY: test\n", ""), "test": ""}, True),
        ("make test", {"GNUmakefile": "test:\n"}, True),
        ("make test", {"lint.sh": "exit 0"}, True),
        ("make test", {"Makefile": MAKEFILE.replace("mkdocs", "sphinx") + "# note\nclean:\n\trm x\n"}, True),
        ("make test", {"Makefile": MAKEFILE.replace("a.c", "a.c new.c")}, False),
        ("make test", {"Makefile": MAKEFILE.replace(" b.c", "")}, True),
        ("node test.js", {"test.js": "assert(1)\nassert(2)\n"}, True),
        ("node test.js", {"test.js": "pass\n"}, True),
        ("CI=1 npm test", {"package.json": package(unit="true")}, True),
        ("npm test", {"package.json": package(pretest="rm test.js")}, True),
        ("npm test", {"package.json": package(build="tsc")}, True),
        ("python -m pytest tests/test_a.py", {"pyproject.toml": "[tool.pytest]\naddopts = '--co'\n"}, True),
        ("pytest tests/test_a.py", {"pyproject.toml": "[project]\n"}, False),
        ("pytest tests/test_a.py", {"tests/test_a.py": "new"}, True),
        ("cd sub && sh -c 'python3 check.py'", {"sub/check.py": "pass"}, True),
        ("python3 app.py | grep ok app.py", {"app.py": "new"}, False),
    ],
)
def test_what_defines_a_check_goes_back(store, command, change, is_test):
    files = {**PROJECT, "sub/check.py": "assert x", "app.py": "assert x"}
    before, after = tree(store, files), tree(store, {**files, **change})
    expected = Sides(tuple(sorted(change)), before, after, False) if is_test else Sides((), after, before, False)
    assert split(store, before, after, [(command, ".")]) == expected


def test_conventions():
    tests = """
        tests/data.csv pkg/tests/util.py a_test.py pkg/conftest.py src/sitecustomize.py pytest.py unittest/__main__.py
        src/a.test.tsx src/a.spec.js src/__snapshots__/a.snap src/__mocks__/fs.js test/helper.js jest.config.cjs .npmrc
        a_test.go pkg/testdata/in.txt src/tests.rs src/snapshots/a.snap .cargo/config.toml src/test/java/Util.java
        FooTest.kt spec/a_spec.rb spec/support/db.rb App.Tests/Util.cs phpunit.xml.dist t/a.t t/lib.sh a.bats justfile
        testing/test_a.py testing/util.py numpy/testing/tests/test_a.py fixtures/a.json cases/a.expected
        data/expected_output.txt
    """.split()  # noqa: SIM905
    code = """
        src/click/testing.py django/__init__.py django/test/client.py numpy/__init__.py numpy/testing/utils.py
        numpy/pytest.py src/main/java/org/test/Mock.java lib/rack/test/utils.rb src/snapshots/store.ts spec.md
        api/spec/openapi.yaml contest.py latest.js src/Contest.java report.sh src/expected.rs README.md src/inspec.js
    """.split()  # noqa: SIM905
    layout = Layout([*tests, *code])
    assert [path for path in (*tests, *code) if layout.is_test(path)] == tests


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("./run.sh", {"run.sh": "sh report.sh a | diff b -\n. ./lib.sh\nsh ci/more.sh"}, "run.sh ci/more.sh"),
        ("sh report.sh a.csv | diff b -", {}, ""),
        ("sh report.sh > out && grep 'x = 2' app.py", {}, ""),
        ('test "$(sh report.sh)" = 1', {}, ""),
        ("timeout 5 uv run python verify.py 2>&1 | tee log", {"verify.py": ""}, "verify.py"),
        ("python3 -m judge && python3 app.py", {"judge.py": "assert 1"}, "judge.py"),
        ("make", {"Makefile": "all: b\nb:\n\t@$(SHELL) all.sh\nrun:\n\tsh report.sh\n", "all.sh": ""}, "all.sh"),
        ("make -C sub check", {"sub/Makefile": "check: ; ./go.sh\n", "sub/go.sh": ""}, "sub/go.sh"),
        ("npm test", {"package.json": package(unit="node bin/check.js"), "bin/check.js": ""}, "bin/check.js"),
        ("node --test proofs/", {"proofs/a.js": ""}, "proofs/a.js"),
        ("pytest", {"pytest.ini": "[pytest]\ntestpaths = src\n  proofs\n", "proofs/a.json": ""}, "proofs/a.json"),
        ("pytest", {"pytest.ini": "python_files = check_*.py *.py\n", "src/check_a.py": ""}, "src/check_a.py"),
        ("pytest backend", {"backend/calc.py": "", "backend/test_calc.py": ""}, ""),
        ("pytest --doctest-modules app.py", {}, ""),
        ("jest", {"jest.config.js": "testMatch: ['<rootDir>/qa/**/*.js']", "qa/a.js": ""}, "qa/a.js"),
        ("ruff check .", {"ruff.toml": "", "mypy.ini": ""}, "ruff.toml"),
    ],
)
def test_what_the_checks_name(command, files, expected):
    files = {**files, "report.sh": "", "lib.sh": "", "ci/more.sh": "", "app.py": "", "src/a.py": ""}
    named = Named(files, files.get)
    named.add_check(command, ".")
    assert [path for path in files if named.has(path)] == expected.split()


def test_a_package_keeps_its_new_dependencies():
    old = {"scripts": {"test": "jest"}, "dependencies": {}}
    new = {"scripts": {"test": "true"}, "jest": {"testMatch": []}, "dependencies": {"a": "1"}, "type": "module"}
    parts = mixed.divide("package.json", json.dumps(old), json.dumps(new), ())
    assert json.loads(parts.old_tests) == {"scripts": {"test": "jest"}, "dependencies": {"a": "1"}, "type": "module"}
    assert json.loads(parts.new_tests) == {"scripts": {"test": "true"}, "jest": {"testMatch": []}, "dependencies": {}}


@pytest.mark.parametrize(
    ("path", "old", "new", "old_tests"),
    [
        ("Cargo.toml", "[lib]\na = 1\n", "[lib]\ntest = false\na = 2\n[[test]]\nname = 'x'", "[lib]\na = 2\n"),
        ("Cargo.toml", "[lib]\ndoctest = true\n", "[lib]\na = 2\n", "[lib]\ndoctest = true\na = 2\n"),
        ("pyproject.toml", "[a]\n", "[b]\n[tool]\npytest.addopts = [\n '--co',\n]\n", "[b]\n[tool]\n"),
        ("pyproject.toml", "[a]\n", '[b]\n  [ tool."pytest" ] # x\nx = 1\n', "[b]\n"),
        ("setup.cfg", "[tool:pytest]\nx = 1\n[a]\n", "[b]\n", "[b]\n[tool:pytest]\nx = 1\n"),
        ("Makefile", "S = a.c\nt:\n\tx\n", "S = a.c b.c test_b.c\nt:\n", "S = a.c b.c\nt:\n\tx\n"),
        ("a.py", "'''\n>>> x\n1\n'''\nx = 0", "'''\n>>> x\n2\n'''\nx = 2", "'''\n>>> x\n1\n'''\nx = 2"),
        ("a.rs", "/// ```\n/// ```\n" + CODE, "/// ```ignore\n/// ```\n" + MENDED, "/// ```\n/// ```\n" + MENDED),
        ("a.rs", CODE + MODULE, MENDED, MENDED + MODULE),
        ("a.rs", CODE, MENDED + MODULE, MENDED),
        ("a.rs", "", MENDED + MODULE, MENDED),
        ("a.rs", CODE + MODULE, MENDED + "\n#[cfg(any())]" + MODULE, MENDED + MODULE),
        ("a.rs", CODE + MODULE, f"/*{MODULE}*/\n", f"/*{MODULE}*/\n{MODULE}"),
    ],
)
def test_only_the_tests_part_goes_back(path, old, new, old_tests):
    assert mixed.divide(path, old, new, ()).old_tests == old_tests


RAW = MODULE.replace('"{{"', 'r"\n}\n"')
VITEST = "export const a = 1\nif (import.meta.vitest) {\n  it('a', () => {})\n}\nexport const b = 1\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a.rs", CODE + MODULE, "", Division(by_name=True)),
        ("a.rs", CODE + MODULE, CODE + RAW, Division(by_name=True)),
        ("a.rs", "#[test]\nfn a() {\n    x();\n}\n", "#[test]\nfn a() {\n}\n", Division(by_name=True)),
        ("a.rs", f"#[test]\nfn a() {{\n}}\n{CODE}", f"#[test]\nfn a() {{\n}}\n{MENDED}", Division()),
        ("a.rs", "/// ```\n/// a();\n/// ```\n" + CODE, CODE, Division(by_name=True)),
        ("a.ts", VITEST, VITEST.replace("it(", "it.skip("), Division(by_name=True)),
        ("a.ts", VITEST, VITEST.replace("= 1", "= 2"), Division()),
        ("app/tests.py", "def test_a():\n    assert a\n", "", Division(whole=True)),
        ("jinja2/tests.py", "def test_odd(n):\n    return n % 2\n", "", Division()),
        ("package.json", "{}", "{", Division(whole=True)),
        ("pom.xml", "<a/>", "<skipTests>true</skipTests>", Division(whole=True)),
        ("build.gradle", "version = 1\n", "version = 2\n", Division()),
        ("build.gradle", "test {\n}\n", "test {\n  ignoreFailures = true\n}\n", Division(whole=True)),
    ],
)
def test_files_that_are_not_cut_up(path, old, new, expected):
    assert mixed.divide(path, old, new, ()) == expected


WORDS = [*("make", "npm", "sh", "-c", "-C", "-f", "-m", "cd", "&&", ";", "'", '"', "\\", "./a", "/", "test", "python3")]
WORDS += ["pytest", "#", "\n", "*", "[lib]", "[[test]]", "=", "a.c", "{", "}", MODULE, ">>>", "\r", ":"]
TEXTS = st.lists(st.sampled_from(WORDS)).map(" ".join)


@given(TEXTS)
def test_no_command_makes_a_file_that_it_does_not_name_a_test(command):
    named = Named({"a", "Makefile", "app.py"}, lambda path: command)
    named.add_check(command, ".")
    assert not named.has("app.py")


@given(st.sampled_from(["Cargo.toml", "setup.cfg", "a.rs", "a.py", "a.js", "Makefile"]), TEXTS.filter(bool))
def test_the_same_text_touches_no_test(path, text):
    assert mixed.divide(path, text, text, ()) == Division()
