"""`land` on a shared bus."""

from flows.landings import accepted, prepare, subjects

from repos import git


def test_work_lands_on_the_machine_that_has_its_files(laptop, builder):
    repo = prepare(laptop)
    prepare(builder)
    tasks = [accepted(laptop, f"Add {name}", f"echo > {name}") for name in ("one", "third", "other")]
    assert "Land it there" in builder.json("land", tasks[0], code=1)["refused"][0]["reason"]
    assert [each["id"] for each in laptop.json("land", *tasks, code=1)["refused"]] == tasks[2:]
    (laptop.notes / "mend").write_text("$ mv other another")
    laptop.json("land", *tasks, "--fix-rounds", "1")
    assert subjects(repo) == ["Add other", "Add third", "Add one", "work"] and (repo / "another").exists()
    assert not git(repo, "status", "--porcelain")
