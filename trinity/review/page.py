"""The frame and look of Trinity's HTML pages: one file, no script, nothing fetched, light or dark."""

from __future__ import annotations

import html
from collections.abc import Sequence
from enum import Enum

from trinity.review import spans
from trinity.text import printable


class Markup(str):
    """HTML that we wrote. Any other string is text, and is escaped on its way into a page."""


class Tone(str, Enum):
    GOOD = "good"
    BAD = "bad"
    WARN = "warn"
    PLAIN = "plain"


_STYLE = """
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2128; --soft: #59636e; --line: #d8dde3;
  --good: #16702f; --bad: #c0202e; --warn: #855a00; --link: #0a5cc2; --lit: #fff3c4;
  --added: #e2f7e6; --removed: #ffebe9; --chip: #818b9826; }
@media (prefers-color-scheme: dark) { :root { --page: #0e1116; --card: #171b22; --ink: #e4e9ef; --soft: #9aa4b0;
  --line: #313843; --good: #56d071; --bad: #ff8580; --warn: #e5b546; --link: #78b7ff; --lit: #3d3413;
  --added: #14291c; --removed: #33191c; } }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 62rem; margin: 0 auto; padding: 2rem 1rem 4rem; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.9rem; color: var(--tone); }
h2 { margin: 2rem 0 .6rem; font-size: 1.1rem; }
h3 { margin: 0 0 .3rem; font-size: 1rem; }
p, ul { margin: .3rem 0; }
ul { padding-left: 1.2rem; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .warn { --tone: var(--warn); }
.plain { --tone: var(--soft); }
.soft { color: var(--soft); font-size: .9em; }
.card { margin: 0 0 .8rem; padding: .9rem 1.1rem; background: var(--card); border: 1px solid var(--line);
  border-radius: 8px; }
header.card { border-left: 6px solid var(--tone); }
article.card { border-left: 4px solid var(--tone); }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1rem; margin-top: .6rem; font-size: .9em; }
dl { display: grid; grid-template-columns: 8rem minmax(0, 1fr); gap: .25rem 1rem; margin: 0; }
dt { color: var(--soft); }
dd { margin: 0; }
.words dl { grid-template-columns: 4.5rem minmax(0, 1fr); } .words dd p { margin: 0; }
.card:target, .note:target { outline: 2px solid var(--link); }
.badge { padding: .05rem .5rem; border: 1px solid; border-radius: 1rem; color: var(--tone); font-size: .78rem;
  font-weight: 600; white-space: nowrap; }
.mark { color: var(--tone); }
.table { padding: 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .45rem .8rem; text-align: left; vertical-align: baseline; }
th { color: var(--soft); font-size: .85rem; }
td { border-top: 1px solid var(--line); }
.grid td:first-child { width: 100%; min-width: 14rem; overflow-wrap: anywhere; }
.grid td + td, .grid th + th { text-align: center; white-space: nowrap; }
code, pre { font: .85rem/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: .3rem 0 .7rem; padding: .4rem 0; overflow-x: auto; background: var(--page); border-radius: 6px;
  tab-size: 4; }
pre > span { display: block; width: max-content; min-width: 100%; padding: 0 .7rem; }
pre > .lit { background: var(--lit); }
pre i { display: inline-block; min-width: 4ch; margin-right: 2ch; color: var(--soft); font-style: normal;
  text-align: right; user-select: none; }
.words { margin-top: .6rem; padding-top: .4rem; border-top: 1px solid var(--line); }
.words:first-child { margin-top: 0; padding-top: 0; border-top: 0; }
.words p, .text { white-space: pre-wrap; }
.code { padding: .05em .3em; border-radius: 4px; background: var(--chip); font-size: .88em; font-weight: 400; }
pre.output { max-height: 26rem; padding: .5rem .7rem; overflow: auto; white-space: pre-wrap; }
.step > summary { cursor: pointer; } .step > h3 { margin-top: 1rem; }
.diff { padding: 0; overflow: clip; }
.diff > summary { padding: .5rem .8rem; cursor: pointer; }
.diff > summary code { font-weight: 600; }
.diff[open] > summary:not(:last-child) { border-bottom: 1px solid var(--line); }
.diff > summary:last-child { list-style: none; cursor: auto; }
.diff > p { padding: 0 .8rem; }
.row { display: flex; font: .82rem/1.55 ui-monospace, Menlo, Consolas, monospace; tab-size: 4; }
.row i { flex: 0 0 6ch; padding-right: 1ch; color: var(--soft); font-style: normal; text-align: right;
  white-space: nowrap; user-select: none; }
.row span { flex: 1; min-width: 0; padding: 0 1ch 0 2ch; text-indent: -1ch; white-space: pre-wrap; }
.added { background: var(--added); } .removed { background: var(--removed); }
.hunk { background: var(--page); color: var(--soft); }
.cited i { background: var(--lit); color: var(--ink); }
.note { margin: .5rem .8rem; padding: .4rem .8rem; background: var(--page); border: 1px solid var(--line);
  border-left: 4px solid var(--tone); border-radius: 6px; }
.note dl { grid-template-columns: auto minmax(0, 1fr); gap: .6rem; } .note dd p { margin: 0; }
.note pre { background: var(--card); }
.timeline td:last-child { width: 100%; }
.timeline td:not(:last-child) { white-space: nowrap; }
.timeline td:last-child, h3 { overflow-wrap: anywhere; }
@media (max-width: 40rem) {
  main { padding: 1rem .6rem 3rem; }
  .card:not(.table, .diff) { padding: .7rem .8rem; }
  th, td { padding: .4rem .45rem; font-size: .88em; }
  dl, .words dl { grid-template-columns: minmax(0, 1fr); gap: 0; } dd { margin-bottom: .4rem; } dt { font-size: .85em; }
  .grid td:first-child { min-width: 8rem; }
  .row { font-size: .75rem; } .row i:first-child { display: none; } .row i { flex-basis: 5ch; }
  .note { margin: .4rem; }
  .stacks thead { display: none; }
  .stacks tr { display: flex; flex-wrap: wrap; align-items: baseline; padding: .3rem; }
  .stacks tr + tr { border-top: 1px solid var(--line); }
  .stacks td { padding: .1rem .4rem; border: 0; }
  .stacks td:has(> .soft:only-child):not(:first-child) { display: none; }
}
"""


