# Every target sets up .venv from uv.lock; only Python 3.14+ and make are needed.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Left to itself, uv would replace a .venv that is newer than .python-version.
SYNC := $(BIN)/uv sync --quiet --frozen --inexact --python $(BIN)/python
# Whole modules, in their order: a notebook's cells share a kernel, and tests a fixture.
# Each core has a worker, so OpenBLAS's own threads would only spin.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 \
	--dist loadscope --no-loadscope-reorder
LAB_SETTINGS := .venv/etc/jupyter/labconfig/default_setting_overrides.json

# uv compiles no bytecode, so with this set every process would compile its imports.
unexport PYTHONDONTWRITEBYTECODE

# The site goes to $(BOOK_OUT)/_build/html.
export BOOK_OUT ?= .

# make takes any NAME=value in silence, and a misspelt one could publish the solutions.
SETTINGS := SOLUTIONS OFFLINE BOOK_OUT REPOSITORY_URL REPOSITORY_BRANCH \
	SEED VARIANTS VERSIONS QUESTIONS CHAPTERS DIRECTORY OUTPUT_DIRECTORY \
	CHAPTER PORT PYTHON COMPANION_DATA COMPANION_PYODIDE CI EXHAUSTIVE PYTEST_ADDOPTS
GIVEN := $(foreach name,$(.VARIABLES),$(if $(findstring command line,$(origin $(name))),$(name)))
UNKNOWN := $(filter-out $(SETTINGS),$(GIVEN))
$(if $(UNKNOWN),$(error $(UNKNOWN) is not a setting. The settings are $(SETTINGS)))

.PHONY: book serve test test-site record lab lab-sources lint lint-js bench bench-page pdf \
	grade questions exam

book: $(BIN)/uv
	$(SYNC)
	$(BIN)/booktools build

serve: book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory "$(BOOK_OUT)/_build/html"

test: $(BIN)/uv
	$(SYNC)
	$(PYTEST)

test-site: book
	$(SYNC) --group site --group lint --group lab
	$(PYTEST) tests/site

record: $(BIN)/uv
	$(SYNC)
	$(BIN)/booktools record $(CHAPTER)

lab: $(BIN)/uv
	$(SYNC) --group lab
	$(BIN)/booktools copy-notebooks
	$(BIN)/jupyter lab my-notebooks

lab-sources: $(BIN)/uv
	$(SYNC) --group lab
	$(BIN)/jupytext-config --settings-file $(LAB_SETTINGS) set-default-viewer markdown myst
	$(BIN)/jupyter lab book

lint: $(BIN)/uv
	$(SYNC) --group lint --group site
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Apart from lint, since it needs Node.
lint-js:
	npm ci --silent
	npm run --silent lint

# nutpie has no build for Python 3.15, so the benchmark has an environment of its own.
bench: $(BIN)/uv
	UV_PROJECT_ENVIRONMENT=.venv-bench $(BIN)/uv run --quiet --frozen --python 3.14 \
		--group bench python -m tests.benchmarks.run

bench-page: book
	$(SYNC) --group site
	$(BIN)/python -m tests.site.bench_paint
	$(BIN)/python -m tests.site.bench_live
	$(BIN)/python -m tests.site.bench_memory

pdf: book
	$(SYNC) --group site
	$(BIN)/booktools export-pdf

# $(call option,NAME,flag) is --flag="$NAME" if NAME is set. The shell does the quoting.
option = $(if $(value $(1)),--$(2)="$$$(1)")
INSTRUCTOR_OPTIONS = $(call option,CHAPTERS,chapters) $(call option,OUTPUT_DIRECTORY,output-directory)

grade: $(BIN)/uv
	$(SYNC)
	$(BIN)/booktools grade $(if $(DIRECTORY),"$$DIRECTORY") $(INSTRUCTOR_OPTIONS)

questions: $(BIN)/uv
	$(SYNC)
	$(BIN)/booktools export-questions $(INSTRUCTOR_OPTIONS) $(call option,SEED,seed) \
		$(call option,VARIANTS,variants)

# Either edition has the formula sheet, so a site that is already built is kept.
exam: $(if $(wildcard $(BOOK_OUT)/_build/html/book/reference/formulas.html),$(BIN)/uv,book)
	$(SYNC) --group site
	$(BIN)/booktools make-exam $(INSTRUCTOR_OPTIONS) $(call option,SEED,seed) \
		$(call option,VERSIONS,versions) $(call option,QUESTIONS,questions)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("Python 3.14 or newer is needed: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
