"""Running one task from its start to its recorded end. A steer or a quota makes that take several turns."""

from __future__ import annotations

import time
from contextlib import suppress

from trinity import limits
from trinity.agents.provider import Provider
from trinity.bus.database import patiently
from trinity.bus.store import Bus
from trinity.config import pointers
from trinity.config.trinity_json import TaskType
from trinity.errors import StorageError, TrinityError
from trinity.hints import NamedTuple
from trinity.model import Conversation, Failure, RunResult, Status, Task, local_time
from trinity.review.addendum import ADDENDUM
from trinity.runner import checkpoints, quota, record, run_files, sessions, spending
from trinity.runner.attempt import Starter, new_turn
from trinity.runner.guard import Guard
from trinity.runner.interrupts import Interrupts, SteerInbox
from trinity.runner.journal import Cause, EarlierTurns, Ending, Journal
from trinity.runner.judge import ASKED
from trinity.runner.lease import Lease
from trinity.runner.output import Output
from trinity.runner.quota import QuotaPlan, Slot
from trinity.text import duration, one_line

_STEERED = "Your last turn was stopped so that the user could redirect you. Your edits so far are kept."
_AGAIN = "An earlier attempt at this was stopped. Any edits that it made are in the current folder."
# After any other ending, no further turn is taken.
_MAY_GO_ON = (Cause.EXITED, Cause.LINGERED, Cause.HOPELESS, Cause.STEERED)


class Supervisor(NamedTuple):
    bus: Bus
    guard: Guard
    slot: Slot
    adopts: bool = False  # every child of this process belongs to the task


def run_task(supervisor: Supervisor, task: Task, provider: Provider, plan: QuotaPlan | None = None) -> None:
    """Run a task that has been marked as running, and record its end. The caller holds its lock."""
    bus = supervisor.bus
    asks_for_verdict = task.turn.instance and not task.step.flow_id and task.task_type == TaskType.REVIEW.value
    try:
        warnings_before = checkpoints.before(bus, task, provider)
    except checkpoints.NoRoomError as error:
        refused = RunResult(Status.FAILED, Failure.LAUNCH, f"{task.target_agent} was not started: {error}")
        patiently(lambda: bus.tasks.finish(task.id, refused))
        return
    task = task._replace(run=task.run._replace(warnings=task.run.warnings + warnings_before))
    turns = _Turns(
        supervisor, task, provider, plan or QuotaPlan(), task.prompt + (ADDENDUM if asks_for_verdict else "")
    )
    try:
        turns.run()
    except StorageError:
        raise  # the journal has the outcome, and the next reader records it
    except (OSError, TrinityError) as error:
        supervisor.guard.close()
        message = f"{turns.task.target_agent} failed: Trinity could not run it: {one_line(str(error), 500)}"
        changes, warnings = checkpoints.after(bus, task)
        result = RunResult(Status.FAILED, Failure.LAUNCH, message, changes=changes)._replace(
            warnings=(*turns.task.run.warnings, *warnings), session_id=turns.earlier.session_id
        )
        patiently(lambda: bus.tasks.finish(task.id, result))


