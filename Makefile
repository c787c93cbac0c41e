PYTHON ?= python3
BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

CHROMIUM := $(if $(shell command -v apt-get),chromium-headless-shell,chromium)
WEB := services/gateway/puzzlebus_gateway/web
UNCHECKED = $(addprefix $(WEB)/,$(shell cat tools/unchecked-scripts.txt))
SCRIPTS = $(filter-out $(UNCHECKED),$(shell find $(WEB) -name '*.js'))

# $(call need,PROGRAM,DEBIAN PACKAGES,HOMEBREW PACKAGE): install a program if it is missing.
need = @PATH="$$PATH:/usr/sbin" command -v $(1) >/dev/null \
	|| if command -v apt-get >/dev/null; \
	then $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(2); \
	elif command -v brew >/dev/null; then brew install $(3); \
	else echo "Please install $(1), then run make again." >&2; exit 1; fi

.PHONY: run test thorough quick lint bench chaos windows simulate tables probes catalogues models broker browser

run: .venv/installed broker
	$(BIN)/puzzlebus serve $(ARGS)

# Three workers fill two cores, for many tests wait. tests/conftest.py orders the files.
# Without bytecode, each of the hundreds of processes that tests start would compile the source.
test: .venv/dev-installed broker browser
	PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 \
		$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

thorough:
	PUZZLEBUS_THOROUGH=1 $(MAKE) test ARGS="--timeout 0 $(ARGS)"

quick: .venv/dev-installed
	$(BIN)/pytest --numprocesses 2 --ignore tests/system --ignore tests/browser -m "not slow" $(ARGS)

lint: .venv/dev-installed tools/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	tools/node_modules/.bin/biome lint --error-on-warnings $(SCRIPTS)
	@! grep -L '^// @ts-check' $(SCRIPTS) | sed 's|$$| must begin with // @ts-check|' | grep .
	tools/node_modules/.bin/tsc --allowJs --noEmit --strict --target es2023 --module es2022 $(SCRIPTS)
	tools/node_modules/.bin/eslint --config tools/old-tablets.config.mjs $(addprefix $(WEB)/,build organise show shared style.css)

# slidingpuzzle pins an old NumPy, and runs as well on ours.
bench: .venv/dev-installed broker
	$(BIN)/pip install -q --no-deps -c constraints.txt slidingpuzzle
	$(BIN)/python -m bench $(ARGS)

chaos: .venv/dev-installed broker
	$(BIN)/python -m tests.chaos 300 $(ARGS)

# It needs Debian and micromamba.
windows: .venv/installed
	$(call need,wine,wine wine64)
	$(call need,x86_64-w64-mingw32-gcc,gcc-mingw-w64-x86-64)
	tests/windows/under_wine.sh $(ARGS)

simulate: .venv/dev-installed
	PUZZLEBUS_THOROUGH=1 $(BIN)/pytest --numprocesses 2 --timeout 0 tests/runtime/test_protocol.py

# Builds the shipped pattern tables again, apart from them, and resumes if it is stopped.
tables: .venv/installed
	$(BIN)/python -m puzzlebus_cube.patterns.generator build/tables

# Fits the shipped probes again, from the snapshots in PUZZLEBUS_CORPUS.
probes: models
	$(BIN)/python -m puzzlebus_image.subject.fitting $(PUZZLEBUS_CORPUS)/pictures/snapshots \
		services/image/puzzlebus_image/subject/probes.npz

# Adds new texts to the translations, and cuts their fonts. ARGS may name a new language.
catalogues: .venv/dev-installed
	$(BIN)/python -m tools.catalogues $(ARGS)

models: .venv/installed
	$(BIN)/puzzlebus prepare image

broker:
	$(call need,nats-server,nats-server,nats-server)

browser:
	$(call need,$(or $(PUZZLEBUS_CHROMIUM),$(CHROMIUM)),$(CHROMIUM),--cask chromium)
	$(call need,$(or $(PUZZLEBUS_FIREFOX),firefox-esr),firefox-esr,--cask firefox@esr)

tools/node_modules: tools/package.json
	$(call need,npm,npm,node)
	cd tools && npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

# kociemba compiles at install.
$(BIN)/pip:
	$(call need,cc,build-essential,gcc)
	@$(PYTHON) -c 'import ensurepip, os, sysconfig as s; os.stat(s.get_path("include") + "/Python.h")' 2>/dev/null \
		|| { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq python3-venv python3-dev; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	@touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q --no-compile -c constraints.txt -e '.[dev]'
	@touch $@ .venv/installed
