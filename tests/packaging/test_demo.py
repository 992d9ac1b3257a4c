"""The demo."""


def test_it_goes_from_a_plan_to_commits_and_leaves_only_its_proof(user, tmp_path):
    shown = user.run("demo", env={"TMPDIR": str(tmp_path)}).stdout
    story = ("[mock:mock] completed task", "usage limit", "stats: blocked", "stats: accepted", "$ trinity land")
    assert [*map(shown.index, story)] == sorted(map(shown.index, story))
    assert shown.count("mended to work with the others") == 4 and "Add a command line" in shown
    (page,) = next(tmp_path.glob("trinity-demo-*")).iterdir()
    assert str(page) in shown and all(said in page.read_text() for said in ("<svg", "divides by zero", "OK"))
    assert not user.state.exists() and not list(user.project.iterdir())
