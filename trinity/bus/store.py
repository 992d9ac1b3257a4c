"""An open bus."""

from __future__ import annotations

import os

from trinity import paths
from trinity.bus.database import Database
from trinity.bus.flows import Flows
from trinity.bus.history import History
from trinity.bus.instances import Instances
from trinity.bus.messages import Messages
from trinity.bus.queue import Queue
from trinity.bus.schema import migrate
from trinity.bus.sqlite import SQLite
from trinity.bus.tasks import Tasks


class Bus:
    """One connection, for one thread."""

    def __init__(self, location: str) -> None:
        folder = paths.state_dir()
        seed = os.path.join(folder, "trinity_lite.db") if location == os.path.join(folder, "bus.db") else None
        database: Database = SQLite(location, seed)
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        self.location = location
        self.transaction = database.transaction
        self.close = database.close
        self.damage = database.damage
        self.messages = Messages(database)
        self.tasks = Tasks(database, self.messages)
        self.flows = Flows(database)
        self.history = History(database)
        self.queue = Queue(database)
        self.instances = Instances(database)
