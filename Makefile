# make run     build Tetris through every stage and play it
# make test    set up, then run the linters and the tests; COURSE_FILES=DIR adds the course's own files
# make bench   time the tools; see docs/performance.md
# make projects, project-05, tetris-gates, course COURSE=DIR: see docs/course.md

PYTHON ?= python3
VENV := .venv
BIN := $(abspath $(VENV))/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := $(VENV)/ready
DEV_READY := $(VENV)/dev-ready
PACKAGES := $(wildcard */n2t_*)
export COURSE_FILES

GAME := projects/09/Tetris
BUILD := build/Tetris
# Where there is no display, the game plays these keys and leaves a picture.
DEMO := --headless --keys enter,left,left,left,space,up,right,right,right,space,left,space,up,space,right,space \
	--cycles 12M --screenshot $(BUILD).png
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Windows_NT,$(OS))$(filter Darwin,$(shell uname -s))

.PHONY: setup run lint test bench clean
.DELETE_ON_ERROR:

setup: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	"$(BIN)/python" -m compileall -q $(PACKAGES)
	touch $@

$(DEV_READY): $(READY)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

$(BUILD).hack: $(wildcard $(GAME)/*.jack) $(READY)
	rm -rf $(BUILD)
	"$(BIN)/JackCompiler" $(GAME) -g -o $(BUILD)
	"$(BIN)/VMTranslator" $(BUILD) -O -g -o $(BUILD).asm
	"$(BIN)/Assembler" $(BUILD).asm -g

run: $(BUILD).hack
ifneq ($(HAS_DISPLAY),)
	"$(BIN)/CPUEmulator" $<
else
	"$(BIN)/CPUEmulator" $< $(DEMO)
	@echo "There is no display, so the game played itself for a moment: see $(BUILD).png"
endif

IN_PROJECTS = PATH="$(BIN):$$PATH" $(MAKE) -C projects PYTHON="$(BIN)/python"
.PHONY: projects tetris-gates course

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

test: lint
	"$(BIN)/pytest" --quiet --numprocesses auto

bench: $(READY)
	"$(BIN)/python" benchmarks/run.py $(ARGS)

clean:
	rm -rf build dist
