import gc
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

import forks
from support import ROOT, ZIPAPP, User

MEMORY = "/dev/shm"
ZIPAPP_SUITES = ("chaos", "packaging", "postgres", "real")

# Hypothesis would parse every loaded module for constants to try. That takes seconds in each worker, and makes the
# examples depend on which tests ran before.
providers.is_local_module_file = lambda _: False
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--zipapp", action="store_true", help="run every test as if it had the `zipapp` marker")
    parser.addoption("--in-memory", action="store_true", help=f"keep the tests' folders in {MEMORY}, if it has room")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """A run makes about 100,000 files, and a disk takes many seconds just to remove them."""
    if config.getoption("--in-memory") and not config.option.basetemp and os.access(MEMORY, os.W_OK):
        memory = os.statvfs(MEMORY)
        if not memory.f_flag & os.ST_NOEXEC and memory.f_bavail * memory.f_frsize > 8 * 1024**3:
            config.option.basetemp = folder = tempfile.mkdtemp(prefix="trinity-tests-", dir=MEMORY)
            config.add_cleanup(partial(shutil.rmtree, folder, ignore_errors=True))


def pytest_collection_finish():
    gc.freeze()  # what is loaded by now stays, and each full garbage collection would walk all of it
    tempfile.gettempdir()  # which is remembered, and must not be the folder of one test's user


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """Where the zipapp unpacks itself, once for all tests."""
    assert ZIPAPP.exists(), "run `make test`, which builds the zipapp first"
    folder = tmp_path_factory.mktemp("unpacked") / "app"
    subprocess.run([sys.executable, ZIPAPP, "--version"], env={"SHIV_ROOT": str(folder)}, check=True)
    return folder


@pytest.fixture(scope="session")
def fork_server(unpacked):
    (packages,) = unpacked.glob("*/site-packages")
    with forks.server(packages) as address:
        yield address


def needs_zipapp(request):
    """Whether the process itself matters to a test."""
    asked = request.config.getoption("--zipapp") or request.node.get_closest_marker("zipapp")
    folder = request.path.relative_to(ROOT / "tests").parts[0]
    return asked or "any_system" in request.fixturenames or folder in ZIPAPP_SUITES


@pytest.fixture
def user(request, tmp_path, unpacked, monkeypatch):
    """A new user. This process takes on their environment too, for tests that call the code directly."""
    user = User(tmp_path, unpacked, None if needs_zipapp(request) else request.getfixturevalue("fork_server"))
    if user.forks:
        monkeypatch.setattr("trinity.runner.detach.subprocess", forks.subprocess_with(partial(forks.Fork, user.forks)))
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
