# make run     build Tetris through every stage and play it
# make test    set up, then run the linters and the tests; COURSE_FILES=DIR adds the course's own files
# make bench   time the tools; see docs/performance.md
# make projects, project-05, tetris-gates, course COURSE=DIR: see docs/course.md

PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
VENV := .venv
BIN := $(abspath $(VENV))/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := $(VENV)/ready
DEV_READY := $(VENV)/dev-ready
PACKAGES := $(wildcard */n2t_*)
export COURSE_FILES

# pwd spells a Windows drive without the colon that would split PATH.
IN_PROJECTS = PATH="$$(cd "$(BIN)" && pwd):$$PATH" $(MAKE) --no-print-directory -C projects PYTHON=python
# Where there is no display, the game plays these keys and leaves a picture.
DEMO := --headless --cycles 12M --screenshot ../build/Tetris.png \
	--keys enter,left,left,left,space,up,right,right,right,space,left,space,up,space,right,space
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Windows_NT,$(OS))$(filter Darwin,$(shell uname -s))

.PHONY: setup run projects tetris-gates course lint test pytest bench clean
.DELETE_ON_ERROR:

setup: $(READY)

# An environment that was begun with too old a Python would keep it.
$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed, as in: make PYTHON=python3.15")'
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	"$(BIN)/python" -m compileall -q $(PACKAGES)
	touch $@

$(DEV_READY): $(READY)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

run: $(READY)
ifneq ($(HAS_DISPLAY),)
	+$(IN_PROJECTS) tetris
else
	+$(IN_PROJECTS) tetris ARGS="$(DEMO)"
	@echo "There is no display, so the game played itself for a moment: see build/Tetris.png"
endif

projects: $(READY)
	+$(IN_PROJECTS) all

project-%: $(READY)
	+$(IN_PROJECTS) $*

tetris-gates: $(READY)
	+$(IN_PROJECTS) $@

course: $(READY)
	+$(IN_PROJECTS) $@ COURSE="$(if $(filter /% ~%,$(firstword $(COURSE))),,$(if $(COURSE),$(CURDIR)/))$(COURSE)"

lint: $(DEV_READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

test: lint pytest

# With worksteal a worker takes neighbouring tests, which share their fixtures.
pytest: $(DEV_READY)
	"$(BIN)/pytest" --quiet --numprocesses auto --dist worksteal

bench: $(READY)
	"$(BIN)/python" benchmarks/run.py $(ARGS)

clean:
	rm -rf build dist
