"""The stored names of a pipeline's state."""

from __future__ import annotations

from trinity.flows.pipeline.file import PipelineStep
from trinity.flows.pipeline.pipeline import Pipeline
from trinity.flows.pipeline.plan import Plan
from trinity.flows.pipeline.plan_step import PlanStep
from trinity.flows.stored import landing
from trinity.flows.stored.form import Form

FORMS = [
    *landing.FORMS,
    Form("Progress", Pipeline, "name text source cwd access timeout stages=steps members started other_terms"),
    Form("Stage", PipelineStep, "id agent task_type template needs gate"),
    Form("GatedPipeline", Plan, "pipeline steps checkout base tip fix_rounds worktree_root left_behind joined ended"),
    Form("PlanStep", PlanStep, "id task_id plan route workspace gate joining obstacle"),
]
