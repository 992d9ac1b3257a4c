"""Steering, budgets and quotas, when the task runs on another machine."""

from runner.test_control import claude, waiting

from support import until


def test_another_machines_worker_is_steered_waits_and_keeps_to_the_budget(laptop, builder):
    claude(builder, "works(); stays()", "works(); limited(0)", "works(1000); stays()")
    claude(laptop)
    task = laptop.json("dispatch", "claude", "go", "--on-quota", "wait", "--budget", "1k")
    builder.serve("claude", *builder.maps(laptop))
    builder.first("staying")
    assert laptop.json("steer", task["id"], "turn left")["delivered"]
    waiting(laptop, task)
    done = laptop.wait(task, code=1)
    assert (done["failure"], done["usage"]["input_tokens"]) == ("budget", 1200)
    assert "turn left" in builder.noted("calls")[1]["prompt"]


def test_a_machines_own_task_obeys_no_other_and_stays_its_own_after_a_hand_over(laptop, builder):
    claude(laptop, "works(); stays(); limited(3600)")
    laptop.agent("other", "note('other', sys.argv[-1]); print('finished')")
    task = laptop.dispatch("--on-quota", "other", "claude", "go")
    laptop.first("staying")
    assert "another machine's own" in builder.refused("steer", task["id"], "turn left")
    laptop.sql("INSERT INTO events (task_id, at, kind, detail) VALUES (?, '', 'steer', ' unsealed')", task["id"])
    laptop.release()
    done = laptop.wait(task, code=0)
    assert (done["target_agent"], done["result"]) == ("other", "finished")
    assert done["output_file"].startswith(str(laptop.state))
    assert "unsealed" not in until(lambda: laptop.noted("other"))[0]
