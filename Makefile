# Each target sets up what it needs: Debian or Ubuntu packages, then .venv.

DEMO_PACKAGES := python3-venv bubblewrap octave libopenblas0-pthread \
	libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
TEST_PACKAGES := $(DEMO_PACKAGES) git chromium chromium-driver libreoffice-writer poppler-utils \
	lmodern texlive-latex-base texlive-latex-recommended texlive-fonts-recommended \
	texlive-lang-european

PYTHON ?= python3
DATA ?= ../shared/data/uspsDigits.mat
BIN := .venv/bin

.PHONY: demo test lint bench lock demo-packages test-packages

demo: demo-packages .venv/installed
	$(BIN)/grader demo demo

test: test-packages lint
	$(BIN)/pytest -n 2 -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	@# Radon's rank D begins at a complexity of 21. It lists them, but exits with 0.
	found=$$($(BIN)/radon cc --min D --show-complexity grader reference) && \
		{ test -z "$$found" || { echo "Complexity above 20:"; echo "$$found"; false; }; }

bench: test-packages .venv/installed-dev
	$(BIN)/python -m compileall -q grader reference
	$(BIN)/python -u -m tests.benchmarks $(DATA) $(AREAS)

lock: .venv/installed-dev
	$(BIN)/uv pip compile -q --no-header --no-annotate --universal --python-version 3.11 \
		--extra office --group dev pyproject.toml -o requirements-dev.txt

demo-packages:
	@.ci/install-packages $(DEMO_PACKAGES)

test-packages:
	@.ci/install-packages $(TEST_PACKAGES)

.venv/installed: pyproject.toml requirements-dev.txt | demo-packages
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c requirements-dev.txt -e '.[office]'
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@
