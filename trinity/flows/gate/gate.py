"""One agent's way through the gate. Each call of `advance` takes at most one step."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from trinity import limits
from trinity.errors import TrinityError
from trinity.flows.durable.codec import stored
from trinity.flows.durable.scene import Scene
from trinity.flows.gate import lost_work, verifying, wording
from trinity.flows.gate.rounds import Plan, Round
from trinity.flows.gate.site import Site
from trinity.flows.gate.states import Checks, Review, Work
from trinity.flows.launch import Run
from trinity.flows.panel import sitting
from trinity.flows.panel.directory import Heading
from trinity.flows.panel.excerpt import excerpt
from trinity.flows.panel.freeze import Frozen, Selection
from trinity.flows.panel.sitting import Brief
from trinity.model import Result, Status, Task, new_id, now
from trinity.review.synthesis import PanelVerdict
from trinity.text import one_line, storable

_REVIEWS = {
    PanelVerdict.ALL_PASS: Review.PASS,
    PanelVerdict.NEEDS_FIXES: Review.FIX,
    PanelVerdict.INCONCLUSIVE: Review.INCONCLUSIVE,
}


@stored
@dataclass(frozen=True)
class Gate:
    plan: Plan
    site: Site
    rounds: tuple[Round, ...]
    setup_id: str | None = None
    definitions: tuple[tuple[str, str], ...] = ()  # of the checks, before the agent started
    ended: bool = False
    accepted_at: str | None = None

    @property
    def primary_id(self) -> str:
        return self.rounds[0].task_id

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def fixes(self) -> int:
        return len({each.task_id for each in self.rounds}) - 1

    @property
    def history(self) -> tuple[Round, ...]:
        """What ran in each round. One that changed nothing stands on the review and the checks of the one before."""
        return self.rounds[:1] + tuple(
            Round(this.task_id, Review.PENDING, Work.UNCHANGED, note=this.note, frozen=this.frozen)
            if this.patch_file and this.patch_file == last.patch_file
            else this
            for last, this in zip(self.rounds, self.rounds[1:])
        )

    def _with(self, **changes: object) -> Gate:
        return replace(self, rounds=(*self.rounds[:-1], replace(self.round, **changes)))  # type: ignore[arg-type]

    def opened(self, scene: Scene) -> Gate:
        site = self.site.opened(scene)
        return replace(self, site=site, definitions=verifying.fingerprints(self.plan, site, site.root))

    def advance(self, scene: Scene) -> Move:
        this = self.round
        if self.ended:
            return self, ()
        if this.row.result is not Result.PENDING:
            return self._close_round(scene)
        if not self.site.before:
            return self._after_setup(scene)
        if this.work is Work.PENDING:
            return (self._weigh_work(scene) if scene.ended(this.task_id) else self), ()
        if this.review is Review.PENDING:
            return self._hear_review(scene) if this.sitting else self._convene(scene)
        site, this, runs = verifying.step(scene, self.plan, self.site, self.definitions, self.primary_id, this)
        return replace(self, site=site, rounds=(*self.rounds[:-1], this)), runs

    def stopped(self, scene: Scene, cause: str) -> Gate:
        """Ended where it stands, as a failure of whatever was under way."""
        this = self.round
        if self.ended:
            return self
        if this.row.result is not Result.PENDING and this.row.result is not Result.PASSED:
            gate = self._with(note=f"{this.note}; no fix round followed, because {cause}")
        elif this.work is Work.PENDING:
            gate = self._with(work=Work.FAILED, note=cause)._with_unfinished_work(scene)
        elif this.review is Review.PENDING:
            if this.sitting:
                this.sitting.adjourn(scene, cause)
            gate = self._with(review=Review.INCONCLUSIVE, note=f"the review did not end, because {cause}")
        else:
            gate = self._with(checks=Checks.BROKEN, note=f"the checks did not end, because {cause}")
        return replace(gate, ended=True)

    def _after_setup(self, scene: Scene) -> Move:
        assert self.setup_id
        if not scene.ended(self.setup_id):
            return self, ()
        setup = scene.task(self.setup_id)
        if setup.status is not Status.COMPLETED:
            said = one_line(f"{setup.error or 'cancelled'} {verifying.output_tail(setup)[-300:]}", 500)
            return self._with(work=Work.FAILED, note=f"worktree.setup failed (task {setup.id}): {said}"), ()
        return self.opened(scene), [scene.run(scene.task(self.primary_id)._replace(held=False), self.plan.author)]

    def _weigh_work(self, scene: Scene) -> Gate:
        turn = scene.task(self.round.task_id)
        if turn.status is not Status.COMPLETED:
            cause = f"{turn.failure.value}: {one_line(turn.error or '', 400)}" if turn.failure else "it was cancelled"
            failed = self._with(work=Work.FAILED, note=f"task {turn.id} did not complete ({cause})")
            return failed._with_unfinished_work(scene)
        frozen, leftover = self.site.freeze(scene), self.site.leftover
        unchanged = frozen.after == frozen.before
        question = (turn.result or "")[-500:] if turn.needs_input else None
        last = self.rounds[-2] if self.rounds[1:] else None
        if last and frozen.after == last.tree and not (unchanged and turn.result != scene.task(last.task_id).result):
            note = f"{last.note}; fix round {self.fixes} changed nothing"
            this = replace(last, task_id=turn.id, note=note, question=question, head=self.site.head())
            return replace(self, rounds=(*self.rounds[:-1], this), ended=True)
        gate = self._with(question=question)._with_patch(scene, frozen)
        idle = unchanged or bool(leftover and frozen.after == leftover.tree)
        if idle and (self.plan.needs_edit or turn.needs_input):
            return gate._with(work=Work.UNCHANGED, note=self._idle_note(turn))
        if unchanged and not frozen.left_out and not self.plan.reviews_answer:
            return gate._with(work=Work.DONE, review=Review.NOT_REQUIRED)
        if self.plan.no_reviewer:
            note = f"files were changed, and nobody can review them: {self.plan.no_reviewer}"
            return gate._with(work=Work.DONE, review=Review.INCONCLUSIVE, note=note)
        return gate._with(work=Work.DONE)

    def _idle_note(self, turn: Task) -> str:
        note = "".join(["the agent changed nothing.", *(f" {warning}" for warning in turn.warnings)])
        if self.plan.answer_type and not turn.needs_input:
            note += f" If you want an answer and no change, give the task's type, as in --type {self.plan.answer_type}."
        return note

    def _with_unfinished_work(self, scene: Scene) -> Gate:
        """An agent that did not finish may have changed files all the same."""
        with suppress(TrinityError, OSError):
            if self.site.before:
                return self._with_patch(scene, self.site.freeze(scene))
        return self

    def _with_patch(self, scene: Scene, frozen: Frozen) -> Gate:
        store, patch_file = self.site.store(scene), scene.path(f"{self.primary_id}-{len(self.rounds)}.patch")
        with open(patch_file, "wb") as patch:
            store.write_patch(frozen.before, frozen.after, patch, binary=True)
        lines = store.lines_changed(frozen.before, frozen.after)
        undone, losses = lost_work.find(scene, self.site, [each.task_id for each in self.rounds], frozen.after)
        gate = self._with(frozen=frozen, patch_file=patch_file, lines_changed=lines, undone=undone, losses=losses)
        return gate._with(head=self.site.head(), excluded=self.site.excludes(), configs=self.site.changed_configs())

    def _convene(self, scene: Scene) -> Move:
        plan, frozen, store = self.plan, self.round.frozen, self.site.store(scene)
        assert plan.lineup and frozen
        primary, turn = scene.task(self.primary_id), scene.task(self.round.task_id)
        last = self.rounds[-2] if len(self.rounds) > 1 else None
        since = excerpt(store, Frozen(last.tree, frozen.after), plan.most_diff_bytes).diff if last and last.tree else ""
        shown = excerpt(store, frozen, plan.most_diff_bytes)
        template = Task("", plan.author.name, "", "code_review", "", "", parent_task_id=primary.id)._replace(
            depth=min(primary.depth + 1, limits.DEPTH),
            route_json=plan.review_route,
            acceptance_status="queued",
            acceptance_reason="a review is not itself gated",
        )
        background = wording.background(primary, turn, self.site, self.round, last, since)
        brief = Brief(wording.focus(primary, bool(shown.changed)), background, template, scene.path("reviews"))
        heading = Heading(
            self.site.root, Selection(scope=f"task {primary.id}"), frozen, shown, plan.lineup, plan.threshold
        )
        hearing = sitting.convene(scene, store, heading, brief)
        return self._with(sitting=hearing.sitting), hearing.runs

    def _hear_review(self, scene: Scene) -> Move:
        assert self.round.sitting
        heard, runs, found = self.round.sitting.listen(scene)
        if found is None:
            return self._with(sitting=heard), runs
        review = _REVIEWS[found.verdict]
        findings = wording.open_findings(found) if review is not Review.PASS else ()
        note = {
            Review.FIX: f"the review asks for fixes: {'; '.join(findings) or 'its score is too low'}",
            Review.INCONCLUSIVE: f"the review is inconclusive: {'; '.join(found.causes)}",
        }.get(review, "")
        return self._with(
            sitting=heard, review=review, score=found.score, open_findings=findings, note=one_line(note, 1500)
        ), ()

    def _close_round(self, scene: Scene) -> Move:
        this, fixes = self.round, self.fixes
        # A check has refreshed a lockfile, say. That tree is another one, so it is judged anew, once.
        if verifying.only_moved(this) and sum(each.task_id == this.task_id for each in self.rounds) == 1:
            return replace(self, rounds=(*self.rounds, first_round(this.task_id, self.plan))), ()
        if this.row.result is Result.PASSED and this.undone:
            note = "it passed, but is held for you, since it cost you uncommitted work"
            return replace(self._with(checks=Checks.HELD, note=note), ended=True), ()
        if not this.row.fixable or fixes >= self.plan.fix_rounds:
            at_cap = f"; still open after {fixes} fix round{'s' * (fixes > 1)}" if this.row.fixable and fixes else ""
            accepted_at = now() if this.row.result is Result.PASSED else None
            return replace(self._with(note=this.note + at_cap), ended=True, accepted_at=accepted_at), ()
        primary = scene.task(self.primary_id)
        turn = Task(
            new_id(), primary.source_agent, "", primary.task_type, storable(wording.fix(primary, this)), primary.cwd
        )
        turn = turn._replace(
            depth=primary.depth,
            parent_task_id=primary.id,
            session_id=scene.task(this.task_id).session_id,
            access=primary.access,
            timeout=primary.timeout,
        )
        return replace(self, rounds=(*self.rounds, first_round(turn.id, self.plan))), [
            scene.run(turn, self.plan.author)
        ]


Move = tuple[Gate, Sequence[Run]]


def first_round(task_id: str, plan: Plan) -> Round:
    return Round(task_id, Review.PENDING if plan.lineup or plan.no_reviewer else Review.NOT_REQUIRED)
