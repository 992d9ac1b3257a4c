"""Who reviews: stand-ins for members that were never set up, and the author's own agent."""

import pytest

from trinity.app import App
from trinity.errors import TrinityError
from trinity.flows.panel import members
from trinity.model import Terms


@pytest.fixture
def choose(user):
    def chosen(*installed, providers=(), preset=None, author=None):
        for name in installed:
            user.script(name, "")
        with App() as app:
            return members.choose(app, providers, preset, author)

    return chosen


def required(reviewers):
    return {each.name: each.required for each in reviewers.members}


def test_usable_agents_stand_in_once_two_reviewers_result(choose):
    alone = choose("codex", preset="review")
    assert required(alone) == {"glm": True, "gemini": True, "deepseek": True, "codex": False} and not alone.notes
    pair = choose("claude", preset="r")
    assert required(pair) == {"codex": True, "claude-code": True}
    assert pair.notes == (
        "codex stands in for glm, which is not set up",
        "claude-code stands in for gemini, which is not set up",
        "deepseek is not set up, and is left out",
    )
    assert required(choose(preset="fast-review")) == {"claude_code": True, "codex": True}
    assert "glm" in required(choose(preset="review", author="claude"))  # it would be left with one
    assert required(choose("gemini", "qwen", preset="review")) == {"codex": True, "gemini": True, "claude-code": True}


def test_nobody_stands_in_for_a_member_that_is_set_up_or_that_the_user_named(user, choose):
    user.configure(providers={"glm": {"cli": "gone"}}, presets={"mine": {"providers": ["gemini", "codex"]}})
    key = user.home / ".secrets/deepseek_api_key"
    key.parent.mkdir()
    key.write_text("k")
    key.chmod(0o644)
    found = choose("codex", "claude", preset="review")
    assert required(found) == {"glm": True, "codex": True, "deepseek": True, "claude-code": False}
    assert list(required(choose(preset="mine"))) == ["gemini", "codex"]
    assert list(required(choose(providers=["gemini", "codex"]))) == ["gemini", "codex"]


def test_the_authors_own_agent_reviews_only_if_no_other_can_or_another_model_is_named(user, choose):
    for providers in ((), ["claude"]):
        own = choose("claude", providers=providers, author="claude")
        assert not own.independent and "not independent" in own.notes[0] and len(own.members) == 1
    user.configure(providers={"claude": {"review_model": "opus"}})
    assert list(required(choose(author="claude"))) == ["claude@opus"]
    other = choose("codex", author="claude@sonnet")
    assert other.independent and list(required(other)) == ["codex"]
    with pytest.raises(TrinityError, match="Nobody is left"):
        choose(providers=["claude"], author="claude@sonnet")
    assert not choose(providers=["claude@opus"], author="claude").independent
    assert choose(providers=["claude@opus", "codex"], author="claude").independent


def test_a_second_opinion_is_never_the_authors_and_nobody_counts_twice(user, choose):
    pair = choose("claude", "codex")
    with App() as app:
        routed = members.named(app, ["claude"], "route", "codex")
        with pytest.raises(TrinityError, match="needs a second reviewer"):
            members.with_confirmers(app, routed, "codex")
        user.script("gemini", "")
        assert [each.name for each in members.with_confirmers(app, routed, "codex").confirmers] == ["claude", "gemini"]
        with pytest.raises(TrinityError, match="needs a second reviewer"):
            members.with_confirmers(app, choose(providers=["codex"]))
        with pytest.raises(TrinityError, match="would count twice"):
            members.check_terms(app, pair, Terms(on_quota="claude@opus"))
        members.check_terms(app, pair, Terms(on_quota="gemini"))
