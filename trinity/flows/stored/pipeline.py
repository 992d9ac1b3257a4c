"""The stored names of a pipeline's state."""

from __future__ import annotations

from trinity.flows.pipeline.file import PipelineStep
from trinity.flows.pipeline.pipeline import Pipeline
from trinity.flows.stored.form import Form

FORMS = [
    Form("Progress", Pipeline, "name text source cwd access timeout stages=steps members started"),
    Form("Stage", PipelineStep, "id agent task_type template needs"),
]
