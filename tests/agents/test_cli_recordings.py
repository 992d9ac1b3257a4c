"""What real runs of the known CLIs printed, read as the engine reads it."""

import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trinity.agents import invocation, stock
from trinity.agents.clis.contract import Turn
from trinity.agents.clis.event import Event
from trinity.agents.known import NAMES, load
from trinity.agents.transcript import Transcript
from trinity.model import Access, Failure, Status, Task, Terms, Usage, age, local_time
from trinity.runner import run_files
from trinity.runner.journal import Cause, Ending
from trinity.runner.judge import judge
from trinity.runner.output import EventStream, Output

RECORDINGS = Path(__file__).parent.parent / "recordings"
RUNS = {cli: json.loads((RECORDINGS / cli / "index.json").read_text())["runs"] for cli in NAMES}
NOTHING = Usage(0, 0, 0, 0)
quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)
each_cli = pytest.mark.parametrize("cli", NAMES)


def recorded(cli, name, suffix="jsonl"):
    path = RECORDINGS / cli / f"{name}.{suffix}"
    return path.read_bytes() if path.exists() else b""


def events(cli, name):
    return [json.loads(line) for line in recorded(cli, name).splitlines()]


def transcript(cli, *lines):
    stream = EventStream(load(cli))
    for line in lines:
        stream.feed(json.dumps(line).encode() + b"\n")
    return stream.transcript


@pytest.fixture
def replay(fp, tmp_path):
    """Plays a recording as the process that the adapter's argv starts, and judges it."""

    def run(cli, name, earlier=NOTHING):
        entry = RUNS[cli][name]
        task = Task("id", "user", cli, None, entry["stdin"], str(tmp_path), terms=Terms(timeout=60))
        turn = Turn(task.prompt, Access.EDIT, task.cwd, task.cwd, {"HOME": task.cwd})
        command = invocation.command(stock.provider(cli), task, turn)
        # The flag that asked for this format when it was recorded.
        form = next(arg for arg in entry["argv"] if "json" in arg)
        fp.register(
            [cli, fp.any(), form, fp.any()],
            stdout=recorded(cli, name),
            stderr=recorded(cli, name, "stderr"),
            returncode=entry["exit"] or 0,
        )
        done = subprocess.run(command.args, input=command.stdin.encode(), capture_output=True)
        path = str(tmp_path / "run.out")
        run_files.write(path, done.stdout)
        run_files.write(run_files.stderr_file(path), done.stderr)
        run_files.write(str(tmp_path / "usage.json"), recorded(cli, name, "usage.json"))
        ending = Ending(Cause.DEADLINE) if entry["exit"] is None else Ending(Cause.EXITED, done.returncode)
        return judge(task, ending, Output(path, cli), earlier)

    return run


ANSWERS = {
    "success": "Noted.",
    "resumed": "tangerine",
    "tool-use": "Wrote hello.txt.",
    "write-denied": "I could not write it.",
    "command-denied": "I could not run it.",
    "schema": '{"ok":true}',
    "stale-name": "x",
}
FAILURES = {"http-401": Failure.AUTH, "http-429": Failure.QUOTA}


@pytest.mark.parametrize(("cli", "name"), [(cli, name) for cli in NAMES for name in RUNS[cli]])
def test_outcome(replay, cli, name):
    outcome = replay(cli, name)
    # droid cannot resume without its vendor.
    if name in ANSWERS and (cli, name) != ("droid", "resumed"):
        assert (outcome.status, outcome.result, outcome.error) == (Status.COMPLETED, ANSWERS[name], None)
        assert invocation.well_formed(stock.provider(cli), outcome.session_id)
        assert bool(outcome.warnings) == name.endswith("-denied")
    else:
        assert (outcome.status, outcome.failure) == (Status.FAILED, FAILURES.get(name, Failure.ERROR))
        assert outcome.result is None or name == "permission-stop"


@each_cli
def test_usage_adds_up_the_requests_of_a_run(replay, cli):
    usage = replay(cli, "tool-use").usage
    assert usage == Usage(200, 20, 0, {"claude": 0.0012}.get(cli))


@pytest.mark.parametrize(("reported", "cost"), [(0, None), (0.25, 0.5)])
def test_opencodes_cost_is_null_for_a_model_with_no_price(reported, cost):
    step = {"type": "step_finish", "part": {"cost": reported, "tokens": {"input": 5}}}
    assert transcript("opencode", step, step).usage == Usage(10, None, None, cost)


