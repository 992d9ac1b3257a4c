"""`--post`, against a `gh` that answers as GitHub's REST API is documented to.

The requests are those of https://docs.github.com/rest/pulls/reviews, and the errors are worded as GitHub words them.
"""

import base64
import json
import queue
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from review_folders import finding, fix, write_review

from trinity.app import App
from trinity.cli.main import main
from trinity.errors import TrinityError
from trinity.flows import posting
from trinity.flows.panel import reports
from trinity.mcp.handlers import change
from trinity.review import public, pull_review
from trinity.review.findings import Dismissal, FindingState
from trinity.review.posted import Posted

from repos import FIX, commit, git, reviewer

URL = "https://github.example/acme/shop/pull/7"
PULL = "repos/acme/shop/pulls/7"
HEAD, LATER = "a" * 40, "b" * 40
HUNKS = "@@ -1,2 +1,3 @@\n one\n+two\n three\n@@ -20,1 +21,2 @@\n twenty\n+more\n"
DIFF = f"diff --git a/app.py b/app.py\n--- a/app.py\n+++ b/app.py\n{HUNKS}"
OFF_BY_ONE = finding("Off by one in `paginate` drops the last page of orders", "app.py:2", "Round the page count up")
LEAK = finding("The socket is never closed", "app.py:21-22")
REASONS = {403: "Resource not accessible by integration", 404: "Not Found", 422: "Unprocessable Entity", 502: "Bad"}


class Refusal(Exception):
    pass


class GitHub:
    def __init__(self, fp):
        self.head, self.commits, self.login = HEAD, {HEAD}, "me"
        self.lines, self.patch = {"app.py": [{1, 2, 3}, {21, 22}]}, HUNKS
        self.view, self.pull, self.fails = {}, {}, None
        self.reviews, self.comments, self.requests = [], [], []
        self._stdin = queue.Queue()
        fp.allow_unregistered(True)
        fp.register(["gh", fp.any()], callback=self._run, stdin_callable=self._stdin.put, occurrences=200)

    def _run(self, process):
        try:
            pages, process.returncode = self._answer(*process.args[1:]), 0
        except Refusal as refusal:
            status, *errors = refusal.args
            pages, process.returncode = [{"message": REASONS[status], "errors": errors, "status": str(status)}], 1
            process.stderr.write(f"gh: {REASONS[status]} (HTTP {status})\n".encode())
        process.stdout.write("".join(map(json.dumps, pages)).encode())
        process.stdout.seek(0), process.stderr.seek(0)

    def _answer(self, verb, path, *options):
        if (verb, path) == ("pr", "view"):
            return [{"url": URL, **self.view}]
        if options == ("--method", "POST", "--input", "-") and path == f"{PULL}/reviews":
            return [self._create(json.loads(self._stdin.get(timeout=30)))]
        if path == "user" and not self.login:
            raise Refusal(403)
        one = {"user": {"login": self.login}, PULL: {"head": {"sha": self.head}, **self.pull}}
        one["repos/acme/shop"] = {"permissions": {"push": False}}
        if path in one:
            return [one[path]]
        lists = {
            "reviews": self.reviews,
            "comments": self.comments,
            "files": [{"filename": "app.py", "patch": self.patch}],
        }
        items = lists[re.fullmatch(rf"{PULL}/(\w+)\?per_page=100", path)[1]]
        pages = [items[n : n + 100] for n in range(0, len(items) or 1, 100)]
        return pages if options == ("--paginate",) else pages[:1]

    def _create(self, review):
        self.requests.append(review)
        assert review["event"] == "COMMENT" and review["body"]
        if self.fails:
            raise Refusal(self.fails)
        if review.get("commit_id", self.head) not in self.commits:
            raise Refusal(422, "The commitOID is not part of the pull request")
        if len(review["body"]) > 65536:
            raise Refusal(422, "Body is too long (maximum is 65536 characters)")
        for each in review["comments"]:
            ends = {each["line"], each.get("start_line", each["line"])}
            if not any(ends <= hunk for hunk in self.lines.get(each["path"], ())):
                raise Refusal(422, "Pull request review thread line must be part of the diff")
        self.comments += [self.remark(each["body"]) for each in review["comments"]]
        self.reviews.append(self.remark(review["body"]))
        return self.reviews[-1]

    def remark(self, body, login=None):
        login = login or self.login
        user = {"login": login, "type": "User"} if login else {"login": "github-actions[bot]", "type": "Bot"}
        url = f"{URL}#r{len(self.reviews) + len(self.comments)}"
        return {"body": body, "user": user, "author_association": "NONE", "state": "COMMENTED", "html_url": url}


