"""An agent's question, without depending on the words by which one is recognised."""

import os

from trinity.app import App
from trinity.engine.recovery import after_end
from trinity.model import RunResult, Status


def end_by_asking(task_id):
    """End a queued task as an agent that stopped to ask, and take its flow's next step."""
    with App() as app:
        app.bus.tasks.claim(app.bus.tasks.get(task_id)._replace(output_file=os.path.abspath("../output")))
        app.bus.tasks.finish(task_id, RunResult(Status.COMPLETED, result="A plan. Shall I proceed?", needs_input=True))
        after_end(app, app.bus.tasks.peek(task_id))
