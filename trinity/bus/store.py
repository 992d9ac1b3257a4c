"""Opening a bus, which is a SQLite file or a PostgreSQL database, and reaching its tables."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import cached_property

from trinity.bus.database import Database, retrying
from trinity.bus.flows import Flows
from trinity.bus.leases import SLACK_SECONDS, Leases, Tails
from trinity.bus.machine import Machine
from trinity.bus.messages import Messages
from trinity.bus.notices import Notices
from trinity.bus.schema import migrate
from trinity.bus.sqlite import SQLite
from trinity.bus.tasks import Tasks
from trinity.config import paths
from trinity.hints import TYPE_CHECKING, TypeVar
from trinity.model import Flow, Task

if TYPE_CHECKING:
    from trinity.bus.address import Address
    from trinity.bus.attention import Attention
    from trinity.bus.history import History
    from trinity.bus.instances import Instances
    from trinity.bus.queue import Queue

T = TypeVar("T")


class Bus:
    """One connection, for one thread."""

    def __init__(self, named: str) -> None:
        self.shared = paths.is_url(named)
        self.machine = machine = Machine()
        self.libraries: tuple[str, ...] = ()  # folders that a helper process needs in order to open it
        self.patience = 0.0  # seconds for which `retrying` waits out an outage
        self._address: Address | None = None
        database: Database
        if self.shared:  # a file needs none of these modules, which are slow to load
            from trinity.bus.address import parse
            from trinity.bus.shared_machine import SharedMachine

            self._address = parse(named)
            self.machine = machine = SharedMachine()
            self.patience = machine.lease_seconds + SLACK_SECONDS
            from trinity.bus import connection, postgres

            database = postgres.Postgres(self._address, self.patience)
            self.libraries = connection.libraries()
        else:
            seed = os.path.join(paths.state_dir(), "trinity_lite.db") if named == paths.own_database() else None
            database = SQLite(named, seed)
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        self._db = database
        self.location = database.location  # without the password
        self.opener = self._address.url if self._address else named  # has the password, so it travels only by pipe
        self.transaction = database.transaction
        self.now = database.now
        self.version = database.version
        self.pause = database.pause
        self.close = database.close
        self.damage = database.damage
        self.messages = Messages(database)
        self.tasks = Tasks(database, machine, self.messages)
        self.flows = Flows(database, machine)
        self.leases = Leases(database, machine)
        self.notices = Notices(database, machine)
        self.tails = Tails(database)

    # `tasks` and `status` use none of these tables, and start 3% quicker without them.
    @cached_property
    def attention(self) -> Attention:
        from trinity.bus.attention import Attention

        return Attention(self._db, self.machine)

    @cached_property
    def history(self) -> History:
        from trinity.bus.history import History

        return History(self._db, self.machine)

    @cached_property
    def instances(self) -> Instances:
        from trinity.bus.instances import Instances

        return Instances(self._db, self.machine)

    @cached_property
    def queue(self) -> Queue:
        from trinity.bus.queue import Queue

        return Queue(self._db, self.machine)

    def owns(self, row: Task | Flow) -> bool:
        """Whether its paths, locks and processes are this machine's."""
        return row.machine == self.machine.id

    def retrying(self, action: Callable[[], T]) -> T:
        """Do what is safe to repeat, even if the server restarts meanwhile."""
        return retrying(action, self.patience)

    @property
    def for_agents(self) -> str:
        """The bus that agents dispatch to. They get no password, so if this one needs it they use the local file."""
        return paths.own_database() if self.opener != self.location else self.location

    def without_password(self, environment: Mapping[str, str]) -> dict[str, str]:
        # The user's usual bus may be a shared one, even when this one is not.
        usually_shared = any(paths.is_url(environment.get(name, "")) for name in paths.DATABASE_VARIABLES)
        withheld = paths.PASSWORD_VARIABLES if usually_shared else paths.DATABASE_VARIABLES
        return {
            name: value
            for name, value in environment.items()
            if name not in withheld and not (self._address and self._address.gives_password(name, value))
        }