@pytest.fixture
def github(user, fp):
    return GitHub(fp)


@pytest.fixture
def reviewed(user):
    def reviewed(*blocking, advisories=(), head=HEAD, **metadata):
        folder = user.home / f"review-{len(list(user.home.iterdir()))}"
        write_review(
            folder, {"a": fix(*blocking, advisories=advisories)}, input={"pr_url": URL, "head_oid": head}, **metadata
        )
        (folder / "change.diff").write_text(DIFF)
        return str(folder)

    return reviewed


def post(folder):
    return posting.post(folder, ".")


def places(request):
    return [{key: value for key, value in each.items() if key != "body"} for each in request["comments"]]


def test_cited_lines_get_comments_and_the_rest_goes_in_the_body(github, reviewed):
    wide = finding("Unsorted output", "app.py:3-999999999")
    post(reviewed(OFF_BY_ONE, LEAK, wide, advisories=[finding("Stale docstring", "app.py:10"), finding("No test")]))
    (request,) = github.requests
    assert request["commit_id"] == HEAD and places(request) == [
        {"path": "app.py", "line": 2, "side": "RIGHT"},
        {"path": "app.py", "line": 22, "side": "RIGHT", "start_line": 21, "start_side": "RIGHT"},
        {"path": "app.py", "line": 3, "side": "RIGHT"},
    ]
    assert "**Blocking:** Off by one in `paginate`" in request["comments"][0]["body"]
    assert all(part in request["body"] for part in ("NEEDS_FIXES", "Stale docstring", "app.py:10", "No test"))
    assert "Off by one" not in request["body"]


@pytest.mark.parametrize("login", ["me", None])
def test_a_second_post_repeats_nothing_however_many_pages_of_comments_there_are(github, reviewed, login):
    github.login = login
    github.comments += [github.remark("looks good", "someone")] * 230
    github.reviews += [github.remark("", "someone")] * 110
    first = reviewed(OFF_BY_ONE, advisories=[finding("No test")])
    assert [post(first).made, post(first).made] == [True, False]
    reworded = finding("`paginate` drops the last page of orders: off by one", "app.py:2", "Round up the page count")
    assert not post(reviewed(reworded)).made
    github.head = LATER
    github.commits.add(LATER)
    assert post(reviewed(reworded, LEAK, advisories=[finding("No test")], head=LATER))[1:] == (True, 1, 0)
    said = json.dumps(github.requests[1])
    assert "never closed" in said and "still stand: 2" in said and "paginate" not in said and "No test" not in said


def test_a_strangers_marks_keep_nothing_from_being_posted(github, reviewed):
    folder = reviewed(OFF_BY_ONE)
    post(folder)
    for remarks in (github.reviews, github.comments):
        remarks[:] = [github.remark(each["body"], "stranger") for each in remarks]
    assert post(folder).on_lines == 1


@pytest.mark.parametrize(("patch", "lines"), [(HUNKS.split("@@ -20")[0], [2]), (HUNKS, [])])
def test_a_line_that_github_cannot_place_moves_to_the_body(github, reviewed, patch, lines):
    github.lines, github.patch = {"app.py": [{1, 2, 3}]}, patch
    post(reviewed(OFF_BY_ONE, LEAK))
    (review,) = github.reviews
    assert [each["line"] for each in github.requests[-1]["comments"]] == lines and len(github.requests) == 2
    assert "never closed" in review["body"] and ("Off by one" in review["body"]) == (not lines)


@pytest.mark.parametrize(("commits", "tied_to", "on_lines"), [({HEAD, LATER}, HEAD, 1), ({LATER}, None, 0)])
def test_a_moved_head_is_never_taken_for_the_reviewed_commit(github, reviewed, commits, tied_to, on_lines):
    github.head, github.commits = LATER, commits
    assert post(reviewed(OFF_BY_ONE))[2:] == (on_lines, 1 - on_lines)
    (review,) = github.reviews
    assert github.requests[-1].get("commit_id") == tied_to
    assert f"commit {HEAD[:12]}. The pull request has since moved to {LATER[:12]}" in review["body"]


