"""What a proof says of the user's messages and of the review, and how it reads."""

import json
import re
import shutil
from pathlib import Path

from repos import FIX, PASS, READS, commit

AUTHOR = """
if "Your part" in prompt:
    say(PASS if "+x = 3" in prompt else FIX)
    sys.exit()
note("turns", prompt)
if "keep it short" not in prompt and "make it three" not in prompt:
    hold()
open("app.py", "w").write("x = 3\\n" if "make it three" in prompt else "x = 2\\n")
print("Edited `app.py`.")
"""


def test_the_proof_shows_each_message_and_says_that_an_agent_reviewed_itself(user):
    commit(user.project, {"app.py": "x = 1\n"})
    passes = {**PASS, "advisories": [{"title": "Name `x` better"}]}
    user.agent("solo", f"{READS}\nPASS, FIX = {passes!r}, {FIX!r}\n{AUTHOR}")
    task_id = user.json("orchestrate", "implement it", "--verify", "true | cat", "--start")["primary_task"]["id"]
    user.first("turns")
    user.run("steer", task_id, "keep it short")
    user.run("wait", task_id, code=1)
    user.run("continue", task_id, "make it three, <b>now</b>")

    def proof():
        files = user.json("proof", task_id, "--format", "all", "--out", user.home)["files"]
        return [Path(files[each]).read_text() for each in ("json", "md", "html")]

    data, markdown, html = proof()
    assert [list(each.values()) for each in json.loads(data)["messages"]] == [
        ["steer", 1, "keep it short"],
        ["continue", 2, "make it three, <b>now</b>"],
    ]
    text = re.sub("<[^>]*>", "", html.partition("<main>")[2])
    for part in ("Steered with, in round 1", "Continued with, in round 2", "own agent reviewed it", "Advisory, new"):
        assert part in text and part in markdown
    assert "`" not in text and "True" not in text + markdown and "&lt;b&gt;now" in html and "Name x better" in text
    assert "- Review: required" in markdown and r"| `true \| cat`: started |" in markdown

    for folder in list(user.state.glob("flows/*/reviews/*")):
        shutil.rmtree(folder)
    data, _, html = proof()
    assert json.loads(data)["independent"] is False and "not independent" in html and "weighted_score" in html
