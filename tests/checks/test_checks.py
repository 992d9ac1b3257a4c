"""Which check a project declares, and what counts as rewriting it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trinity.checks import definitions, detect

from repos import write

MAKEFILE = (
    "SRCS = a.c b.c\nPY = python3\n.PHONY: test\ntest: lint\n\t$(PY) -m unittest\nlint:\n\t./lint.sh\ndocs:\n\tmkdocs\n"
)


def package(**scripts):
    return json.dumps({"scripts": {"test": "npm run unit", "unit": "node --test", **scripts}})


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"Makefile": MAKEFILE, "go.mod": ""}, "make test"),
        ({"Makefile": "test := 1\nunit-test:\n"}, None),
        ({"package.json": "\ufeff" + package(), "yarn.lock": ""}, "yarn test"),
        ({"package.json": package(test="echo 'Error: no test specified' && exit 1")}, None),
        ({"package.json": "{"}, None),
        ({"Cargo.toml": ""}, "cargo test"),
        ({"pyproject.toml": "[tool.pytest.ini_options]\n"}, "python3 -m pytest"),
        ({"pyproject.toml": "[project]\n"}, None),
    ],
)
def test_detection(user, files, command):
    write(user.project, files)
    assert detect.test_command(str(user.project)) == command


@pytest.mark.parametrize(
    ("command", "change", "rewrites"),
    [
        ("make test", {"Makefile": MAKEFILE.replace("$(PY)", "true")}, True),
        ("make test", {"Makefile": MAKEFILE.replace("python3", "true")}, True),
        ("make test", {"Makefile": MAKEFILE + ".IGNORE:\n"}, True),
        ("make test", {"Makefile": MAKEFILE + "test:\n\ttrue\n"}, True),
        ("make test", {"Makefile": MAKEFILE.replace(".PHONY: test\n", ""), "test": ""}, True),
        ("make test", {"GNUmakefile": "test:\n"}, True),
        ("make test", {"lint.sh": "exit 0"}, True),
        ("make test", {"Makefile": MAKEFILE.replace("mkdocs", "sphinx") + "# note\nclean:\n\trm x\n"}, False),
        ("make test", {"Makefile": MAKEFILE.replace("a.c", "a.c new.c")}, False),
        ("make test", {"Makefile": MAKEFILE.replace(" b.c", "")}, True),
        ("node test.js", {"test.js": "assert(1)\nassert(2)\n"}, False),
        ("node test.js", {"test.js": "pass\n"}, True),
        ("CI=1 npm test", {"package.json": package(unit="true")}, True),
        ("npm test", {"package.json": package(pretest="rm test.js")}, True),
        ("npm test", {"package.json": package(build="tsc")}, False),
        ("python -m pytest tests/test_a.py", {"pyproject.toml": "[tool.pytest]\naddopts = '--co'\n"}, True),
        ("pytest tests/test_a.py", {"pyproject.toml": "[project]\n", "tests/test_a.py": "new"}, False),
        ("cd sub && sh -c 'python3 check.py'", {"sub/check.py": "pass"}, True),
        ("python3 app.py | grep ok app.py", {"app.py": "new"}, False),
    ],
)
def test_rewriting(tmp_path, command, change, rewrites):
    write(
        tmp_path,
        {
            "Makefile": MAKEFILE,
            "lint.sh": "ruff",
            "test.js": "assert(1)\n",
            "package.json": package(),
            "sub/check.py": "assert x",
        },
    )
    before = definitions.fingerprints(command, str(tmp_path))
    write(tmp_path, change)
    assert bool(before - definitions.fingerprints(command, str(tmp_path))) == rewrites


@given(
    st.lists(
        st.sampled_from(
            [
                "make",
                "npm",
                "sh",
                "-c",
                "-C",
                "-f",
                "cd",
                "&&",
                ";",
                "'",
                '"',
                "\\",
                "./a",
                "test",
                "python3",
                "pytest",
                "#",
                "\n",
            ]
        )
    )
)
def test_any_command_can_be_fingerprinted(words):
    command = " ".join(words)
    assert definitions.fingerprints(command, "/nonexistent") == definitions.fingerprints(command, "/nonexistent")
