"""How a run ended: blocked, cut off, out of context, logged out, or waiting for an answer."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from task_rows import task as task_of

from trinity import limits
from trinity.agents.failures import classify, out_of_context
from trinity.agents.questions import asks
from trinity.agents.transcript import Answer
from trinity.model import CHECK, Access, Failure, Status, Usage
from trinity.runner import run_files
from trinity.runner.journal import Cause, Ending
from trinity.runner.judge import ASKED, judge
from trinity.runner.output import Output

RECORDINGS = (Path(__file__).parent.parent / "recordings") / "endings"
RUNS = json.loads((RECORDINGS / "index.json").read_text())
AUTH, ERROR, QUOTA = Failure.AUTH, Failure.ERROR, Failure.QUOTA


@pytest.fixture
def judged(tmp_path):
    def run(cli, *events, stdout=b"", stderr=b"", code=0, **fields):
        task = task_of(**{"target_agent": cli or "other", "prompt": "implement the cache", **fields})
        path = str(tmp_path / "run.out")
        run_files.write(path, stdout + "".join(json.dumps(event) + "\n" for event in events).encode())
        run_files.write(run_files.stderr_file(path), stderr)
        return judge(task, Ending(Cause.EXITED, code), Output(path, cli), Usage(0, 0, 0, 0))

    return run


@pytest.fixture
def replay(judged):
    def run(name, **fields):
        paths = {stream: RECORDINGS / f"{name}.{end}" for stream, end in (("stdout", "jsonl"), ("stderr", "stderr"))}
        streams = {stream: path.read_bytes() for stream, path in paths.items() if path.exists()}
        return judged(name.partition("/")[0].rstrip("2"), code=RUNS[name]["exit"], **streams, **fields)

    return run


def result(text, **more):
    return {"type": "result", "subtype": "success", "result": text, **more}


def tool(name, **given):
    return {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": name, "input": given}]}}


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("claude/background", "The full answer.\n\nThe command has finished."),
        ("claude/stop-hook", "The full answer.\n\nOK"),
        ("claude/cut-off", "The first half ofOK"),
        ("qwen/background", "The answer.\n\nOK"),
        ("qwen/cut-off", "The first half ofOK"),
        ("opencode2/cut-off", "The first half ofOK"),
        ("opencode2/success", "Noted."),
        ("opencode2/tool-use", "Wrote hello.txt."),
    ],
)
def test_the_whole_answer_is_kept(replay, name, answer):
    outcome = replay(name)
    assert (outcome.status, outcome.result, outcome.warnings) == (Status.COMPLETED, answer, ())


@pytest.mark.parametrize(
    ("name", "failure", "words", "kept"),
    [
        ("claude/hook-blocked", ERROR, "No prompts on Fridays.", None),
        ("gemini/hook-blocked", ERROR, "No prompts on Fridays.", None),
        ("codex/hook-blocked", ERROR, "hook", None),
        ("qwen/hook-blocked", ERROR, "hook", None),
        ("claude/never-ends", ERROR, "output token maximum", "Half of" * 4),
        ("codex/cut-off", ERROR, "max_output_tokens", "The first half of"),
        ("opencode/cut-off", ERROR, "cut off", "The first half of"),
        ("opencode/filtered", ERROR, "content filter", "The first half of"),
        ("opencode2/filtered", ERROR, "blocked", "The first half of"),
        ("opencode2/http-401", AUTH, "scripted failure 401", None),
        *((f"{cli}/logged-out", AUTH, "Log in", None) for cli in ("claude", "codex", "gemini", "qwen")),
    ],
)
def test_a_run_that_did_not_finish_fails(replay, name, failure, words, kept):
    outcome = replay(name)
    assert (outcome.status, outcome.failure, outcome.result) == (Status.FAILED, failure, kept)
    assert words in outcome.error


@pytest.mark.parametrize("name", RUNS)
def test_only_a_full_context_reads_as_one(replay, name):
    assert out_of_context(replay(name).error or "") == name.endswith("too-long")


def test_opencode_2_names_its_refusals(replay):
    (warning,) = replay("opencode2/write-denied").warnings
    assert "write (w), shell (touch s), read (/home/user/outside)" in warning


@pytest.mark.parametrize("reason", [{"stop_reason": "max_tokens"}, {"terminal_reason": "hook_stopped"}])
def test_a_successful_result_may_tell_of_an_early_end(judged, reason):
    outcome = judged("claude", result("Half", **reason))
    assert (outcome.status, outcome.result) == (Status.FAILED, "Half")


@pytest.mark.parametrize(
    "stop",
    [
        {"type": "error", "severity": "warning", "message": "Loop detected, stopping execution"},
        {"type": "error", "severity": "error", "message": "Maximum session turns exceeded"},
        {"type": "tool_result", "error": {"type": "stop_execution", "message": "No."}},
    ],
)
def test_geminis_success_does_not_undo_a_stop_unless_the_model_went_on(judged, stop):
    said, end = {"type": "message", "role": "assistant", "content": "Half"}, {"type": "result", "status": "success"}
    assert judged("gemini", said, stop, end).status is Status.FAILED
    assert judged("gemini", said, stop, said, end).status is Status.COMPLETED


@pytest.mark.parametrize(
    ("message", "failure"),
    [
        ("Your access token could not be refreshed because your refresh token was already used.", AUTH),
        ("Your refresh token has expired.", AUTH),
        ("OAuth token has been revoked", AUTH),
        ("Qwen OAuth credentials expired. Please use /auth", AUTH),
        ("When using Gemini API, you must specify the GEMINI_API_KEY environment variable.", AUTH),
        ("You hit your spend cap set in your workspace.", QUOTA),
        ("You've hit your 5-hour limit · resets 10:03am", QUOTA),
        ("You've hit your org's monthly usage limit", QUOTA),
        ("You're out of extra usage", QUOTA),
        ("Missing environment variable: `DATABASE_URL`.", ERROR),
        ("Unexpected token was used", ERROR),
        ("Prompt is too long, by 429 tokens", ERROR),
        ("reading src/authentication.py", ERROR),
        ("cannot parse quota.yaml.", ERROR),
        ("no such folder: app/rate_limit/forbidden", ERROR),
        ("reading the authentication module", ERROR),
        ("src/client.py: Authentication failed", AUTH),
        ("openai.error.AuthenticationError: see https://example.com/quota", AUTH),
        ('{"url":"https://example.com/v1","type":"rate_limit_error"}', QUOTA),
        ("HTTP/1.1 429", QUOTA),
    ],
)
def test_the_cause_is_the_same_in_an_event_and_on_stderr(judged, message, failure):
    assert classify(message) is failure
    assert judged("codex", {"type": "turn.failed", "error": {"message": message}}, code=1).failure is failure
    assert judged("qwen", stderr=message.encode(), code=1).failure is failure


@pytest.mark.parametrize(("code", "words"), [(-9, "killed by signal 9"), (137, "exit code 137")])
@pytest.mark.parametrize("said", ["reading src/authentication.py", "401 Unauthorized", "rate limit reached"])
def test_death_by_a_signal_is_a_plain_error_whatever_was_printed(judged, code, words, said):
    for outcome in (
        judged(None, stderr=said.encode(), code=code),
        judged(None, stdout=said.encode(), code=code),
        judged("codex", {"type": "error", "message": said}, code=code),
    ):
        assert outcome.failure is ERROR and words in outcome.error and said in outcome.error


@pytest.mark.parametrize("name", [name for name in RUNS if name.endswith("question-tool")])
def test_a_call_of_the_question_tool_needs_input_and_is_no_refusal(replay, name):
    outcome = replay(name)
    assert (outcome.status, outcome.needs_input, outcome.warnings) == (Status.COMPLETED, True, (ASKED,))
    assert not replay(name, access=Access.READ, flow_id="a panel").needs_input


def test_a_question_counts_only_in_place_of_work(judged):
    question = result("Redis or memory?")
    assert judged("claude", question).warnings == (ASKED,)
    assert judged(None, stdout=b"Redis or memory?").needs_input
    assert not judged(None, stdout=b"Redis or memory?", target_agent=CHECK).needs_input
    assert not judged("claude", question, access=Access.READ).needs_input
    assert not judged("claude", question, code=1).needs_input
    assert not judged("claude", tool("Write", file_path="a"), question).needs_input
    assert not judged("claude", tool("AskUserQuestion"), tool("Bash"), result("Done.")).needs_input


LONG = "It parses the header, and then each row. " * 10


@pytest.mark.parametrize("answer", [LONG, "Two faults: no lock, and no retry. "], ids=["long", "short"])
@pytest.mark.parametrize(
    "offer",
    [
        "Shall I go ahead and fix them?",
        "Would you like me to fix these or leave them?",
        "Let me know which you want fixed.",
        "Shall I proceed with this plan?",
    ],
)
@pytest.mark.parametrize(
    "prompt", ["audit the update logic", "Write a plan to add a cache. Do not edit.", "Fix it on paper. Don't edit."]
)
def test_an_answer_that_ends_in_an_offer_does_not_ask(prompt, answer, offer):
    assert not asks(prompt, answer + offer)


def test_the_orders_that_a_review_quotes_are_not_its_own(judged):
    prompt, answer = "Look at this work.\nAdd a cache.", result(LONG + "Shall I go ahead?")
    assert judged("claude", answer, prompt=prompt).needs_input
    assert not judged("claude", answer, prompt=prompt, task_type="code_review").needs_input
    assert judged("claude", answer, prompt="fix the review comments", task_type="review").needs_input


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        ("implement the cache", "Should I use Redis or memory?"),
        ("implement the cache", LONG + "\n\n**Which backend do you want?**\n\n1. Redis\n2. Memory"),
        ("implement the cache", "Two things first:\n\n1. Redis or memory?\n2. What TTL?\n\nOnce you say, I'll start."),
        ("implement the cache", "Redis or memory? I can do either."),
        ("implement the cache", "Here is my plan.\r\n\r\nShall I proceed?\r\n"),
        ("implement the cache", "There are two ways. Let me know which you prefer."),
        ("implement the cache", "Would you like me to use Redis or memory?"),
        ("implement the cache", "I see two ways. How should I implement the cache?"),
        ("a cache, please", "Should I use Redis?"),
        ("实现缓存", "用 Redis 还是内存？"),
        ("explain the function", "Which function do you mean?"),
        ("explain the function", "There are two of that name. Which do you mean?"),
        ("add a cache for the questions endpoint", "Redis or memory?"),
        ("implement the cache; ask no questions", "Redis or memory?"),
        ("implement the cache", "Redis or memory?\n\nNothing has been changed yet."),
        (
            "implement the cache",
            "Should I use Redis or memory? I need your decision before I continue.\n\nNothing has been changed yet.",
        ),
        ("It is slow. Please add a cache, but do not change the API.", LONG + "Which backend?"),
    ],
)
def test_asks(prompt, answer):
    assert asks(prompt, answer)


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        ("fix the typo", "It is already right. Would you like me to add a test?"),
        ("fix the typo", "It is already right. Is there anything else?"),
        ("fix the typo", "It is already right. Let me know if you need more."),
        ("fix the typo", "Why did it fail? The test was stale.\n\nThe code is right, so nothing changed."),
        ("fix the regex", "It is right:\n\n```\ncolou?\n```"),
        ("fix the regex", "It is already `colou?`"),
        ("how do I add a cache?", "Use lru_cache. Want me to add it here or in the client?"),
        ("explain the parser", LONG + "Have you seen it fail?"),
        ("run the tests", "All pass. Shall I commit or push?"),
        ("write three interview questions", "1. What is a monad?\n2. Why?"),
        ("hello", "Hello! What can I do for you?"),
        ("is it fixed?", "[mock:a] completed task 1 (unspecified): is it fixed?"),
    ],
)
def test_does_not_ask(prompt, answer):
    assert not asks(prompt, answer)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.sampled_from(["add_message", "add_piece", "close", "keep", "expect_rest"]), max_size=20))
def test_an_answer_stays_bounded_and_keeps_its_last_words(steps):
    answer, last = Answer(), b""
    for number, step in enumerate(steps):
        if step.startswith("add"):
            last = b"<%d>" % number
            getattr(answer, step)("x" * (limits.RESULT_BYTES // 3) + last.decode())
        else:
            getattr(answer, step)()
    text, _ = answer.whole
    assert len(text) <= 2 * limits.RESULT_BYTES + 2
    assert text.endswith(last)


def test_a_price_that_claude_does_not_know_is_null(judged):
    def priced(basis):
        models = {"m": {"inputTokens": 5, "costUSD": 1, "costBasis": basis}}
        return result("OK", total_cost_usd=1, modelUsage=models, model_usage_since_last_result=models)

    assert judged("claude", priced("list")).usage.cost_usd == 1
    assert judged("claude", priced("unknown")).usage == Usage(5, None, None, None)
    assert judged("claude", priced(None), target_agent="deepseek").usage.cost_usd is None