@pytest.mark.parametrize("cli", [cli for cli in NAMES if cli != "droid"])
def test_a_resumed_run_keeps_the_session_and_counts_only_itself(replay, cli):
    first = replay(cli, "success")
    second = replay(cli, "resumed", earlier=first.session_usage)
    assert second.session_id == first.session_id
    assert second.session_id in [arg.removeprefix("--resume=") for arg in RUNS[cli]["resumed"]["argv"]]
    assert second.usage == first.usage


@pytest.mark.parametrize(
    ("cli", "name", "tool"),
    [
        ("claude", "write-denied", "Write (/home/user/project/denied.txt)"),
        ("codex", "write-denied", "file_change (/home/user/project/denied.txt)"),
        ("gemini", "write-denied", "write_file"),
        ("qwen", "write-denied", "write_file (/home/user/project/denied.txt)"),
        ("opencode", "write-denied", "write (/home/user/project/denied.txt)"),
        ("opencode", "permission-stop", "read (/home/user/outside.txt)"),
        ("copilot", "write-denied", "create (/home/user/project/denied.txt)"),
        ("copilot", "command-denied", "bash (make test)"),
        ("droid", "write-denied", "Create"),
        ("droid", "permission-stop", "Execute"),
    ],
)
def test_a_refusal_is_named(replay, cli, name, tool):
    (warning,) = replay(cli, name).warnings
    assert warning.startswith("Refused tool calls")
    assert tool in warning


@pytest.mark.parametrize(
    ("cli", "name", "commands"),
    [
        ("copilot", "command-denied", ["make test"]),
        ("copilot", "write-denied", []),
        ("droid", "permission-stop", ["python3 -c \"open('/home/user/project/sc5c6.txt','w')\""]),
    ],
)
def test_a_refused_command_is_kept_whole(cli, name, commands):
    assert transcript(cli, *events(cli, name)).refused_commands == commands


@pytest.mark.parametrize("cli", NAMES)
def test_the_meter_says_what_a_cli_reports_and_when(replay, cli):
    meter, run = load(cli).meter, events(cli, "tool-use")
    usage, before_the_end = replay(cli, "tool-use").usage, transcript(cli, *run[:-1]).so_far
    assert meter.tokens == bool(usage.input_tokens)
    assert bool(before_the_end.input_tokens) == cli.startswith(("claude", "qwen", "opencode"))
    assert meter.dollars == bool(usage.cost_usd or cli == "opencode")  # which had no price for its model


def test_a_response_is_counted_once_however_many_events_repeat_it():
    def said(response, received):
        usage = {"input_tokens": 100, "output_tokens": received}
        return {"type": "assistant", "message": {"id": response, "content": [], "usage": usage}}

    log = transcript("claude", said("a", 1), said("b", 5), said("a", 1), said("a", 9))
    assert log.so_far == Usage(200, 14)


def test_a_stopped_copilot_can_be_resumed_once_it_has_the_prompt(tmp_path):
    cli, run = load("copilot"), events("copilot", "success")
    built = cli.command((), Turn("Hello.", Access.EDIT, "/", str(tmp_path), {}))
    for name, text in built.files.items():
        (tmp_path / name).write_text(text)
    early, late = transcript("copilot", run[0]), transcript("copilot", *run[:-1])
    for log in (early, late):
        cli.read_files(str(tmp_path), log)
    assert (early.session_id, f"--session-id={late.session_id}") == (None, built.args[-1])


def test_claudes_own_cap_is_a_spent_budget():
    log = transcript("claude", *events("limits", "claude-budget"))
    assert (log.problem.failure, log.session_usage.cost_usd) == (Failure.BUDGET, pytest.approx(0.0012))


def test_a_quotas_reset_time_is_read():
    claude, codex, gemini = (
        transcript(cli, *events("limits", f"{cli}-quota")) for cli in ("claude", "codex", "gemini")
    )
    assert {log.problem.failure for log in (claude, codex, gemini)} == {Failure.QUOTA}
    assert claude.resets_at == "2027-01-01T10:03:14.000000+00:00"
    assert local_time(codex.resets_at).endswith("T10:04:00")
    assert -age(gemini.resets_at) == pytest.approx(7200, abs=120)
    assert transcript("copilot", *events("copilot", "http-429")).resets_at is None


