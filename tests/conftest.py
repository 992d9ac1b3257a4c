import os
import subprocess
import sys

import pytest
from hypothesis import settings

from support import ZIPAPP, User

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """Where the zipapp unpacks itself, once for all tests."""
    assert ZIPAPP.exists(), "run `make test`, which builds the zipapp first"
    folder = tmp_path_factory.mktemp("unpacked") / "app"
    subprocess.run([sys.executable, ZIPAPP, "--version"], env={"SHIV_ROOT": str(folder)}, check=True)
    return folder


@pytest.fixture
def user(tmp_path, unpacked, monkeypatch):
    """A new user. This process takes on their environment too, for tests that call the code directly."""
    user = User(tmp_path, unpacked)
    for name in [name for name in os.environ if not name.startswith("PYTEST")]:
        monkeypatch.delenv(name)
    for name, value in user.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(user.project)
    yield user
    user.clean_up()


@pytest.fixture(params=["proc", "ps"] if sys.platform == "linux" else ["ps"])
def any_system(request, user):
    """Runs a test with Linux's means of finding processes, and with those that macOS has."""
    user.env["TRINITY_PROCESSES"] = request.param
    return request.param
