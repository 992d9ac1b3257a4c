"""trinity.json, and the small parsers around it."""

import json
import os
import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from trinity.agents import cli_string, targets
from trinity.agents.registry import Registry
from trinity.app import App
from trinity.config import trinity_json
from trinity.config.trinity_json import Deadline, TaskType
from trinity.engine import dispatch, launch
from trinity.errors import ConfigError, TrinityError
from trinity.text import one_line
from trinity.zc import dispatching

from support import write_json

shares_fixture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
KEYS = [
    "providers",
    "presets",
    "preset_aliases",
    "defaults",
    "timeout",
    "cli",
    "env",
    "review",
    "max_at",
    "max_parallel",
    "access",
    "x",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


def load(user):
    return trinity_json.load(str(user.project))


def test_the_project_wins_key_by_key(user):
    user.configure(
        presets={"a": {"providers": ["x"]}, "b": {"providers": ["x"]}},
        preset_aliases={"one": "a"},
        defaults={"max_parallel": 3, "timeout": {"tdd": 700}},
    )
    user.configure(
        user.project_config,
        presets={"b": {"providers": ["y"], "optional_providers": ["y", "z"]}},
        preset_aliases={"two": "b"},
        defaults={"timeout": None},
    )
    merged = load(user)
    assert merged.presets == {"a": trinity_json.Preset(("x",)), "b": trinity_json.Preset(("y",), ("z",))}
    assert (merged.aliases, merged.max_parallel) == ({"one": "a", "two": "b"}, 3)
    assert merged.deadlines == {}
    assert targets.parse("fr", Registry(merged)).required == ("glm", "deepseek")


def test_timeouts_in_both_forms(user):
    user.configure(defaults={"timeout": {"tdd": 600, "review": {"warn_at": 300, "max_at": 540}}})
    assert load(user).deadlines == {TaskType.TDD: Deadline(400, 600), TaskType.REVIEW: Deadline(300, 540)}


def test_which_deadline_wins(user):
    user.configure(defaults={"timeout": {"general": 50}})
    user.declare("own", "true", timeout=40)
    calls = (["mock", "a proposal"], ["mock", "x"], ["own", "x"], ["--timeout", "30", "own", "x"])
    assert [user.finish(*args)["timeout"] for args in calls] == [480, 50, 40, 30]


@pytest.mark.parametrize("defaults", [{}, {"timeout": {"general": 3000}}])
def test_words_never_shorten_a_deadline(user, monkeypatch, defaults):
    user.configure(defaults=defaults, presets={"each": {"providers": ["mock"]}})
    given = []
    monkeypatch.setattr(
        launch, "start", lambda _, runs, *more: given.extend(run.task.terms.timeout for run in runs) or [0]
    )
    rules = {kind: {"agent": "mock"} for kind in ("implementation", "testing", "code_review")}
    with App(routes=str(write_json(user.home / "routes.json", {"routes": rules}))) as context:
        for words in ("", " and run the tests", ", as the proposal says", " after you review the diff", " 测试"):
            dispatching.dispatch(context, [("mock", f"rewrite the parser{words}")], dispatching.ZcOptions())
            dispatch.dispatch_auto(context, dispatch.DispatchRequest(f"rewrite the parser{words}", start=True))
        dispatching.dispatch(context, [("each", "run the tests")], dispatching.ZcOptions())
    assert given == [3000 if defaults else 1200] * 11


def test_a_preset_or_the_user_may_shorten_a_deadline(user):
    user.configure(defaults={"timeout": {"prp": 70}}, presets={"quick": {"providers": ["mock"], "task_type": "tdd"}})
    tasks = user.json("zc", "--wait", "quick", "x", "mock:b", "a proposal")["tasks"]
    tasks.append(user.json("dispatch", "mock", "x", "--type", "testing", "--wait"))
    assert [task["timeout"] for task in tasks] == [900, 70, 900]


def test_words_do_not_shorten_the_deadline_of_a_gate(user):
    routes = write_json(user.home / "routes.json", {"routes": {"testing": {"agent": "mock"}}})
    user.run("orchestrate", "test the parser", "--routes", routes, code=None)
    assert user.sql("SELECT task_type, timeout FROM tasks ORDER BY created_at")[0] == ("testing", 1200)


def test_a_file_as_an_editor_on_windows_saves_it(user):
    user.config.parent.mkdir()
    user.config.write_bytes('\ufeff\r\n{\r\n"preset_aliases": {"审": "review"}\r\n}\r\n\r\n'.encode())
    assert load(user).aliases == {"审": "review"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'{\n"a": 1,\n"b" 2}', "line 3"),
        (b"\xff\xfe{\x00}\x00", "not UTF-8"),
        (b"[" * 100_000, "too deep"),
        (b" " * (8 * 1024 * 1024 + 1), "limit of 8 MB"),
        (b'{"providers": []}', "providers must be an object"),
        (b'{"providers": {"a": {"cli": ["x"]}}}', "providers.a.cli must be a string"),
        (b'{"providers": {"a": {"cli": "x \'"}}}', "providers.a.cli cannot be split"),
        (b'{"presets": {"p": {"providers": []}}}', "presets.p.providers must be a list of at least one"),
        (b'{"presets": {"p": {"providers": ["a"], "task_type": "qa"}}}', "one of tdd, review, prp, general"),
        (b'{"defaults": {"timeout": {"tdd": -1}}}', "defaults.timeout.tdd must be a number of seconds"),
        (b'{"defaults": {"max_parallel": true}}', "defaults.max_parallel must be a whole number"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_error_names_the_file_the_key_and_what_was_expected(user, content, said):
    user.config.parent.mkdir()
    user.config.write_bytes(content)
    with pytest.raises(ConfigError) as error:
        Registry(load(user)).all()
    assert str(user.config) in str(error.value) and said in str(error.value)


def test_a_fifo_in_place_of_the_config_does_not_hang(user):
    user.project_config.parent.mkdir()
    os.mkfifo(user.project_config)
    assert "not a regular file" in user.refused("zc", "mock", "x")


@shares_fixture
@given(st.dictionaries(st.sampled_from(KEYS[:4]), JSON))
def test_any_json_is_read_or_refused_clearly(user, data):
    write_json(user.project_config, data)
    try:
        registry = Registry(load(user))
        assert "mock" in [provider.name for provider in registry.all()]
        assert all("\n" not in problem for problem in targets.problems(registry))
    except ConfigError as error:
        assert str(user.project_config) in str(error)


@shares_fixture
@given(st.text(alphabet="mock:*r0123 /é\n", max_size=9))
def test_any_target_is_parsed_or_refused(user, word):
    try:
        target = targets.parse(word, Registry(load(user)))
    except TrinityError as error:
        assert "\n" not in str(error)
    else:
        assert isinstance(target, trinity_json.Preset) or word.startswith(target.provider)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Review the tests", "review"),
        ("请review认证代码", "review"),
        ("审查发票模块", "review"),
        ("add a preview pane", "general"),
        ("bump to the latest version", "general"),
        ("write tests", "tdd"),
        ("TDD: the parser", "tdd"),
        ("补充测试", "tdd"),
        ("draft a proposal", "prp"),
        ("rename test_helper in the contest", "general"),
    ],
)
def test_task_types_come_from_whole_words(text, kind):
    assert dispatching.guess_type(text).value == kind


