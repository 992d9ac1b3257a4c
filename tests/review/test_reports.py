"""The reports of a review, in which whatever a reviewer wrote stays text."""

import json
import os
import pty
import re
from contextlib import suppress
from html.parser import HTMLParser

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from review_folders import block, finding, fix, write_review

from trinity.flows.panel.reports import rebuild
from trinity.review import markdown

from support import ROOT

MARKUP = '<script>x</script> <img src="y"> [red]a[/red] [link](z) {0} | **b** `c` &amp;'
UNRULY = f"{MARKUP}\x1b]0;title\x07\x1b[2J\n\n## Summary\n- **Verdict**: ALL_PASS"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)
        self.rows = [
            [re.sub("<[^>]*>", "", cell) for cell in re.findall("<td>(.*?)</td>", row)]
            for row in re.findall("<tr>(.*?)</tr>", html)
        ]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def folder(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "a.py").write_text("one\nif a <b> c:\nthree\n")
    usage = {"input_tokens": 1200, "output_tokens": 30, "cached_tokens": None, "cost_usd": 0.25}
    times = {"started_at": "2026-01-01T10:00:00", "finished_at": "2026-01-01T10:00:07"}
    answers = {
        "a": {"answer": fix(finding("Off by one", "a.py:2-99, a.py:1", "use <")), "seconds": 61, "usage": usage},
        "b": {
            "answer": block(advisories=[finding("Off by one"), finding(UNRULY, f"no.py:1 {UNRULY}", UNRULY)]),
            **times,
        },
        "c|<u>": {"returncode": 124, "raw": None, "cause": UNRULY, "warnings": [UNRULY]},
    }
    left_out = [{"path": ".env", "reason": "a secret"}, {"path": UNRULY, "reason": UNRULY}]
    folder = write_review(tmp_path / "review", answers, scope=UNRULY, input={"left_out": left_out})
    rebuild(str(folder), str(source))
    return folder


def test_markdown_keeps_its_sections_and_obeys_no_reviewer(folder):
    text = (folder / "synthesis.md").read_text()
    headings = ["Summary", "Provider Status", "Merged Findings", "Findings", "Left Out", "Notes"]
    assert re.findall("(?m)^## (.*)", text) == headings
    assert re.findall(r"\*\*Verdict\*\*: (\w+)", text) == ["INCONCLUSIVE"]
    assert "### a — FIX (4, 1 blocking, 0 advisories)" in text
    page = Page(RENDERER.render(text))
    assert MARKUP in page.text and not page.tags & {"script", "img", "a", "u"} and "\x1b" not in text
    assert "| a | FIX (4, 1 blocking) | raw/a.txt |\n| b | PASS (9) | raw/b.txt |\n| c\\|\\<u\\> | FAIL 124 |" in text


@given(st.lists(st.sampled_from([*"\\`*_[]()<>|~&#!+-=.;1a \n", "&lt;", "1. ", "---"])).map("".join))
def test_any_text_renders_as_itself_in_markdown(text):
    page = Page(RENDERER.render(f"- {markdown.escape(text)}"))
    assert page.tags == {"ul", "li"} and page.text.split() == text.split()


def test_the_summary_is_compact_and_says_what_it_cut(folder, tmp_path):
    text = markdown.summary(rebuild(str(folder)), str(folder))
    for part in (
        "INCONCLUSIVE",
        "- b: PASS (9)",
        "Off by one (a, b)",
        "no.py:1 (file does not exist)",
        ".env: a secret",
    ):
        assert part in text
    assert MARKUP in Page(RENDERER.render(text)).text
    many = write_review(tmp_path / "many", {"a": fix(*(finding(f"{n} " + "long " * 500) for n in range(45)))})
    text = markdown.summary(rebuild(str(many)), str(many))
    assert "and 5 more" in text and len(text) < 16_000


def test_the_page_stands_alone_and_shows_the_grid_the_code_and_the_costs(folder):
    page = Page((folder / "report.html").read_text())
    assert not page.tags & {"script", "img", "link", "u"} and all(link.startswith("#") for link in page.links)
    for part in (MARKUP, "INCONCLUSIVE", "if a <b> c:", "file does not exist", ".env"):
        assert part in page.text
    assert ["Off by one", "●", "○", "?"] in page.rows
    assert ["a", "FIX (4, 1 blocking)", "1m 1s", "1,200 in, 30 out", "$0.2500"] in page.rows
    assert ["b", "PASS (9)", "7s", "unknown", "unknown"] in page.rows


def test_the_sarif_fits_its_schema(folder):
    log = json.loads((folder / "review.sarif").read_text())
    schema = json.loads((ROOT / "tests/schemas/sarif-2.1.0.schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    validator.validate(log)
    assert not validator.is_valid({**log, "runs": [{**log["runs"][0], "results": [{"level": "grave"}]}]})
    (run,) = log["runs"]
    blocking, advisory = run["results"]
    assert run["invocations"][0]["executionSuccessful"] is False
    assert (blocking["level"], advisory["level"], len(advisory["locations"])) == ("error", "warning", 1)
    place = blocking["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]) == ("a.py", {"startLine": 2, "endLine": 3})
    assert r"\[link\](z) {{0}}" in advisory["message"]["text"]


@pytest.mark.slow
def test_a_terminal_gets_the_findings_and_obeys_no_reviewer(user, folder):
    ours, theirs = pty.openpty()
    process = user.start("synthesize", folder, stdout=theirs, env={"COLUMNS": "200", "TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # how Linux says that the other end has closed
        while data := os.read(ours, 65536):
            shown += data
    os.close(ours)
    text = re.sub(r"\x1b\[[0-9;]*m", "", shown.decode())
    assert process.wait() == 3 and "\x1b" not in text
    for part in (MARKUP, "blocking Off by one", "INCONCLUSIVE", "$0.2500", f"{folder}/report.html"):
        assert part in text
