# `make demo` and `make test` each do all their own set-up, on Debian 12 with the CUDA Toolkit.

# The PyTorch that the tests use: a version, or `newest`.
TORCH ?= 2.11.0
# To the makefiles that the tests run, TORCH is a folder, so this one must not reach them.
unexport TORCH
MAKEOVERRIDES :=
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 600
# The generated programs that `make fuzz` ports and runs.
SEEDS ?= 1001-6000

VENV := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/thc-migrate-dev/torch-$(TORCH)
export PATH := $(VENV)/bin:$(PATH):/usr/local/cuda/bin
# So that a second checkout shares the first one's objects.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1

TOOL := build/bin/thc-migrate

.PHONY: all demo wheel test lint fuzz configure-tests

all:
	scripts/install-packages.sh
	cmake --preset default
	cmake --build --preset default -j $(JOBS) --target thc-migrate

demo: all
	scripts/demo.sh $(TOOL) fixtures/demo build/demo

# With the preset's flags, in a folder beside build/, so that ccache has the objects.
wheel:
	scripts/install-packages.sh
	rm -rf dist build-wheel
	python3 -m venv build-wheel/env
	build-wheel/env/bin/pip wheel --quiet --wheel-dir dist . --config-settings build-dir=build-wheel \
	  --config-settings cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache \
	  --config-settings cmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON

configure-tests:
	scripts/install-packages.sh --tests
	scripts/install-python.sh "$(VENV)" $(TORCH)
	cmake --preset default -DTENSORITER_WITH_TORCH=ON "-DPython3_EXECUTABLE=$(VENV)/bin/python"

test: configure-tests
	cmake --build --preset default -j $(JOBS)
	ctest --preset default -j $(JOBS)
	$(MAKE) wheel
	scripts/test-wheel.sh dist/*.whl fixtures/rules/build_runtime/legacy

fuzz: configure-tests
	cmake --build --preset default -j $(JOBS) --target thc-migrate fuzz_cwrap fuzz_census
	python -B tests/generated/main.py --tool $(TOOL) --seeds $(SEEDS) --jobs $(JOBS)
	scripts/fuzz.sh cwrap $(FUZZ_SECONDS)
	scripts/fuzz.sh census $(FUZZ_SECONDS)

lint: configure-tests
	cmake --build --preset default --target thcm_resources
	python scripts/lint.py -j $(JOBS)