def test_a_cli_string_is_expanded_then_split(monkeypatch):
    monkeypatch.setenv("HOME", "/home/a b")
    monkeypatch.setenv("FLAGS", "-x -y")
    assert cli_string.split("A=1 ~/bin/m $HOME/f $FLAGS --name 'small coder' $UNSET_9") == (
        {"A": "1"},
        ("/home/a b/bin/m", "/home/a b/f", "-x", "-y", "--name", "small coder", "$UNSET_9"),
    )


@given(st.lists(st.text(st.characters(exclude_characters="$~\0", codec="utf-8"))))
def test_quoted_words_survive_splitting(words):
    assert cli_string.split(shlex.join(["prog", *words])) == ({}, ("prog", *words))


@pytest.mark.parametrize(
    "cli",
    [
        "x --api-key hunter2",
        "x --token=hunter2",
        "MY_PAT='hunter2 b' x",
        "x -H 'Bearer hunter2'",
        "x http://me:hunter2@h",
        json.dumps({"A_KEY": "hunter2"}),
        json.dumps({"accessKey": "hunter2"}, separators=(",", ":")),
        "PGPASSWORD=hunter2 x",
        "db_pass=hunter2 x",
        "SECRET_KEY_BASE=hunter2 x",
        "FLAGS='--token hunter2' x",
        "x -H 'Authorization: Basic hunter2'",
        "x -H 'Authorization: token hunter2'",
        "x -H 'X-Api-Key:hunter2'",
        "x http://h/?api_key=hunter2",
        "ANY=hunter2Zq81xLm04Tt x",
    ],
)
def test_keys_are_masked(cli):
    assert "hunter2" not in cli_string.masked(cli)


@pytest.mark.parametrize(
    "cli",
    [
        "PYTHONPATH=src make test",
        "CI=1 NODE_ENV=test RUST_LOG=debug npm run test:auth:unit",
        "DJANGO_SETTINGS_MODULE=site2.settings.test TOKENIZERS_PARALLELISM=false SKIP_AUTH=1 pytest -k auth tests",
        "go test ./auth ./token ./api && cargo test auth::login",
        "KEY_FILE=dev.pem API_KEY=$KEY x --max-tokens 4096 -H 'Authorization: Bearer $KEY'",
        "jest --passWithNoTests src",
    ],
)
def test_what_is_no_secret_is_shown_as_typed(cli):
    assert cli_string.masked(cli) == cli


@given(st.text(), st.integers(2, 50))
def test_one_line_is_one_harmless_line(text, width):
    line = one_line(text, width)
    assert len(line) <= width and len(line.splitlines()) <= 1 and not set(line) & set("\x1b\x07\x9b\r")


def listed(user, **entry):
    return Registry(load(user), str(write_json(user.home / "a.json", {"agents": {"a": entry}}))).require("a")


@pytest.mark.parametrize("shell", [["sh", "-c"], ["/bin/bash", "-lc"], ["env", "bash", "-o", "pipefail", "-c"]])
def test_a_prompt_is_never_part_of_a_shell_script(user, shell):
    with pytest.raises(TrinityError, match="would run its prompt as code"):
        listed(user, command=[*shell, "echo '{prompt}'"])
    assert listed(user, command=[*shell, 'echo "$1"', "sh", "{prompt}"])


@pytest.mark.parametrize("entry", [{"comand": ["x", "{prompt}"]}, {"cli": "x -p"}])
def test_a_command_under_another_key_makes_no_mock(user, entry):
    with pytest.raises(ConfigError, match="is not read"):
        listed(user, **entry)
    assert listed(user, mode="mock", **entry)
