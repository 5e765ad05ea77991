# Ports, builds and runs the programs that rows_writer wrote into $(ROWS). docs/tables.md has the uses.
#
#   $(ROWS)/SUITE/ported.txt      what the port prints, on the trials that the oracle accepted
#   $(ROWS)/SUITE/reference.txt   the same for the reference THC, which is the oracle on a GPU
#   record                        runs the real oracles again, into recorded/
HERE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
ROWS ?= build/tests/rows/programs
TOOL ?= build/bin/thc-migrate
TORCH ?= $(shell python3 -c 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])')
TORCH := $(TORCH)
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v nvcc || echo /usr/local/cuda/bin/nvcc)))..)
ARCH ?= $(if $(shell nvidia-smi -L 2>/dev/null),native,sm_90)
CCACHE := $(shell command -v ccache)
REFERENCE := $(HERE)/../../tool/verify/reference
TRIALS := 128
GPU_TRIALS := 64

# These depend on the suite, which is the stem of a pattern rule.
year = $(lastword $(subst -, ,$*))
gpu = $(findstring gpu,$*)
COMMON = -w -I$(HERE)/driver -DROWS_YEAR=$(year) $(if $(gpu),-DROWS_CUDA)
CUDA := -isystem $(CUDA_HOME)/include -isystem $(CUDA_HOME)/include/cccl
CUDART := -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcudart
GXX = $(CCACHE) g++ -c $< -o $@ $(COMMON)
NVCC = $(CCACHE) $(CUDA_HOME)/bin/nvcc -c $< -o $@ $(COMMON) -arch=$(ARCH) --expt-relaxed-constexpr
ATEN = -std=c++20 -DROWS_CHAR=int8_t -isystem $(TORCH)/include -I$(HERE)/../../tool/bundled -I$(ROWS)/$*/ported $(CUDA) \
  -DC10_CUDA_NO_CMAKE_CONFIGURE_FILE -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__
THC = -std=c++17 $(foreach flavour,torch7 common,$(addprefix -I$(REFERENCE)/$(flavour)/include,/ /TH /THC)) \
  -I$(REFERENCE) -I$(REFERENCE)/torch7/src $(CUDA) -DTH_INDEX_BASE=0 -D__CUDA_NO_HALF_OPERATORS__ $(if $(gpu),,-DTHC_REFERENCE_ON_HOST)
CALLS = -I$(ROWS)/$*/legacy $(if $(gpu),'-DROWS_LEGACY_PRELUDE="Earlier.h"')

DRIVER := $(wildcard $(HERE)/driver/*.h)
REFERENCE_SOURCES := $(notdir $(wildcard $(REFERENCE)/torch7/src/*.c*))
REFERENCE_FILES := $(shell find $(REFERENCE) -type f)
in = $(addprefix $(ROWS)/%/,$1)
units = $(patsubst $(ROWS)/$*/cases_%,$(ROWS)/$*/$1_%.o,$(wildcard $(ROWS)/$*/cases_*))

.SECONDARY:
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: record gpu-test

# The driver.
$(call in,Main.o): $(HERE)/driver/Main.cpp $(DRIVER) ; $(GXX) -std=c++17 -O1
$(call in,Draw.o): $(HERE)/driver/Draw.cpp $(DRIVER) ; $(GXX) -std=c++17 -O1

# The port. Status 1 would mean that it left something to do by hand.
$(call in,port.log): $(TOOL) $$(shell find $(ROWS)/$$*/legacy -type f)
	rm -rf $(@D)/ported && cp -r $(@D)/legacy $(@D)/ported
	$(TOOL) apply $(@D)/ported --era $(year) --modernize -DROWS_CHAR=int8_t -DTH_REFERENCE_CHAR=int8_t \
	  > $@.new 2>&1 || { grep -A1 -e ': manual' -e error: $@.new; false; }
	mv $@.new $@
$(call in,Aten.o): $(HERE)/driver/Aten.cpp $(DRIVER) ; $(GXX) $(ATEN)
$(call in,ported_calls.cpp.o): $(call in,cases_calls.cpp port.log) $(DRIVER) ; $(GXX) $(ATEN)
$(call in,ported_kernels.cu.o): $(call in,cases_kernels.cu port.log) $(DRIVER) ; $(NVCC) $(ATEN)
$(call in,run-ported): $(call in,Main.o Draw.o Aten.o) $$(call units,ported)
	g++ $^ -o $@ -L$(TORCH)/lib -Wl,-rpath,$(TORCH)/lib,--allow-shlib-undefined -ltorch_cpu -lc10 \
	  $(if $(gpu),-Xlinker --no-as-needed -ltorch_cuda -lc10_cuda $(CUDART) -lcublas -lcusparse)