@pytest.mark.parametrize(("status", "said"), [(403, "needs write access"), (502, "HTTP 502")])
def test_a_failed_post_is_not_sent_again_and_can_be_made_later(github, reviewed, capsys, status, said):
    github.fails, folder = status, reviewed(OFF_BY_ONE)
    assert main(["synthesize", folder, "--post"]) == 2
    assert said in capsys.readouterr().err and len(github.requests) == 1
    github.fails = None
    assert main(["synthesize", folder, "--post"]) == 1 and len(github.reviews) == 1


def test_only_a_finished_review_of_this_pull_request_is_posted(github, reviewed):
    with pytest.raises(TrinityError, match="not come to its end"):
        post(reviewed(LEAK, status="running"))
    with pytest.raises(TrinityError, match="no review of a pull request"):
        post(reviewed(LEAK, head=None))
    github.view = {"url": URL.replace("github.example", "other.example")}
    with pytest.raises(TrinityError, match="from its checkout"):
        post(reviewed(LEAK))
    assert not github.requests


FORK = {"head": {"repo": {"full_name": "x/shop"}}, "base": {"repo": {"full_name": "acme/shop", "private": False}}}


@pytest.mark.parametrize(
    ("args", "env", "facts", "said"),
    [
        (["review"], {}, {}, "needs --pr"),
        (["gate", "--pr=7", "--start"], {}, {}, "--start"),
        (["review", "--pr=7"], {"TRINITY_DEPTH": "0"}, {}, "inside a task"),
        (["review", "--pr=7"], {}, {"pull": {"locked": True}}, "locked"),
        (["gate", "--pr=7", "--run-pr-code"], {}, {"pull": {"base": {"repo": {"archived": True}}}}, "archived"),
        (["review", "--pr=7"], {}, {"reviews": [{"state": "PENDING"}]}, "pending review"),
        (["review", "--pr=7"], {"GITHUB_EVENT_NAME": "pull_request"}, {"pull": FORK}, "can only read"),
    ],
)
def test_a_post_that_cannot_work_is_refused_before_any_review(
    user, github, monkeypatch, capsys, args, env, facts, said
):
    vars(github).update(facts)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert main([*args, "--post", "--json"]) == 2
    assert said in json.loads(capsys.readouterr().out)["error"] and not user.noted("seen") and not github.requests


def test_a_gh_that_is_missing_or_logged_out_is_named(user, fp):
    fp.allow_unregistered(True)
    with pytest.raises(TrinityError, match="`gh` was not found"):
        posting.check(".", 7)
    fp.register(["gh", fp.any()], stderr="To get started with GitHub CLI, please run:  gh auth login", returncode=4)
    with pytest.raises(TrinityError, match="gh auth login"):
        posting.check(".", 7)


