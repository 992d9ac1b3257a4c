"""One campaign: users work while faults strike, then the faults end and the remaining work is left to end."""

import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from chaos import faults, herd, waiting
from chaos.jobs import PATIENCE_SECONDS, Job, deck
from chaos.services import Services

RUNS_PER_LINE = 1000
RUNS_PER_STRIKE = 3
RUNS_PER_FULL_DISK = 60
RUNS_PER_DEATH_OF_ALL = 100
QUIET_SECONDS = 30
UNFINISHED = """
SELECT id, status FROM tasks WHERE status IN ('queued', 'running')
UNION ALL SELECT id, kind FROM flows WHERE finished_at IS NULL
"""


class Campaign:
    """Faults are paced by the agents' runs and not by the clock, so a slow machine gets as many as a fast one."""

    def __init__(self, world, options):
        """`options` are those of run.py."""
        self.world, self.options, self.seed, self.tasks = world, options, options.seed, options.tasks
        self.services, self._numbers, self._over = Services(world), itertools.count(), threading.Event()
        self._began = time.monotonic()

    def run(self):
        self.world.user.run("tasks")
        self.services.revive()
        with ThreadPoolExecutor(self.options.users + 3) as pool:
            users = [pool.submit(self._use) for _ in range(self.options.users)]
            others = [pool.submit(self._strike), pool.submit(self._starve), pool.submit(self._tell)]
            try:
                progress = _Progress(self.world.runs, PATIENCE_SECONDS)
                while not all(user.done() for user in users):
                    self.services.revive()
                    if progress.stalled() and not self._over.is_set():
                        self.world.hung.append("the campaign: no agent starts any more")
                        self._over.set()
                    time.sleep(0.2)
            finally:
                self._over.set()
            for each in (*users, *others):
                each.result()
        self._settle()

    def _use(self):
        while not self._over.is_set():
            number = next(self._numbers)
            is_late = time.monotonic() - self._began > 60 * self.options.minutes
            if number >= len(deck(self.options.plain)) and (self.world.runs() >= self.tasks or is_late):
                return
            Job(self.world, self.services, self.seed, number, self.options.plain).run()

    def _tell(self):
        for runs in itertools.takewhile(self._reached, itertools.count(RUNS_PER_LINE, RUNS_PER_LINE)):
            print(f"{runs} runs after {time.monotonic() - self._began:.0f} s", flush=True)

    def _reached(self, runs):
        while self.world.runs() < runs:
            if self._over.wait(0.05):
                return False
        return True

    def _strike(self):
        chance, timers = random.Random(f"{self.seed} strikes"), []
        for runs in itertools.count(RUNS_PER_STRIKE, RUNS_PER_STRIKE):
            if not self._reached(runs):
                break
            time.sleep(chance.uniform(0, 0.2))
            if not self.world.spared:
                timers.append(faults.strike(self.world, chance))
        for timer in filter(None, timers):
            timer.join()

    def _starve(self):
        chance = random.Random(f"{self.seed} storage")
        spells = [(faults.lock_database, self.options.lock_seconds)]
        spells += [(faults.kill_everything, 0)] * (1 + self.tasks // RUNS_PER_DEATH_OF_ALL)
        if self.options.unshared:
            spells += [(faults.fill_disk, chance.uniform(0.2, 2)) for _ in range(1 + self.tasks // RUNS_PER_FULL_DISK)]
        chance.shuffle(spells)
        for number, (fault, seconds) in enumerate(spells, 1):
            if self._reached(self.tasks * number // (len(spells) + 1)):
                while self.world.spared:
                    time.sleep(0.05)
                fault(self.world, seconds)

    def _settle(self):
        """Nothing is mended here. The workers drain the queue and read the bus, as they always do."""
        user = self.world.user
        progress = _Progress(lambda: user.sql(UNFINISHED), QUIET_SECONDS)
        while not progress.stalled() and progress.last:
            self.services.revive()
            time.sleep(0.2)
        if self.options.idle_seconds and not progress.last:
            self.services.revive()
            self.world.waiting = waiting.watch(self.world, next(self._numbers), self.options.idle_seconds)
        self.services.stop(QUIET_SECONDS)
        progress = _Progress(lambda: herd.members(self.world).keys(), QUIET_SECONDS)
        while not progress.stalled() and progress.last:
            time.sleep(0.1)


class _Progress:
    def __init__(self, look, seconds):
        self._look, self._seconds, self.last, self._since = look, seconds, None, time.monotonic()

    def stalled(self):
        if (found := self._look()) != self.last:
            self.last, self._since = found, time.monotonic()
        return time.monotonic() - self._since > self._seconds