# The reference THC.
define reference_object
$(call in,$1.o): $(REFERENCE)/torch7/src/$1 $(REFERENCE_FILES)
	$$(if $$(and $$(gpu),$(filter %.cu,$1)),$$(NVCC),$(CCACHE) g++ -x c++ -c $$< -o $$@ -w) $$(THC)
endef
$(foreach source,$(REFERENCE_SOURCES),$(eval $(call reference_object,$(source))))
$(call in,Runtime.o): $(REFERENCE)/../harness/host/Runtime.cpp ; $(GXX) $(CUDA)
$(call in,Th.o): $(HERE)/driver/Th.cpp $(DRIVER) $(REFERENCE_FILES) ; $(GXX) $(THC)
# PyTorch built TH with indices from 0, and until 0.4.0 did not tell its extensions.
$(call in,reference_calls.cpp.o): $(call in,cases_calls.cpp legacy/calls.cpp) $(DRIVER) $(REFERENCE_FILES)
	$(GXX) $(THC) $(CALLS) -UTH_INDEX_BASE
$(call in,reference_kernels.cu.o): $(call in,cases_kernels.cu legacy/kernels.cu) $(DRIVER) $(REFERENCE_FILES)
	$(NVCC) $(THC) $(CALLS) -UTH_INDEX_BASE
$(call in,run-reference): $(call in,Main.o Draw.o Th.o $(REFERENCE_SOURCES:=.o)) $$(call units,reference) \
  $$(if $$(gpu),,$(ROWS)/$$*/Runtime.o)
	g++ $^ -o $@ $(if $(gpu),$(CUDART))

# The runs.
oracle = $(if $(filter gpu-2017,$*),$(ROWS)/gpu-2017/reference.txt,$(HERE)/recorded/$(year).txt)
$(ROWS)/gpu-2017/reference.txt: $(ROWS)/gpu-2017/run-reference ; $< $(GPU_TRIALS) > $@
$(call in,reference.txt): $(call in,run-reference) $$(oracle) ; $^ > $@
$(call in,ported.txt): $(call in,run-ported) $$(oracle) ; $^ > $@ 2> $@.log

# For a machine with a GPU and no Clang: it needs only $(TOOL) and the programs.
$(ROWS)/rows_tests: $(HERE)/Runs.cpp
	g++ -std=c++20 $< -o $@ '-DTHCM_SOURCE_DIR="$(abspath $(HERE)/../..)"' '-DTHCM_PROGRAM="$(abspath $(TOOL))"' \
	  '-DTHCM_ROWS="$(abspath $(ROWS))"' -lgtest_main -lgtest -pthread
gpu-test: $(ROWS)/rows_tests $(ROWS)/gpu-2017/ported.txt $(ROWS)/gpu-2018/ported.txt
	$< --gtest_filter='Gpu*'

# The real oracles. TH_2016 and TH_2017 are folders that Torch7's TH was installed into, and TH_2018
# is the `torch/lib` of PyTorch 1.0.1.
th = $(or $(TH_$*),$(error give TH_$*))
is_pytorch = $(filter 2018,$*)
ORACLE = -std=c++17 $(if $(is_pytorch),-D_GLIBCXX_USE_CXX11_ABI=0 -DROWS_CHAR=int8_t) -I$(th)/include -I$(th)/include/TH
$(call in,oracle_calls.o): $(call in,cases_calls.cpp legacy/calls.cpp) $(DRIVER) ; $(GXX) $(ORACLE) $(CALLS)
$(foreach unit,Main Draw Th,$(eval $(call in,oracle_$(unit).o): $(HERE)/driver/$(unit).cpp $(DRIVER) ; $$(GXX) $$(ORACLE)))
$(call in,run-oracle): $(call in,oracle_calls.o oracle_Main.o oracle_Draw.o oracle_Th.o)
	g++ $^ -o $@ -L$(th) -L$(th)/lib -Wl,-rpath,$(th):$(th)/lib,--allow-shlib-undefined \
	  $(if $(is_pytorch),-lcaffe2 -lc10,-lTH)
record-%: $(call in,run-oracle)
	OMP_NUM_THREADS=1 $< $(TRIALS) > $(ROWS)/$*/oracle.txt 2> /dev/null
	cp $(ROWS)/$*/oracle.txt $(HERE)/recorded/$*.txt
record: record-2016 record-2017 record-2018
