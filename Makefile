# TensorFlow can lag behind the newest Python, so prefer the one in .python-version.
PYTHON ?= $(firstword $(shell command -v python$$(cat .python-version)) python3)
BIN := .venv/bin
READY := .venv/.ready
SITE_READY := .venv/.site-ready
# LOCK= installs the newest versions instead of the tested ones.
LOCK ?= -c requirements-lock.txt
COURSE := $(BIN)/lenet-to-swin
SELECTION = $(NB) $(if $(SETTING),--setting $(SETTING))
OVERRIDES = $(foreach pair,$(PARAMS),-p '$(pair)')
PEER ?= .venv/peer/bin/python
BRANCH ?= main
# Each test process can take 4 GB. A notebook's cells must all go to one of them.
JOBS ?= 2
PYTEST = $(BIN)/python -m pytest -q -n $(JOBS) --dist loadfile
# The lessons alone, without any copies that lie beside them. nbval runs them in build/, because a
# lesson writes its files beside itself.
LESSONS = $(addprefix notebooks/,$(shell $(BIN)/python -c \
	'from utils import lessons; print(*(path.name for path in lessons.every()))'))
export URL BRANCH NAME

.PHONY: help lab update edit test run outputs record data cache lint bench site handouts address \
	slides assignments lesson progress test-template \
	test-cells test-released test-exports test-lock test-install test-colab test-browser

help: ## list these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-14s %s\n", $$1, $$2}' Makefile

$(READY): pyproject.toml requirements.txt requirements-dev.txt requirements-lock.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install $(LOCK) -r requirements-dev.txt -e .
	touch $@

$(SITE_READY): requirements-site.txt $(READY)
	$(BIN)/python -m pip install $(LOCK) -r $<
	touch $@

lab: $(READY) ## update your copies of the lessons in work/, and open them in JupyterLab
	$(COURSE) lab

update: $(READY) ## copy the lessons into work/, or merge the course's changes into them
	$(COURSE) update

progress: $(READY) ## check your answers in work/, and see what comes next
	$(COURSE) progress

edit: $(READY) ## for instructors: open the course's own notebooks/ in JupyterLab
	$(COURSE) lab --edit

test: $(READY) ## unit tests, then every notebook under nbval at smoke  [JOBS=2]
	$(PYTEST) tests
	rm -rf build/nbval && mkdir -p build/nbval && cp $(LESSONS) build/nbval
	COURSE_SETTING=smoke $(PYTEST) --nbval-lax --nbval-current-env build/nbval

run: $(READY) ## execute notebooks into build/  [NB=12] [SETTING=cpu] [PARAMS="epochs=3 views=2"]
	$(COURSE) run $(SELECTION) $(OVERRIDES)

outputs: $(READY) ## the same, then replace each notebook whose run succeeded  [NB=12] [SETTING=cpu]
	$(COURSE) outputs $(SELECTION) $(OVERRIDES)

record: $(READY) ## make a lesson's long runs, into data/recorded; it resumes  NB=08 [SEEDS=3]
	$(BIN)/python -m lenet_to_swin.record $(NB) $(if $(SEEDS),--seeds $(SEEDS))

data: $(READY) ## fetch the data sets and weights for offline use
	$(COURSE) data

cache: $(READY) ## show the cache's place and size  [CLEAR=1]
	$(COURSE) cache $(if $(filter 1,$(CLEAR)),--clear)

site: $(SITE_READY) ## a static, searchable site from the committed outputs, in build/site
	$(BIN)/sphinx-build -q -W --keep-going -c docs/site -d build/doctrees . build/site

slides: $(SITE_READY) ## a deck for each lesson, from the committed outputs, in build/slides
	$(BIN)/python -m lenet_to_swin.pages.slides

assignments: $(READY) ## the assignments without solutions or hidden tests, in build/assignments
	$(BIN)/python -m lenet_to_swin.assignments

lesson: $(READY) ## start a new lesson from the template  NAME=23_topic
	$(BIN)/python -m lenet_to_swin.new_lesson "$$NAME"

handouts: $(READY) ## the notebooks without solutions or outputs, in build/handouts
	$(BIN)/python -m lenet_to_swin.handouts

address: $(READY) ## write the install line and Colab badge into each notebook  URL=... [BRANCH=main]
	$(BIN)/python -m lenet_to_swin.address "$$URL" --branch "$$BRANCH"

lint: $(READY) ## ruff on all code, mypy on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/peer/bin/python: benchmarks/requirements-peer.txt | $(READY)
	$(PYTHON) -m venv --copies .venv/peer
	$@ -m pip install -r $< || (rm $@; false)

bench: $(READY) $(PEER) ## time the course's code beside fastai, timm and the usual recipes  [PARTS=timm] [LECTURE=1]
	$(BIN)/python -m benchmarks $(PEER) $(if $(LECTURE),--lecture) $(if $(PARTS),--parts $(PARTS))

test-cells: $(READY) ## stop and repeat every cell of every lesson, in a real kernel  [NB=12]
	$(BIN)/python -m pytest -q -n $(JOBS) tests/system/test_cell_order.py $(if $(NB),-k $(NB)_)

test-released: $(READY) ## run the notebooks of release 0.1.0 on today's utils (needs the git history)
	$(BIN)/python -m pytest -q -n $(JOBS) tests/system/test_released_notebooks.py

test-exports: $(READY) ## 0.1.0's export on today's code, and each backbone's on Colab's Keras (needs python3.13)
	$(BIN)/python -m pytest -q tests/system/test_exports.py

test-lock: $(READY) ## the locked versions can be installed on each Python and each system
	$(BIN)/python -m pytest -q tests/system/test_lock.py

test-install: $(READY) ## install the last commit elsewhere, and use it there  [FROM=wheel or git]
	$(BIN)/python -m pytest -q tests/system/test_install.py $(if $(FROM),-k $(FROM))

test-colab: $(READY) ## each notebook of the last commit alone, on Colab's versions (needs python3.13)
	$(BIN)/python -m pytest -v tests/system/test_colab.py

test-template: $(READY) ## in a copy of the last commit, a new lesson passes the tests as it is
	$(BIN)/python -m pytest -q tests/system/test_template.py

test-browser: site slides ## drive JupyterLab, the site and the slides in Chromium; screenshots go to build/screenshots
	$(BIN)/python -m pytest -q tests/system/test_browser.py tests/system/test_pages.py
