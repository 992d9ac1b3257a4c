"""The tools that find and load skills."""

from __future__ import annotations

from dataclasses import asdict

from trinity.engine.context import Context
from trinity.mcp import skills
from trinity.mcp.replies import ToolResult, refusal
from trinity.mcp.wire import Code, Json, quoted

MOST_KEYWORDS = 8


def search(context: Context, query: str, limit: int) -> ToolResult:
    ranked = skills.rank(skills.installed(context.project), query)[:limit]
    # Trinity does not see how a skill fares, and null is unknown.
    unknown = {"success_rate": None, "use_count": None}
    found = [{**_summary(skill), **unknown, "score": round(score, 3), "tags": skill.tags} for score, skill in ranked]
    return ToolResult({"skills": found})


def load(context: Context, skill_name: str) -> ToolResult:
    installed = skills.installed(context.project)
    skill = skills.named(installed, skill_name)
    if skill is None:
        message = f"Skill not found: {quoted(skill_name)}. Give the name of one of available_skills."
        return refusal(Code.NOT_FOUND, message, {"available_skills": sorted(each.name for each in installed)})
    memory = skills.memory(skill)
    return ToolResult(
        {
            **_summary(skill),
            "trigger_keywords": skill.keywords,
            "path": skill.folder,
            "skill_md": skill.text,
            "memory_md": memory,
            "memory_entries": [asdict(entry) for entry in skills.entries(memory)],
            "input_schema": skills.input_schema(skill),
            "system_prompt": f"{skill.body}\n\n{memory}".strip(),
        }
    )


def _summary(skill: skills.Skill) -> Json:
    return {
        "name": skill.name,
        "description": skill.description,
        "version": skill.version,
        "trigger_keywords": skill.keywords[:MOST_KEYWORDS],
        **({"warning": skill.warning} if skill.warning else {}),
    }