@pytest.mark.slow
def test_review_and_gate_post_what_they_find(user, github, capsys):
    base = commit(user.project, {"app.py": "x = 1\n"})
    git(user.project, "checkout", "-qb", "theirs")
    github.head = head = commit(user.project, {"app.py": "x = 2\n"})
    git(user.project, "checkout", "-q", "main")
    github.commits, github.view = {head}, {"headRefOid": head, "baseRefOid": base, "baseRefName": "main"}
    user.agent("judge", reviewer(FIX))
    assert main(["review", "--pr=7", "--post", "--json"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)["verdict"] == "NEEDS_FIXES" and f"Posted {URL}#" in printed.err
    assert places(github.requests[0]) == [{"path": "app.py", "line": 1, "side": "RIGHT"}]
    with App() as context:  # MCP posts after the review, and finds that this has been done
        again = change.post(context, context.bus.tasks.newest(1)[0].id, None).value
    assert (again["url"], again["made"], len(github.requests)) == (URL, False, 1)

    gate = ["gate", "--pr=7", "--run-pr-code", "--post", "--reviewers=judge", "--verify"]
    assert main([*gate, "true"]) == 1
    assert main([*gate, "echo $((6 * 7))output; grep -q 1 app.py"]) == 1
    reviewed, blocked = github.requests[1:]
    assert "gate: review_attention" in reviewed["body"] and "`true` passed" in reviewed["body"]
    assert (reviewed["commit_id"], reviewed["comments"]) == (head, []) and "still stand: 1" in reviewed["body"]
    assert "gate: blocked" in blocked["body"] and "` failed" in blocked["body"] and "42output" not in blocked["body"]


def test_each_change_of_a_findings_state_is_posted_once(reviewed):
    raised = reports.read(reviewed(OFF_BY_ONE))
    (found,) = raised.findings
    dismissed = replace(found, state=FindingState.DISMISSED, dismissal=Dismissal("Pages count from 1", "now"))
    fixed, remarks = replace(raised, findings=(), fixed=(found,)), []

    def said(synthesis):
        review = pull_review.draft(pull_review.PostSubject(HEAD, synthesis), {}, Posted.read(remarks), HEAD)
        remarks.append((review.body if review else "", URL))
        return re.findall(r"\*\*(\w+):", remarks[-1][0])

    steps = [raised, raised, fixed, fixed, raised, raised, *[replace(raised, findings=(dismissed,))] * 2]
    assert list(map(said, steps)) == [["Blocking"], [], ["Fixed"], [], ["Blocking"], [], ["Dismissed"], []]
    assert "Pages count from 1" in remarks[-2][0]


def test_what_does_not_fit_is_left_for_the_next_post(github, reviewed):
    folder = reviewed(*(finding(f"Fault{n:02}x", f"f{n}.py:1", f"word{n} " * 300) for n in range(30)))
    assert [post(folder).made for _ in range(3)] == [True, True, False]
    assert "did not fit" in github.reviews[0]["body"]
    assert sorted(re.findall(r"Fault(\d+)x", json.dumps(github.reviews))) == [f"{n:02}" for n in range(30)]


def test_no_secret_is_posted_in_the_text_or_in_a_mark(user, github, reviewed, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "t0p-s3cret-value")
    secrets = [
        "ghp_" + "A1" * 18,
        "t0p-s3cret-value",
        "hunter2",
        "eyJ" + ".".join(["abcDEF123456"] * 3),
        "MIIE" + "Qk" * 30,
    ]
    kind = "PRIVATE KEY"
    key = f"-----BEGIN {kind}-----\n{secrets[4]}\n-----END {kind}-----"
    text = (
        f"{secrets[0][:9]}\x01{secrets[0][9:]} {secrets[1]} `secret = {secrets[2]!r}` {secrets[3]} {key} {user.home}/x"
    )
    post(reviewed(finding("." * 285 + text, f"app.py:2 {text}", text), finding(text), scope=text))
    said = json.dumps(github.requests)
    said += "".join(base64.b64decode(each).decode() for each in re.findall(r"blocking \w+ (\S+) -->", said))
    assert [each for each in [*secrets, str(user.home)] if each[:12] in said] == []


def test_a_long_text_is_never_cut_inside_a_key():
    key = "ghp_" + "A1" * 18
    assert {public.masked(f"{'x' * n} " + f"{key} " * 9999)[n:].count("A1") for n in range(0, 40, 7)} == {0}


PIECES = [
    *"\\`*_[]()<>|~&#!@: \n1a",
    "@octocat",
    "&#64;b",
    "https://x.io",
    "www.x.io",
    "<!-- trinity fixed a -->",
    "\n```\n",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_words_stay_text_and_mention_nobody(text):
    line = public.markdown(text)
    opening, inline, _ = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(f"Fix: {line}")
    assert opening.type == "paragraph_open" and {each.type for each in inline.children} <= {"text", "code_inline"}
    shown = "".join(each.content for each in inline.children)
    assert re.sub("[\u200b`\\s]", "", shown) == re.sub("[`\\s]", "", f"Fix:{text}")
    assert not re.search(r"@\w", shown + line) and not Posted.read([(f"Fix: {line}", "")]).findings
    whole = public.paragraphs("Fix", text)
    tokens = MarkdownIt("commonmark").parse(f"{whole}\n\nafter")
    assert {each.type for each in tokens} <= {"paragraph_open", "inline", "paragraph_close", "fence"}
    assert tokens[-2].content == "after" and not re.search(r"@\w", whole) and not Posted.read([(whole, "")]).findings
    assert not any(re.search(r"://|www\.|#\d", each.content) for each in inline.children if each.type == "text")
