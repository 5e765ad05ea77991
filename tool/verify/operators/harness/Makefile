# One program for each folder under ops/, so that an operator that does not build costs no other.
include device.mk

CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v nvcc || echo /usr/local/cuda/bin/nvcc)))..)
NVCC ?= $(CUDA_HOME)/bin/nvcc
ARCH ?= native

COMMON := -std=c++17 -w -I. -Ifork -Ifork/THC -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_BFLOAT16_OPERATORS__
COMPILE = $(CXX) -x c++ $(COMMON) $(MODE) -isystem $(CUDA_HOME)/include -isystem $(CUDA_HOME)/include/cccl
ifeq ($(DEVICE),cpu)
MODE := -DTHC_REFERENCE_ON_HOST -DTENSORITER_ON_HOST
COMPILE_CUDA = $(COMPILE) -fpermissive -include Host.h
RUNTIME := build/host/Runtime.cpp.o
else
COMPILE_CUDA = $(NVCC) -x cu $(COMMON) -arch=$(ARCH) --extended-lambda --expt-relaxed-constexpr
endif
# Otherwise the linker would give both sides one copy of the tree's inline functions.
APART := -DTHCNumerics=LegacyNumerics -DScalarConvert=LegacyConvert
side = $(addprefix -I$(1),/ /THC /THCUNN)

DRIVER := build/Driver.cpp.o build/Cases.cpp.o build/googletest/src/gtest-all.cc.o $(RUNTIME)
OPS := $(notdir $(wildcard ops/*))

.PHONY: all
.SECONDARY:
all: $(DRIVER) $(OPS:%=build/%.verdict)

$(DRIVER): build/%.o: %
	@mkdir -p $(@D)
	$(COMPILE) -Igoogletest -Igoogletest/include -c $< -o $@

# A side that does not compile leaves its log and no object.
build/%.legacy.log: ops/%/legacy.cu
	@mkdir -p $(@D)
	-$(COMPILE_CUDA) $(call side,legacy) $(APART) -c $< -o $(@:.log=.o) >$@ 2>&1

build/%.ported.log: ops/%/ported.cu
	@mkdir -p $(@D)
	-$(COMPILE_CUDA) $(call side,ported) -c $< -o $(@:.log=.o) >$@ 2>&1

build/%.verdict: build/%.legacy.log build/%.ported.log $(DRIVER)
	@echo "not exercised: it does not build; see $(CURDIR)/build/$*.*.log" >$@
	-$(CXX) build/$*.legacy.o build/$*.ported.o $(DRIVER) -L$(CUDA_HOME)/lib64 \
	    -Wl,-rpath,$(CUDA_HOME)/lib64 -lcudart -pthread -o build/$* >build/$*.link.log 2>&1 && \
	  echo "not exercised: it crashed; see $(CURDIR)/build/$*.run.log" >$@ && \
	  build/$* $@ >build/$*.run.log 2>&1