def join(*parts: str) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else html.escape(printable(part)) for part in parts))


def tag(name: str, *children: str, **attributes: str) -> Markup:
    """An element. `class_` stands for `class`."""
    written = "".join(f' {key.rstrip("_")}="{join(value)}"' for key, value in attributes.items() if value)
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def prose(text: str) -> Markup:
    """Text in which what stands between backticks is shown as code."""
    return join(*(tag("code", part, class_="code") if is_code else part for part, is_code in spans.split(text)))


def paragraphs(text: str) -> Markup:
    """Prose that may also hold blocks of code between fences."""
    return join(*(output(part) if code else tag("p", prose(part), class_="text") for part, code in spans.blocks(text)))


def output(text: str) -> Markup:
    return tag("pre", text, class_="output")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def badge(text: str, tone: Tone) -> Markup:
    return tag("span", text, class_=f"badge {tone.value}")


def soft(*children: str) -> Markup:
    return tag("span", *children, class_="soft")


def banner(kind: str, outcome: str, tone: Tone, *children: str) -> Markup:
    return tag("header", soft(kind), tag("h1", outcome), *children, class_=f"card {tone.value}")


def section(heading: str, *children: str, id: str = "") -> Markup:
    """Nothing, if there is nothing to put under the heading."""
    return tag("section", tag("h2", heading), *children, id=id) if any(children) else Markup()


def bullets(items: Sequence[str], class_: str = "") -> Markup:
    return tag("div", tag("ul", *(tag("li", item) for item in items)), class_=class_) if items else Markup()


def definitions(pairs: Sequence[tuple[str, str]]) -> Markup:
    return tag("dl", *(join(tag("dt", name), tag("dd", value)) for name, value in pairs)) if pairs else Markup()


def table(headers: list[str], rows: list[list[str]], class_: str = "") -> Markup:
    head = tag("thead", tag("tr", *(tag("th", header, scope="col") for header in headers)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body, class_=class_), class_="card table") if rows else Markup()


def listing(lines: tuple[str, ...], first: int, lit: range) -> Markup:
    """Numbered code, with the lines of `lit` picked out."""
    numbered = enumerate(lines, first)
    return tag("pre", *(tag("span", tag("i", str(n)), line, class_="lit" if n in lit else "") for n, line in numbered))


def document(title: str, *children: str) -> str:
    return f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
{tag("title", title)}
<style>{_STYLE}</style>
</head>
<body>
{tag("main", *children)}
</body>
</html>
"""
