# Builds the two sides as shared libraries, and the driver that loads them. ./run.sh calls this.
# units.mk names the tree's files only through links with plain names, so none reaches a shell.
include units.mk

CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v nvcc || echo /usr/local/cuda/bin/nvcc)))..)
NVCC ?= $(CUDA_HOME)/bin/nvcc
ARCH ?= native

THC := $(foreach flavour,torch7 common,$(addprefix -Ireference/$(flavour)/include,/ /TH /THC))
# A port on at::Tensor gets PyTorch's headers in the place of THC's, and cpp_extension's macros.
TORCH ?= $(shell python3 -c 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])')
ATEN = -std=c++20 -I. -isystem "$(TORCH)/include" -DC10_CUDA_NO_CMAKE_CONFIGURE_FILE \
  -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_HALF2_OPERATORS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__
# An operator's two sides get a small ATen and THC of the years in which a tree held both.
FORK := -std=c++17 -I. $(addprefix -Ireference/fork/include,/ /THC) -D__CUDA_NO_BFLOAT16_OPERATORS__
LIBRARY = -std=c++17 $(THC)
COMMON = $(LIBRARY) -D__CUDA_NO_HALF_OPERATORS__ -w
HOST := -isystem $(CUDA_HOME)/include -isystem $(CUDA_HOME)/include/cccl -fPIC
# Without -fno-gnu-unique the two sides would share the static variables of their inline functions.
COMPILE_c = $(CC) -x c -fexceptions $(HOST) $(COMMON) $(MODE)
COMPILE_cxx = $(CXX) -x c++ -fpermissive -fno-gnu-unique $(HOST) $(COMMON) $(MODE)

ifeq ($(DEVICE),cpu)
MODE := -DTHC_REFERENCE_ON_HOST -DTENSORITER_ON_HOST -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP
COMPILE_cuda = $(COMPILE_cxx) -include host/Intrinsics.h
RUNTIME_SOURCES := host/Runtime.cpp
ATEN_LIBRARIES := c10 torch_cpu
else
MODE := -O1
ATEN_LIBRARIES := c10 torch_cpu c10_cuda torch_cuda
COMPILE_cuda = $(NVCC) -x cu -arch=$(ARCH) --extended-lambda --expt-relaxed-constexpr \
  -Xcompiler -fPIC,-fpermissive,-fno-gnu-unique $(COMMON) $(MODE)
TO_HOST_cuda := -Xcompiler=
RUNTIME_LIBRARY := -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcudart
endif

# support/ holds what does not depend on the tree; thc-migrate links it to its cache.
SUPPORT := $(patsubst %,support/%.o,googletest/src/gtest-all.cc $(RUNTIME_SOURCES) \
  $(wildcard driver/*.cpp reference/torch7/src/*.c*))
SUPPORT_FLAGS := -Igoogletest -Igoogletest/include -Ireference/torch7/src
WRAPPED := cudaMemcpyAsync cudaMemsetAsync cudaLaunchKernel cudaLaunchKernelExC __cudaLaunchKernel

.PHONY: all
.DELETE_ON_ERROR:
.SECONDEXPANSION:
all: build/driver build/legacy.log build/ported.log

support/%.o: | %
	@mkdir -p $(@D)
	$(if $(filter %.cu,$*),$(COMPILE_cuda),$(COMPILE_cxx)) $(SUPPORT_FLAGS) -c $* -o $@.$$$$ && mv $@.$$$$ $@

build/table.o: table.cpp
	@mkdir -p $(@D)
	$(COMPILE_cxx) -O0 -c $< -o $@

build/driver: build/table.o $(SUPPORT)
	$(CXX) -rdynamic $^ $(RUNTIME_LIBRARY) -pthread -ldl -o $@

# A unit that does not compile leaves its log and no object, and the driver reports that.
$(legacy_UNITS) $(ported_UNITS):
	@mkdir -p $(@D)
	-$(COMPILE_$(UNIT_LANGUAGE)) -include Probe.h $(UNIT_FLAGS) \
	  $(addprefix $(TO_HOST_$(UNIT_LANGUAGE)),$(UNIT_SEARCH)) -c $(UNIT_SOURCE) -o $(@:.log=.o) >$@ 2>&1

build/ported/bridge.o: LIBRARY = $(ATEN)
build/ported/bridge.o: bridge/Tensors.cpp
	@mkdir -p $(@D)
	$(COMPILE_cxx) -c $< -o $@

ifdef BRIDGE
build/ported.log: $(BRIDGE)
build/ported.log: SHARED = $(ATEN_LIBRARIES:%="$(TORCH)/lib/lib%.so")
build/ported.log: LINK_SHARED = -Wl,--no-as-needed,-rpath,"$(TORCH)/lib" $(SHARED) $(if $(RUNTIME_LIBRARY),-lcublas)
endif

# The second link gives the side a stub for each function that nothing defines.
LINK_SIDE = $(CXX) -shared -Wl,-Bsymbolic,--allow-multiple-definition $(WRAPPED:%=-Wl,--wrap=%)
build/legacy.log build/ported.log: build/%.log: $$($$*_UNITS) build/driver
	-{ $(LINK_SIDE) build/$*/*.o $(RUNTIME_LIBRARY) $(LINK_SHARED) -o build/$*.so && \
	  sh stubs.sh build/$*.so build/driver $(SHARED) >build/$*-stubs.c && \
	  $(CC) -fPIC -fexceptions -fno-builtin -I. -c build/$*-stubs.c -o build/$*-stubs.o && \
	  $(LINK_SIDE) build/$*/*.o build/$*-stubs.o $(RUNTIME_LIBRARY) $(LINK_SHARED) -o build/$*.so; } >$@ 2>&1
