"""Pipelines."""

import json

import pytest
from flows.asking import end_by_asking
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from trinity.errors import ConfigError
from trinity.flows.pipeline import file

from support import ROOT, until, write_json

SAMPLES = ROOT / "tests/samples"
RUNS = "prompt = sys.stdin.read(); note('ran', prompt); exec(prompt.partition('#')[0]); print(f'<{prompt}>')"


def step(name, template="pass", **more):
    return {"id": name, "agent": "a", "task_type": "t", "prompt_template": template, **more}


def options(user, *steps):
    return ["--pipeline", write_json(user.home / "p.json", {"name": "p", "steps": steps}), *user.agents_file(a=RUNS)]


@pytest.mark.parametrize("name", ["pipeline.yaml", "pipeline.json"])
def test_the_samples_also_with_a_bom_and_crlf(user, name):
    (user.project / name).write_bytes(b"\xef\xbb\xbf" + (SAMPLES / name).read_bytes().replace(b"\n", b"\r\n"))
    done = user.json("orchestrate", "a migration", "--pipeline", name, "--agents", SAMPLES / "agents.json")
    assert (done["pipeline_name"], done["overall_status"]) == ("build-then-check", "completed")
    build, check = done["steps"]
    assert (
        user.json("status", check["task_id"])["prompt"]
        == f"Goal: a migration\n\nThe builder reported:\n{build['result']}\n"
    )


def test_steps_run_in_order_and_stop_at_the_first_failure(user):
    steps = [step("one", "pass#{task}"), step("two", "sys.exit(1)#{steps.one.result}"), step("three")]
    done = user.json("orchestrate", "{steps.one.result}", *options(user, *steps), code=1)
    assert [each["status"] for each in done["steps"]] == ["completed", "failed"] and done["overall_status"] == "failed"
    assert user.noted("ran") == ["pass#{steps.one.result}", "sys.exit(1)#<pass#{steps.one.result}>"]


def test_independent_steps_run_side_by_side_without_their_caller(user):
    steps = [
        step("a", "note('a'); hold('b')"),
        step("b", "note('b'); hold('a')"),
        step("c", "pass#{steps.a.result}", needs="b"),
    ]
    first = user.json("orchestrate", "x", "--start", *options(user, *steps))["steps"][0]
    until(lambda: user.sql("SELECT result FROM flows") == [("passed",)])
    assert user.noted("ran")[2] == "pass#<note('a'); hold('b')>"
    user.run("wait", first["task_id"])


def test_cancelling_reaches_a_pipeline_that_begins_with_a_review(user):
    given = options(user, step("one", task_type="review"), step("two"))
    first = user.json("orchestrate", "x", "--no-run", *given)["steps"][0]["task_id"]
    user.run("worker", "a", "--once", *given[2:])
    user.run("cancel", first)
    assert user.sql("SELECT status FROM tasks ORDER BY created_at") == [("completed",), ("cancelled",)]


@pytest.mark.parametrize(("kind", "started"), [("project_audit", 2), ("implementation", 1), ("build", 1)])
def test_only_a_step_that_is_to_answer_may_end_with_a_question(user, kind, started):
    given = options(user, step("one", task_type=kind), step("two"))
    end_by_asking(user.json("orchestrate", "x", "--no-run", *given)["steps"][0]["task_id"])
    assert len(user.json("tasks")) == started


def test_a_queued_pipeline_advances_with_its_workers(user):
    given = options(user, step("one"), step("two"))
    queued = user.json("orchestrate", "x", "--no-run", *given)
    assert queued["overall_status"] == "queued"
    assert [bool(user.json("worker", "a", "--once", *given[2:])) for _ in range(3)] == [True, True, False]
    user.run("wait", queued["steps"][0]["task_id"])


@pytest.mark.parametrize(
    ("last", "said"),
    [
        (step("one"), "steps[1].id is one, as an earlier step's is"),
        (step("two", "{steps.nope.result}"), "steps[1].prompt_template names nope"),
        (step("two", "{steps.one.output}"), "has {steps.one.output}, which is no placeholder"),
        (step("two", "{ step.one.result }"), "which is no placeholder"),
        (step("two", "{steps.one}"), "which is no placeholder"),
        (step("two", "{steps.two.result}"), "that step has not run by then"),
        (step("two", needs=["two"]), "wait for each other"),
        (step("two", " "), "steps[1].prompt_template must be a string that is not empty"),
        (step("two", agent="codx"), "Did you mean codex"),
        ("text", "steps[1] must be an object"),
    ],
)
def test_the_whole_file_is_checked_before_any_step_starts(user, last, said):
    assert said in user.refused("orchestrate", "x", *options(user, step("one"), last))
    assert user.json("tasks") == []


def test_a_later_result_must_be_needed_and_other_braces_are_text(tmp_path):
    def load(*steps):
        return file.load(str(write_json(tmp_path / "p.json", {"name": "p", "steps": steps})))[1]

    for more in ({}, {"needs": []}):
        with pytest.raises(ConfigError, match=r"steps\[0\].prompt_template has \{steps.b.result\}"):
            load(step("a", "{steps.b.result}", **more), step("b"))
    assert load(step("a", "{steps.b.result}", needs="b"), step("b"))[0].needs == ("b",)
    assert load(step("a", "${{ steps.a.outputs.x }} {steps.length} {step.user.name} {}"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(
            [
                "name: ",
                "steps:",
                "\n",
                "  - ",
                "id: ",
                "&a ",
                "*a",
                "[",
                "{",
                "2026-13-01",
                "!!python/name:os ",
                "? ",
                "\t",
                "x",
            ]
        )
    )
)
def test_any_yaml_is_refused_clearly(tmp_path, pieces):
    (tmp_path / "p.yaml").write_text("".join(pieces))
    with pytest.raises(ConfigError, match=r"p\.yaml"):
        file.load(str(tmp_path / "p.yaml"))


def test_broken_yaml_names_its_line(user):
    (user.project / "p.yml").write_text("name: p\nsteps:\n  - id: [a\n")
    assert "line 4" in json.loads(user.run("orchestrate", "x", "--pipeline", "p.yml", code=2).stdout)["error"]
