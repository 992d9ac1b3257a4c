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
def rig(request):
    # Not under TMPDIR, which codex's sandbox leaves writable.
    folder = Path(tempfile.mkdtemp(dir=os.environ["SCRATCH"]))
    with ExitStack() as cleanup:
        rig = Rig(folder, cleanup)
        if hasattr(request.node, "callspec") and request.node.callspec.params.get("cli") == "opencode2":
            rig.use_opencode2()
        yield rig


@pytest.fixture(params=CLIS)
def cli(request):
    return request.param
