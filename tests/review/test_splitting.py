"""Splitting a diff into parts, and joining a reviewer's answers on them."""

import re

from hypothesis import given
from hypothesis import strategies as st

from trinity.review import parts, prompt
from trinity.review.metadata import ReviewerRun
from trinity.review.splitting import FileDiff, Part, split
from trinity.review.synthesis import Reviewer, judge
from trinity.review.verdict import Decision

from repos import FIX, PASS, fence


def sized(**sizes):
    return [FileDiff(path, b"x" * size) for path, size in sizes.items()]


def test_a_folder_stays_whole_and_a_test_goes_with_its_code():
    sizes = {"a/one.py": 300, "a/two.py": 300, "b/index.ts": 400, "c/index.ts": 400, "c/Pay.java": 200}
    sizes |= {"t/b/index.spec.ts": 500, "t/PayTest.java": 300, "t/test_one.py": 300, "t/test_other.py": 100}
    assert [each.paths for each in split(sized(**sizes), 1000, 32)] == [
        ("a/one.py", "t/test_one.py", "a/two.py", "t/test_other.py"),
        ("b/index.ts", "t/b/index.spec.ts"),
        ("c/Pay.java", "t/PayTest.java", "c/index.ts"),
    ]


def test_folders_are_split_where_keeping_them_whole_would_cost_many_more_parts():
    files = sized(**{f"{folder}/{n}.py": 100 for folder in "abcdefghij" for n in range(6)})
    assert len(split(files, 1000, 32)) == 6


def numbered(diff):
    """The text of each line of a diff, by its side and its number there."""
    found = {}
    for line in diff.split("\n"):
        if start := re.match(r"@@ -(\d+),\d+ \+(\d+),\d+ @@", line):
            at = {"-": int(start[1]), "+": int(start[2])}
        elif line.startswith("diff --git"):
            at = {}
        for side in at if line[:1] in (" ", "+", "-") else ():
            if line[0] in (side, " "):
                found.setdefault((side, at[side]), []).append(line[1:])
                at[side] += 1
    return found


LINES = st.tuples(st.sampled_from(" +-"), st.sampled_from(["", "x = 1", "名" * 40, "@@ -1,1 +1,1 @@", "é" * 1500]))


@given(st.lists(st.lists(LINES, min_size=1, max_size=30), min_size=1, max_size=3))
def test_a_large_file_is_cut_so_that_every_line_keeps_its_text_and_number(hunks):
    patch = "diff --git a/f b/f\n--- a/f\n+++ b/f\n"
    for n, lines in enumerate(hunks, start=1):
        patch += f"@@ -{n}00,1 +{n}05,1 @@\n" + "".join(f"{kind}{text}\n" for kind, text in lines)
    found = split([FileDiff("f", patch.encode())], 1000, 32)
    assert all(len(each.diff.encode()) <= 1000 and each.diff.startswith("diff --git a/f") for each in found)
    joined = {key: "".join(texts) for key, texts in numbered("".join(each.diff for each in found)).items()}
    assert joined == {key: text for key, (text,) in numbered(patch).items()}


def test_every_part_lists_all_files_in_as_much_detail_as_fits():
    def prompts(count):
        paths = [f"some/deeply/nested/folder{n % 2}/file{n}.py" for n in range(count)]
        return prompt.build("", (), prompt.ShownChange([Part(tuple(paths[:1]), "one"), Part(tuple(paths[1:]), "two")]))

    first, second = prompts(10)
    assert "folder1/file9.py" in first and "part 2 of 2" in second and "\none\n" not in second
    assert ", file4999.py" in prompts(5000)[0]
    assert "folder1/: 10000 files" in (counted := prompts(20_000)[0]) and len(counted) < 2000


def test_a_reviewers_verdict_is_its_worst_and_it_has_none_if_a_part_failed():
    def on(part, block):
        return judge(ReviewerRun("a", False, part=part, seconds=2), fence(block), "", 7)

    (whole,) = parts.combined([on(1, {**PASS, "cleared": ["t"]}), on(2, FIX), on(3, PASS)])
    assert (whole.decision, whole.score, whole.verdict.cleared, whole.run.seconds) == (Decision.FIX, 4, ("t",), 6)
    refused = Reviewer(ReviewerRun("a", False, part=2, began=False), cause="quota")
    (short,) = parts.combined([on(1, FIX), refused])
    assert (short.verdict, short.cause, short.run.began, len(short.reports)) == (None, "part 2: quota", True, 1)
