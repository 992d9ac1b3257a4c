"""Which commands an `--allow` covers, and when a quota comes back."""

import shlex
import subprocess
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trinity.agents import allowing, resets
from trinity.model import moment

quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)
ALLOWED = ("make test", "tail")


@pytest.mark.parametrize(
    "line",
    ["make test", "make  test -k 'a or (b)'", 'make "test" "a;b"', "make test 2>&1 | tail -3", "make test && tail x"],
)
def test_an_allowed_command_may_have_arguments_and_be_joined_to_another(line):
    assert allowing.permits(ALLOWED, line)


@pytest.mark.parametrize(
    "line",
    [
        *("", "make", "make tests", "A=1 make test", "make test; rm x", "make test\nrm x", "make test & rm x"),
        *("make test $(rm x)", 'make test "$(rm x)"', "make test `rm x`", "make test <(rm x)", "make test > ../x"),
        *("make test 2>&1x", "(make test) > x", "make test #'\nrm x #'", "make test \\'; rm x; '", "make test 'open"),
        "make test " + "a" * 10_000,
    ],
    ids=lambda line: line[:30],
)
def test_nothing_else_is_permitted(line):
    assert not allowing.permits(ALLOWED, line)


def test_a_real_shell_runs_only_the_allowed_command_for_any_line_that_is_permitted(tmp_path):
    pieces = [
        "ok",
        " ",
        " x",
        "; ",
        "&&",
        "|",
        "&",
        "'",
        '"',
        "\\",
        "#",
        "\n",
        "$(",
        ")",
        "`",
        "{",
        " 2>&1",
        ">",
        "ok ",
    ]
    lines = set()

    @settings(quick, max_examples=400)
    @given(st.lists(st.sampled_from(pieces), max_size=6))
    def collect(rest):
        lines.add("ok " + "".join(rest))

    collect()
    permitted = [line for line in lines if allowing.permits(["ok"], line)]
    script = "PATH=/absent; ok() { :; }\n" + "".join(f"eval {shlex.quote(line)}\n" for line in permitted)
    done = subprocess.run(["/bin/sh", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (len(permitted) > 20, done.stderr, list(tmp_path.iterdir())) == (True, "", [])


@pytest.mark.parametrize("command", ["", " ", "''", "a; b", "a*", "a) Bash(b", "a,b", "a\nb", "a 'b", "$A", "a" * 1001])
def test_what_a_rule_would_misread_cannot_be_allowed(command):
    assert "cannot be allowed" in allowing.problem(command)


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("make test", "--allow 'make test'"),
        ("cd sub && npm test 2>&1 | tail -3", "--allow 'cd sub' --allow 'npm test'"),
        ("pytest tests/*.py -q", "--allow pytest"),
        ("python3 -c \"print('a;b')\"", "--allow 'python3 -c'"),
        ("echo $(id)", ""),
        ("cat <<END\nrm x\nEND", ""),
    ],
)
def test_the_options_that_would_permit_a_line(line, options):
    assert allowing.options([line, line], allowed=["tail"]) == options


@quick
@given(st.text("ab '\"\\;&|>$(#*\n好", max_size=20))
def test_whatever_is_advised_can_be_allowed(line):
    assert not any(map(allowing.problem, allowing.parts(line)))


NOW = datetime(2027, 1, 1, 8, 0).astimezone()


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("or try again at 10:03 AM.", 2 * 3600 + 240),
        ("Try again at 12:30 PM.", 4.5 * 3600 + 60),
        ("try again at 7:59 AM.", 0),
        ("try again at Jan 3rd, 2027 12:00 AM.", 40 * 3600 + 60),
        ("Suggested retry after 7200s.", 7200),
        ("Your quota will reset after 2h3m4s.", 7384),
        ("Please retry in 12.5s.", 12.5),
        ("try again in 3 days 2 hours 5 minutes.", 3 * 86400 + 7500),
        ("Please wait for your limit to reset in 1 hour and 5 minutes", 3900),
        ("try again in 20ms", None),
        ("try again in 3 months", None),
        ("try again in 999999999 days", None),
        ("try again at Feb 31st, 2027 1:00 AM", None),
        ("Try again later.", None),
    ],
)
def test_the_reset_time_in_an_error(text, seconds):
    found = resets.from_text(text, NOW)
    assert (found and (moment(found) - NOW).total_seconds()) == seconds


def test_a_time_that_is_read_just_after_midnight_was_yesterdays():
    midnight = NOW.replace(hour=0)
    assert moment(resets.from_text("try again at 11:59 PM.", midnight + timedelta(seconds=1))) == midnight


@quick
@given(
    st.sampled_from(["in {}d {}h {}s", "at Jan {}, {:04} {}:00 PM", "at {}:{:02} AM"]),
    st.tuples(*[st.integers(0, 40) | st.integers(0, 10_000) | st.integers(0, 10**10)] * 3),
)
def test_no_reset_time_is_far_off(form, numbers):
    found = resets.from_text("try again " + form.format(*numbers), NOW)
    assert found is None or moment(found) - NOW <= timedelta(days=62)
