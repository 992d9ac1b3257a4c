import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from rig import CLIS, Rig


def pytest_configure():
    if "MODEL_URL" not in os.environ or "TRINITY_PYZ" not in os.environ:
        raise pytest.UsageError("These tests start real agent CLIs. Run them with `make test-real`.")


@pytest.fixture
def rig():
    # Not under TMPDIR, which codex's sandbox leaves writable.
    folder = Path(tempfile.mkdtemp(dir=os.environ["SCRATCH"]))
    with ExitStack() as cleanup:
        yield Rig(folder, cleanup)


@pytest.fixture(params=CLIS)
def cli(request):
    return request.param
