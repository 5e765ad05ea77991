# `make demo` and `make test` each do all their own set-up, on Debian 12 with the CUDA Toolkit.

# The PyTorch that the tests use: a version, or `newest`.
TORCH ?= 2.11.0
JOBS ?= $(shell nproc)

VENV := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/thc-migrate-dev/torch-$(TORCH)
export PATH := $(VENV)/bin:$(PATH):/usr/local/cuda/bin
# So that a second checkout shares the first one's objects.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1

TOOL := build/bin/thc-migrate

.PHONY: all demo test lint configure-tests

all:
	scripts/install-packages.sh
	cmake --preset default
	cmake --build --preset default -j $(JOBS) --target thc-migrate

demo: all
	scripts/demo.sh $(TOOL) fixtures/demo build/demo

configure-tests:
	scripts/install-packages.sh --tests
	scripts/install-python.sh "$(VENV)" $(TORCH)
	cmake --preset default -DTENSORITER_WITH_TORCH=ON "-DPython3_EXECUTABLE=$(VENV)/bin/python"

test: configure-tests
	cmake --build --preset default -j $(JOBS)
	ctest --preset default -j $(JOBS)

lint: configure-tests
	cmake --build --preset default --target thcm_resources
	python scripts/lint.py -j $(JOBS)