class _Turns:
    """The turns of one task. `task` has the present agent, and the warnings so far."""

    def __init__(self, supervisor: Supervisor, task: Task, provider: Provider, plan: QuotaPlan, prompt: str) -> None:
        assert task.output_file and task.terms.timeout
        self.task, self.earlier = task, EarlierTurns()
        self._supervisor, self._bus, self._provider, self._plan = supervisor, supervisor.bus, provider, plan
        self._path, self._deadline = task.output_file, time.monotonic() + task.terms.timeout
        self._lease, self._inbox = Lease(self._bus, task.id), SteerInbox(self._bus, task)
        self._session_id: str | None = None  # the one that the next turn resumes
        self._prompt = prompt  # what the agent has yet to answer in that session
        self._whole = prompt  # what an agent without the session has to be told
        self._unproven = False  # the session was new and had got no response, so nothing is lost if it is gone
        self._begun, self._waits = False, 0

    def run(self) -> None:
        self._session_id, stale = sessions.to_resume(self.task, self._provider)
        self._forget_pointer(stale)
        while True:
            journal, output = self._take_turn()
            last = self._last(record.note_ending(journal, self._path), output)
            if last:
                return record.record(self._bus, self.task, last, output, waits=True)

    def _take_turn(self) -> tuple[Journal, Output]:
        bus, task, supervisor = self._bus, self.task, self._supervisor
        if spent := patiently(lambda: spending.exhausted(bus, task.terms)):
            ending = Ending(Cause.BUDGET, detail=spent)
            journal = Journal(None, self._session_id, task.run.warnings, ending=ending, earlier=self.earlier)
            return journal, Output(self._path, None, self.earlier)
        self._add_steers()
        afresh = f"{self._whole}\n\n{_AGAIN}" if self._begun else self._whole
        turn, warnings = new_turn(bus, task, self._provider, self._prompt, self._session_id)
        turn = turn._replace(usd_left=patiently(lambda: spending.share(bus, task)))
        self._warn(*warnings)
        interrupts = Interrupts(bus, task, self._inbox, self.earlier.usage)
        place = (self._path, self._deadline, supervisor.adopts)
        starter = Starter(self._lease, supervisor.guard, self.task, self._provider, *place, self.earlier, interrupts)
        turn, stale = starter.prepared(turn), tuple[str, ...]()
        if self._session_id and not turn.session_id:
            stale = sessions.stale_warning(self._session_id, "could not be resumed")

        warnings = self.task.run.warnings
        attempt = starter.attempt(turn if turn.session_id else turn._replace(prompt=afresh), warnings + stale)
        if turn.session_id and (why := sessions.never_began(attempt)) and not self._lease.secure():
            stale = sessions.stale_warning(turn.session_id, why)
            attempt = starter.attempt(turn._replace(session_id=None, prompt=afresh), warnings + stale)
            if sessions.never_began(attempt):  # so the session was not the trouble
                stale = ()
        elif turn.session_id and task.turn.conversation is Conversation.RESUME and sessions.outgrown(attempt):
            stale = (sessions.OUTGROWN,)
        self._forget_pointer(() if self._unproven else stale)
        if stale == (sessions.OUTGROWN,):
            # It may have edited files, so it is not run again. As a turn apart, it leaves no pointer to its session.
            self.task = self.task._replace(turn=task.turn._replace(conversation=Conversation.APART))
        return attempt.journal._replace(warnings=self.task.run.warnings), attempt.output

    def _add_steers(self) -> None:
        if messages := self._inbox.take():
            from trinity.runner import takeover  # slow to load, like all that only further turns need

            self._prompt, self._whole = (takeover.with_messages(each, messages) for each in (self._prompt, self._whole))

    def _forget_pointer(self, stale: tuple[str, ...]) -> None:
        self._warn(*stale)
        task = self.task
        if stale and task.turn.conversation is Conversation.RESUME and not self.earlier.handed_over:
            with suppress(OSError, TrinityError):
                pointers.clear(task.cwd, lambda key: key == task.turn.instance)

    def _warn(self, *warnings: str) -> None:
        run = self.task.run
        self.task = self.task._replace(run=run._replace(warnings=tuple(dict.fromkeys(run.warnings + warnings))))

    def _last(self, journal: Journal, output: Output) -> Journal | None:
        """The journal to record, if the turn that has ended is the last. Otherwise prepare the next."""
        assert journal.ending
        steered = journal.ending.cause in _MAY_GO_ON and self._inbox.has_new()
        terms = self.task.terms
        if journal.ending.cause not in _MAY_GO_ON or not (steered or terms.on_quota or terms.budget):
            return journal
        result, counted = record.add_up(self._bus, self.task, journal, output)
        limited = result.failure is Failure.QUOTA and self.task.terms.on_quota
        capped = patiently(lambda: spending.used_up_share(self._bus, self.task, self.earlier.usage, result))
        if not (steered or limited or capped):
            return journal
        self._carry_on(journal, output, result, EarlierTurns(session_usage=counted), bool(limited or capped))
        if limited and self.task.terms.on_quota == quota.WAIT:
            return self._wait(journal, result)
        if limited and (obstacle := self._hand_over(result)):
            warning = f"It was not handed over to {self.task.terms.on_quota}. {obstacle}"
            return journal._replace(warnings=(*journal.warnings, warning))
        return None

    def _carry_on(self, journal: Journal, output: Output, result: RunResult, kept: EarlierTurns, limited: bool) -> None:
        """Count the turn among the earlier ones, and choose the session and the prompt of the next."""
        from trinity.runner import takeover

        task, session_id, acted = self.task, result.session_id, output.transcript.acted
        self._warn(*(each for each in result.warnings if each != ASKED))
        self.earlier = kept._replace(
            stdout_bytes=run_files.end_line(self._path),
            stderr_bytes=run_files.end_line(run_files.stderr_file(self._path)),
            clis=tuple(dict.fromkeys(filter(None, (*self.earlier.clis, journal.cli)))),
            refused=result.refused,
            usage=result.usage,
            session_id=session_id,
            handed_over=self.earlier.handed_over,
        )
        if usage := result.usage:
            patiently(lambda: self._bus.tasks.report_usage(task.id, usage))
        self._session_id, self._begun = journal.resumed, True
        if not sessions.is_resumable(self._provider, session_id, acted):
            return
        self._session_id, self._unproven = session_id, not acted and (self._unproven or not journal.resumed)
        if acted:  # until then a CLI may not have saved the prompt, so that is sent again
            self._prompt = takeover.GO_ON if limited else _STEERED
            with suppress(OSError, TrinityError):
                if not self.earlier.handed_over:
                    record.keep_pointer(task, result, acted)

    def _wait(self, journal: Journal, result: RunResult) -> Journal | None:
        """If the supervisor dies meanwhile, the journal gives the task the failure that it is waiting out."""
        bus, task, began = self._bus, self.task, time.time()
        until = quota.end_of_wait(result.resets_at, self._plan, self._waits)
        if until is None:
            why = (
                f"had waited {self._waits} times"
                if self._waits >= limits.QUOTA_WAITS
                else "would have to wait too long"
            )
            return journal._replace(warnings=(*journal.warnings, f"It gave up on the quota, as it {why}."))
        left, self._waits = self._deadline - time.monotonic(), self._waits + 1
        with checkpoints.paused(bus, task):
            patiently(lambda: bus.tasks.note_quota(task, result.resets_at))
            patiently(lambda: bus.tasks.begin_wait(task.id, until))
            cause = quota.wait(bus, task.id, until, self._lease, self._supervisor.slot)
        if cause is Cause.EXITED:
            warning = f"It was waiting until {local_time(until)} when its worker was stopped."
            return journal._replace(warnings=(*journal.warnings, warning))
        if cause:
            return journal._replace(ending=Ending(cause))
        self._deadline = time.monotonic() + left
        self._warn(f"{task.target_agent} ran out of quota, and went on after {duration(time.time() - began)}.")
        return None

    def _hand_over(self, result: RunResult) -> str | None:
        """Give the task to its successor, or say why not."""
        from trinity.runner import takeover

        bus, old, successor = self._bus, self.task, self._plan.successor
        if successor is None:
            return self._plan.obstacle
        agent, name = successor.provider.agent, successor.provider.name
        warning = f"{old.target_agent} ran out of quota, so {name} took the task over, in a new conversation."
        run = old.run._replace(session_id=None, warnings=(*old.run.warnings, warning))
        task = old._replace(target_agent=agent, run=run, terms=successor.terms)
        earlier = self.earlier._replace(session_id=None, session_usage=None, handed_over=True)

        def change_agent() -> str | None:
            with bus.transaction():  # two reviewers may run out at once
                if objection := quota.objection(bus, old, agent, successor.terms.model):
                    return objection
                bus.tasks.note_quota(old, result.resets_at)
                bus.tasks.hand_over(task)
                # From here on, whoever recovers the task must not give it the old agent's session.
                Journal(warnings=run.warnings, earlier=earlier).save(self._path)
            return None

        if objection := patiently(change_agent):
            return objection
        diff = checkpoints.diff_so_far(bus, old)
        self._whole = takeover.prompt(self._whole, takeover.how_it_ended(old._replace(run=result)), diff)
        self.task, self.earlier, self._provider = task, earlier, successor.provider
        self._session_id, self._begun, self._unproven = None, False, False
        return None
