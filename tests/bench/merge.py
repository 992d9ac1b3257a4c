"""Whether `synthesize` stays quick, and in proportion, as findings and hostile answers grow."""

import itertools
import random
from functools import partial

from measure import compare, medians, report, seconds
from review_folders import block, finding, write_review

REVIEWERS = 10


def panel(user, each):
    """Every reviewer reports the same problems, in words that partly differ. Word frequencies follow Zipf's law."""
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(5000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, 5001)))

    def words(count):
        return chance.choices(vocabulary, cum_weights=weights, k=count)

    def worded(n, problem):
        title = " ".join(chance.sample(problem, 8) + words(8))
        return finding(title, f"src/m{n % 40}.py:{n + 1} " + " ".join(words(15)), " ".join(words(10)))

    problems = [words(12) for _ in range(each)]
    answers = {
        f"r{n}": block(advisories=list(itertools.starmap(worded, enumerate(problems)))) for n in range(REVIEWERS)
    }
    return write_review(user.project / f"panel{each}", answers)


def awkward(user, size):
    """An answer made of what slows a careless pattern."""
    runs = [piece * size for piece in ("`", " ", "\n", "a", "a/", "a.", "a:1 ", "[", "_", "数", "\x1b]", "```json\n")]
    findings = [finding(run, run, run) for run in runs]
    folder = write_review(user.project / f"awkward{size}", {"a": "\n".join([*runs, block(advisories=findings)])})
    (folder / "prompt.md").write_text("\n".join(runs))
    return folder


def run(new_user):
    user = new_user()
    folders = (panel(user, 100), panel(user, 1000), awkward(user, 10_000), awkward(user, 100_000))
    sides = (partial(seconds, user.command("synthesize", folder, "--json"), user) for folder in folders)
    small, large, short, long = medians(*sides, rounds=3)
    report(f"`synthesize`, {REVIEWERS} reviewers with 100 findings each", small, 2, " s")
    compare("`synthesize`, 1,000 findings each", large, small, 15, "100 each")
    compare("`synthesize`, an awkward answer ten times as long", long, short, 12, "the shorter")
