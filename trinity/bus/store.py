"""An open bus."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.bus.instances import Instances
from trinity.bus.schema import migrate
from trinity.bus.sqlite import SQLite
from trinity.bus.tasks import Tasks


class Bus:
    """One connection, for one thread."""

    def __init__(self, location: str) -> None:
        database: Database = SQLite(location)
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        self.location = location
        self.transaction = database.transaction
        self.close = database.close
        self.tasks = Tasks(database)
        self.instances = Instances(database)
