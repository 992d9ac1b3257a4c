PYTHON ?= python3
SKILLS_DIR ?= ~/.claude/skills
VENV := .venv
PY := $(VENV)/bin/python

.PHONY: build install uninstall demo test test-slow test-packaging test-postgres test-toolchains test-real lint format docs bench chaos clean

build: $(VENV)/build.ok
	@$(PY) build/make_zipapp.py

install: build
	@$(PY) build/install.py install "$(SKILLS_DIR)"

uninstall:
	@$(PYTHON) build/install.py uninstall "$(SKILLS_DIR)"

demo: build
	@$(PY) dist/trinity.pyz demo

# Many tests wait on child processes, so more workers than cores still help. Without bytecode, each would compile
# every test on every run. ARGS=--zipapp starts no command as a fork, and ARGS=--basetemp=DIR keeps the tests' folders.
PYTEST := PYTHONDONTWRITEBYTECODE= $(PY) -m pytest -n 6 --dist worksteal --in-memory

test: build $(VENV)/test.ok
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: build $(VENV)/test.ok
	$(PYTEST) -m slow $(ARGS)

# Installs from the checkout, a wheel and a git URL, so it needs a package index.
test-packaging: build $(VENV)/test.ok
	$(PY) -m pytest tests/packaging $(ARGS)

# Starts throwaway PostgreSQL servers. The test hosts in network namespaces need Linux and root.
test-postgres: build $(VENV)/test.ok
	$(PY) -m pytest -n 3 tests/postgres $(ARGS)

# Real test runners and package managers, which it installs. Needs npm, micromamba and a package index.
test-toolchains: build $(VENV)/test.ok
	tests/toolchains/run $(PY) $(ARGS)

# Real agent CLIs against a scripted model. Needs Linux, and Node 22 or micromamba.
test-real: build $(VENV)/test.ok
	tests/real/run $(PY) $(ARGS)

lint: $(VENV)/lint.ok
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy --strict

format: $(VENV)/lint.ok
	$(PY) -m ruff check --fix-only --quiet .
	$(PY) -m ruff format --quiet .

# The generated references, which `make test` checks.
docs: build $(VENV)/test.ok
	PYTHONPATH=. $(PY) tests/mcp/test_mcp_docs.py
	UPDATE_DOCS=1 $(PY) -m pytest -q -k test_the_command_reference_is_current

bench: build
	@$(PY) tests/bench/run.py $(ARGS)

# The fault campaign, with each way of finding processes. Needs Linux. ARGS="--seed 7" gives another.
chaos: build
	$(PY) tests/chaos/run.py --processes proc --tasks 200 $(ARGS)
	$(PY) tests/chaos/run.py --processes ps --tasks 100 --seed 2 $(ARGS)
	$(PY) tests/chaos/merges.py --kills 60 --land-kills 8

clean:
	rm -rf dist $(VENV)

$(VENV)/venv.ok:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 9) or sys.exit("Trinity needs Python 3.9 or newer: make PYTHON=python3.12")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { echo "This Python cannot make a venv. Install python3-venv." >&2; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)
	@touch $@

$(VENV)/%.ok: build/requirements/%.txt build/requirements/bundle.txt $(VENV)/venv.ok
	$(PY) -m pip install --quiet --disable-pip-version-check -r $< -r build/requirements/bundle.txt
	@touch $@