@pytest.mark.parametrize("cli", ["claude", "codex"])
@pytest.mark.parametrize("name", ["http-401", "http-429", "http-500"])
def test_only_a_refused_key_is_hopeless_before_the_retries_end(cli, name):
    assert transcript(cli, *events(cli, name)[:5]).hopeless == (name == "http-401")


@pytest.mark.parametrize(("status", "exit_code", "refused"), [("failed", None, True), ("failed", 1, False)])
def test_a_codex_command_that_ran_and_failed_was_not_refused(status, exit_code, refused):
    item = {"type": "command_execution", "command": "make", "status": status, "exit_code": exit_code}
    assert bool(transcript("codex", {"type": "item.completed", "item": item}).refusals) == refused


@each_cli
def test_the_files_that_a_run_wrote_are_known(cli):
    assert transcript(cli, *events(cli, "tool-use")).written == {"/home/user/project/hello.txt"}
    assert transcript(cli, *events(cli, "success")).written == set()


PATCH = (
    "*** Begin Patch\r\n*** Add File: a b\r\n+*** Add File: text\n*** Update File: c\n*** Move to: d\n"
    "*** Delete File: e\n*** End Patch"
)


@pytest.mark.parametrize(
    ("tool", "given", "written"),
    [
        ("edit", {"path": "a.py"}, {"a.py"}),
        ("NotebookEdit", {"notebook_path": "/p/a.ipynb"}, {"/p/a.ipynb"}),
        ("apply_patch", {"patchText": PATCH}, {"a b", "c", "d", "e"}),
        ("read", {"filePath": "a.py"}, set()),
        ("write", {"filePath": "a\0"}, set()),
    ],
)
def test_only_edit_tools_name_written_files(tool, given, written):
    event = {"type": "tool_use", "part": {"tool": tool, "state": {"input": given}}}
    assert transcript("opencode", event).written == written


def test_claude_is_not_finished_while_a_background_task_runs():
    def tasks(*running):
        return {"type": "system", "subtype": "background_tasks_changed", "tasks": running}

    turn = events("claude", "success")
    assert not transcript("claude", tasks({"task_id": "a"}), *turn).finished
    assert not transcript("claude", tasks({"task_id": "a"}), *turn, tasks()).finished
    assert not transcript("claude", *turn, turn[0]).finished
    both = transcript("claude", tasks({"task_id": "a"}), *turn, tasks(), *turn)
    assert both.finished
    assert both.usage[:2] == (200, 20)


def test_an_older_claude_gives_its_tokens_in_usage_alone():
    result = events("claude", "success")[-1]
    del result["model_usage_since_last_result"]
    assert transcript("claude", result).usage == Usage(100, 10, 0, None)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


def slots(value):
    """Every place in a JSON value that holds another."""
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@each_cli
@quick
@given(data=st.data())
def test_no_event_crashes_an_adapter(cli, data):
    """Wholly random JSON would seldom get past `type`, so real events have parts replaced."""
    run = events(cli, data.draw(st.sampled_from([name for name in RUNS[cli] if recorded(cli, name)])))
    places = list(slots(run))
    for position in data.draw(st.lists(st.integers(0, len(places) - 1), max_size=30)):
        holder, key = places[position]
        holder[key] = data.draw(JSON)
    # Not through EventStream, which would swallow a ValueError.
    log = Transcript()
    assert all(isinstance(load(cli).read(Event(event), log), bool) for event in run)
    assert all(amount is None or amount >= 0 for amount in (*log.usage, *log.session_usage))


@each_cli
@quick
@given(data=st.data())
def test_a_stream_split_anywhere_reads_the_same(cli, data):
    name = data.draw(st.sampled_from(sorted(RUNS[cli])))
    text = "warning: {好}\n".encode() + recorded(cli, name).replace(b"Noted", "好".encode())
    text = text.rstrip(b"\n") if data.draw(st.booleans()) else text
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=20)))
    whole, split = EventStream(load(cli)), EventStream(load(cli))
    whole.feed(text)
    for start, end in zip([0, *cuts], [*cuts, len(text)]):
        split.feed(text[start:end])
    whole.close()
    split.close()
    assert vars(split.transcript) == vars(whole.transcript)
