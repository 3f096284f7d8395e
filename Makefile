PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
SERVERS := $(CURDIR)/.tools/kubernetes

# After `make servers`, the tests also run against a real etcd and kube-apiserver.
ifneq ($(wildcard $(SERVERS)/bin/kube-apiserver),)
export KUBEBUILDER_ASSETS ?= $(SERVERS)/bin
endif

.PHONY: demo test lint servers

demo: $(VENV)/app
	$(BIN)/fleetmedic demo

# Many tests wait for a server or a screen, so it takes three workers to fill two cores.
test: $(VENV)/dev
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder --ignore=tests/fleet $(ARGS)

lint: $(VENV)/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

servers: $(SERVERS)/bin/kube-apiserver

$(SERVERS)/bin/kube-apiserver: | $(BIN)/pip
	.ci/conda-install $(SERVERS) $(BIN)/python kubernetes-server=1.34 kubernetes-client=1.34 etcd

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable '.[dev]'
	@touch $@ $(VENV)/app
