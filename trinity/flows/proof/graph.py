"""Drawing a pipeline as a graph, with each step's state, time and cost: as text, and as SVG."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from trinity.flows.pipeline.view import PlanView, StepView, waves_of
from trinity.review.page import Markup, Tone, tag
from trinity.text import dollars, duration, one_line

_TONES = {
    **dict.fromkeys(("accepted", "completed"), Tone.GOOD),
    **dict.fromkeys(("needs_input", "review_attention"), Tone.WARN),
    **dict.fromkeys(("failed", "blocked"), Tone.BAD),
}
# By whether a line leaves downwards, to the left and to the right. Each also comes from above.
_JOINTS = {(0, 0, 1): "╰", (0, 1, 0): "╯", (0, 1, 1): "┴", (1, 0, 1): "├", (1, 1, 0): "┤", (1, 1, 1): "┼"}
_WIDTH, _HEIGHT, _GAP_X, _GAP_Y = 200, 64, 48, 16
_LETTERS = 24  # that fit in a box


def direct_needs(plan: PlanView) -> dict[str, list[str]]:
    """Each step's needs, less those that another of them needs. Only these are drawn."""
    every: dict[str, set[str]] = {}
    direct = {}
    for step in plan.steps:
        implied = set[str]().union(*(every[each] for each in step.needs))
        every[step.id] = implied.union(step.needs)
        direct[step.id] = [each for each in step.needs if each not in implied]
    return direct


def lanes(plan: PlanView) -> list[str]:
    """The left edge of each step's row: a dot, from which a line runs down to the steps that need it."""
    needs = direct_needs(plan)
    last_use = {each: step_id for step_id, needed in needs.items() for each in needed}
    columns: dict[int, str] = {}  # the step whose line is in each
    rows = []
    for step in plan.steps:
        own = next(n for n in range(len(plan.steps)) if n not in columns)
        joints = [n for n, step_id in columns.items() if step_id in needs[step.id]]
        left, right = min([own, *joints]), max([own, *joints])
        row = ""
        for n in range(max([own, *columns]) + 1):
            if n in joints:
                row += _JOINTS[last_use[columns[n]] != step.id, n > left, n < right]
            else:
                row += "●" if n == own else "│" if n in columns else "─" if left < n < right else " "
            row += "─" if left <= n < right else " "
        rows.append(row.rstrip())
        columns = {n: each for n, each in {**columns, own: step.id}.items() if last_use.get(each, step.id) != step.id}
    return rows


def time_of(step: StepView) -> str:
    return duration(step.seconds) if step.seconds else ""


def cost_of(step: StepView) -> str:
    """With a plus if some agent has not reported its cost."""
    return "" if step.known_usd is None else dollars(step.known_usd) + "+" * (step.cost_usd is None)


def text(plan: PlanView, id_length: int = 12) -> str:
    rows = [
        ((step.task_id or "")[:id_length], step.outcome, time_of(step), cost_of(step), one_line(step.detail, 100))
        for step in plan.steps
    ]
    return _aligned(plan, rows)


def order_text(plan: PlanView) -> str:
    """What a dry run shows."""

    def judged(step: StepView) -> str:
        return f"reviewed by {', '.join(step.reviewers) or 'nobody'}" if step.gate else "no gate"

    needs = {step_id: f"after {', '.join(each)}" if each else "at once" for step_id, each in direct_needs(plan).items()}
    return _aligned(plan, [(one_line(judged(step)), one_line(needs[step.id])) for step in plan.steps])


def _aligned(plan: PlanView, rests: Sequence[Sequence[str]]) -> str:
    named = zip(lanes(plan), plan.steps, rests)
    rows = [(lane, one_line(step.id, 40), one_line(step.agent, 40), *rest) for lane, step, rest in named]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(cell.ljust(n) for cell, n in zip(row, widths) if n).rstrip() for row in rows)


def html(plan: PlanView) -> Markup:
    """Steps that can run side by side are in one column."""
    waves, needs = waves_of(plan), direct_needs(plan)
    places: dict[str, tuple[int, int]] = {}
    taken: set[tuple[int, int]] = set()
    for step in plan.steps:
        wave = waves[step.id] - 1
        beside = min((places[each][1] for each in needs[step.id]), default=0)
        places[step.id] = wave, next(n for n in range(beside, beside + len(taken) + 1) if (wave, n) not in taken)
        taken.add(places[step.id])
    corners = {
        step_id: (1 + column * (_WIDTH + _GAP_X), 1 + row * (_HEIGHT + _GAP_Y))
        for step_id, (column, row) in places.items()
    }
    width = max(x for x, _ in corners.values()) + _WIDTH + 1
    height = max(y for _, y in corners.values()) + _HEIGHT + _GAP_Y  # a line may run below the last row
    boxes = (_box(step, *corners[step.id]) for step in plan.steps)
    drawing = tag("svg", *_lines(needs, corners), *boxes, width=str(width), height=str(height), role="img")
    return tag("div", drawing, class_="card", style="overflow-x: auto")


def _lines(needs: Mapping[str, list[str]], corners: Mapping[str, tuple[int, int]]) -> Iterator[Markup]:
    """One that passes a column runs in the gap below its boxes."""
    for step_id, needed in needs.items():
        for each in needed:
            x, y = corners[each][0] + _WIDTH, corners[each][1] + _HEIGHT // 2
            end_x, end_y = corners[step_id][0], corners[step_id][1] + _HEIGHT // 2
            path, half = f"M{x} {y}", _GAP_X // 2
            if end_x - x > _GAP_X:
                below = y + (_HEIGHT + _GAP_Y) // 2
                path += f" C{x + half} {y} {x + half} {below} {x + _GAP_X} {below} H{end_x - _GAP_X}"
                y = below
            path += f" C{end_x - half} {y} {end_x - half} {end_y} {end_x} {end_y} m-7 -4 l7 4 l-7 4"
            yield tag("path", d=path, style="fill: none; stroke: var(--soft)")


def _box(step: StepView, x: int, y: int) -> Markup:
    def line(number: int, words: str, style: str) -> Markup:
        return tag("text", one_line(words, _LETTERS + 4 * bool(number)), x="10", y=str(20 + 17 * number), style=style)

    facts = " · ".join(filter(None, (step.outcome, time_of(step), cost_of(step))))
    who = step.agent + (f" → {', '.join(step.reviewers)}" if step.reviewers else "")
    return tag(
        "g",
        tag("title", one_line(f"{step.id}: {step.outcome}. {step.detail}", 1000)),
        tag("rect", width=str(_WIDTH), height=str(_HEIGHT), rx="8", style="fill: var(--card); stroke: var(--tone)"),
        line(0, step.id, "fill: currentColor; font-size: 14px; font-weight: 600"),
        line(1, who, "fill: var(--soft); font-size: 12px"),
        line(2, facts, "fill: var(--tone); font-size: 12px"),
        class_=_TONES.get(step.outcome, Tone.PLAIN).value,
        transform=f"translate({x} {y})",
    )
