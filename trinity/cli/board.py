"""Drawing for people: tables, and the live one of `watch` and every wait. It loads rich, which is slow."""

from __future__ import annotations

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.constrain import Constrain
from rich.live import Live
from rich.table import Table
from rich.text import Text

from trinity.engine.outcome import Verdict
from trinity.engine.overview import TaskGroup, TaskLine
from trinity.errors import StateError
from trinity.model import Status
from trinity.text import dollars, duration, one_line

NARROW = 20
_STYLES = {
    Verdict.RUNNING: "cyan",
    **dict.fromkeys((Verdict.COMPLETED, Verdict.ACCEPTED), "green"),
    **dict.fromkeys((Verdict.NEEDS_INPUT, Verdict.REVIEW_ATTENTION), "yellow"),
    **dict.fromkeys((Verdict.FAILED, Verdict.BLOCKED), "red"),
}


def print_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, header in enumerate(headers):
        # Ids and states stay whole, and long text is wrapped.
        narrow = all(cell_len(row[position]) <= NARROW for row in rows)
        table.add_column(header, no_wrap=narrow, overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))  # as Text, brackets are not markup
    Console(highlight=False).print(table)


def live(stderr: bool, transient: bool) -> Live:
    console = Console(stderr=stderr, highlight=False)
    return Live(console=console, auto_refresh=False, transient=transient, redirect_stdout=False, redirect_stderr=False)


def show(view: Live, groups: Sequence[TaskGroup]) -> None:
    # Short of the edge, or the ^C that a terminal echoes would wrap and leave a line behind.
    view.update(Constrain(_page(groups), view.console.width - 3), refresh=True)


def _page(groups: Sequence[TaskGroup]) -> Table:
    page = Table.grid(expand=True)
    page.add_column(no_wrap=True)
    graphs = [_graph(group) for group in groups]
    # Under a graph, only what is at work has a line of its own.
    cells = [
        [_cells(line) for line in group.lines if not (graph and line.task.status.final)]
        for group, graph in zip(groups, graphs)
    ]
    headers = [Text(name, "dim") for name in ("Id", "Agent", "State", "Time", "Cost", "Last activity")]
    hosts = any(line.task.owner.host for group in groups for line in group.lines)
    # The same widths in every group, so that they read as one table.
    widths = [max(row[n].cell_len for row in (headers, *(row for rows in cells for row in rows))) for n in range(5)]
    titled = any(group.title for group in groups)
    titles = (group.title or (titled and ("just ended" if group.ended else "other tasks")) for group in groups)
    for title, graph, rows in ((None, list[Text](), [headers]), *zip(titles, graphs, cells)):
        table = Table.grid(padding=(0, 1), expand=True)
        for width in widths:
            table.add_column(width=min(width, 24 if hosts else 16), no_wrap=True)
        table.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
        for row in rows:
            table.add_row(*row)
        if title:
            page.add_row(Text(title, "bold"))
        for step in graph:
            page.add_row(step)
        if rows:
            page.add_row(table)
    if not groups:
        page.add_row(Text("Nothing is running, and nothing has just ended."))
    return page


def _graph(group: TaskGroup) -> list[Text]:
    """A row for each step of a pipeline."""
    if group.pipeline is None:
        return []
    from trinity.flows.pipeline import view  # most views have no pipeline, and start quicker without these
    from trinity.flows.proof import graph

    try:
        plan = view.of_flow(group.pipeline, [line.task for line in group.lines])
    except StateError:  # its tasks can still be listed
        return []
    rows = [Text(row, no_wrap=True, overflow="ellipsis") for row in graph.text(plan, id_length=6).splitlines()]
    styles = {verdict.value: style for verdict, style in _STYLES.items()}
    for row, step in zip(rows, plan.steps):
        row.highlight_words(["●", f"  {step.outcome}"], styles.get(step.outcome, "dim"))
    return rows


def _cells(line: TaskLine) -> list[Text]:
    task = line.task
    running, terms = task.status is Status.RUNNING, task.terms
    limit = f"/{duration(terms.timeout).removesuffix(' 0s')}" if running and terms.timeout else ""
    slow = running and terms.warn_after and task.elapsed >= terms.warn_after
    cost = task.run.usage.cost_usd if task.run.usage else None
    cause = f" ({task.run.failure.value})" if task.run.failure and line.verdict is Verdict.FAILED else ""
    return [
        Text(task.id[:6], "dim"),
        Text(one_line(task.label + (f"@{task.owner.host.partition('.')[0]}" if task.owner.host else ""))),
        Text(line.verdict.value + cause, _STYLES.get(line.verdict, "")),
        Text(duration(task.elapsed) + limit if task.times.started_at else "", "yellow" if slow else ""),
        Text("" if cost is None else dollars(cost)),
        Text(line.activity),
    ]
