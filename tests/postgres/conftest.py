from contextlib import ExitStack, closing

import pytest

from server import Member, Server


@pytest.fixture(scope="session")
def server():
    with closing(Server(tls=True)) as server:
        yield server


@pytest.fixture
def database(server):
    return server.new_database()


@pytest.fixture
def machine(tmp_path, unpacked, server, database):
    """Makes a machine on this test's bus."""
    with ExitStack() as stack:

        def make(name, **env):
            member = Member(tmp_path / name, unpacked, server, database)
            member.env.update(env)
            stack.callback(member.clean_up)
            return member

        yield make


@pytest.fixture
def laptop(machine):
    return machine("laptop")


@pytest.fixture
def builder(machine):
    return machine("builder")
