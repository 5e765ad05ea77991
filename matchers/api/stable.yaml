# What ATen becomes under --target stable. `at` stands for `torch` and `c10` too.
#
# An operator with no row goes through the dispatcher. The row of a function is also that of the
# method and of the C++ operator, with the object first. `f<>` is a call with template arguments,
# `f().g` one on the result of another, and `f(options)` one whose options are those of a tensor.
- rule: stable/api
  unrun: tests/stable runs the ATen form and the stable form side by side
  rows:
    # Types and constants.
    - {old: "at::Tensor", stable: "torch::stable::Tensor"}
    - {old: "at::Device", stable: "torch::stable::Device"}
    - {old: "at::Device::Type", stable: "torch::headeronly::DeviceType"}
    - {old: "at::DeviceIndex", stable: "torch::stable::DeviceIndex"}
    - {old: "at::Dtype caffe2::TypeMeta", stable: "torch::headeronly::ScalarType"}
    - {old: "at::IntArrayRef at::IntList", stable: "torch::headeronly::IntHeaderOnlyArrayRef"}
    - {old: LEGACY_CONTIGUOUS_MEMORY_FORMAT, stable: "torch::headeronly::MemoryFormat::Contiguous"}
    - {old: "at::ArrayRef", stable: "torch::headeronly::HeaderOnlyArrayRef"}
    - {old: "at::DimVector", stable: "std::vector<int64_t>"}
    - {old: "at::TensorAccessor", stable: "torch::headeronly::HeaderOnlyTensorAccessor"}
    - old: at::PackedTensorAccessor at::PackedTensorAccessor64 at::GenericPackedTensorAccessor
      stable: torch::headeronly::HeaderOnlyGenericPackedTensorAccessor
    - prefix: "at::"
      old: TensorOptions TensorList PackedTensorAccessor32 SmallVector acc_type opmath_type ceil_div
        device_of from_blob DeviceGuard OptionalDeviceGuard=DeviceGuard cuda::CUDAGuard=DeviceGuard
        cuda::OptionalCUDAGuard=DeviceGuard cuda::ATenCeilDiv=ceil_div NoGradGuard
        DeprecatedTypeProperties=Type native::canUse32BitIndexMath=can_use_32bit_index_math
      stable: aten::$N
    - prefix: "at::k"
      old: Byte Char Short Int Long Half Float Double Bool BFloat16 ComplexFloat ComplexDouble
        UInt8=Byte Int8=Char Int16=Short Int32=Int Int64=Long Float16=Half Float32=Float
        Float64=Double U8=Byte I8=Char I16=Short I32=Int I64=Long F16=Half F32=Float F64=Double
      stable: torch::headeronly::ScalarType::$N

    # What a tensor says of itself.
    - prefix: "at::Tensor::"
      rows:
        - old: dim numel size sizes stride strides is_cuda is_cpu defined device layout scalar_type
            storage_offset element_size data_ptr mutable_data_ptr const_data_ptr ndimension=dim
            dtype=scalar_type get_device=get_device_index itemsize=element_size
            data_ptr<>=mutable_data_ptr data<>=mutable_data_ptr mutable_data_ptr<>=mutable_data_ptr
            const_data_ptr<>=const_data_ptr
          stable: $N
        - {old: is_contiguous, params: tensor, stable: is_contiguous}
        - {old: type().is_cuda, params: tensor, stable: $0.is_cuda()}
        - {old: type().scalarType, params: tensor, stable: $0.scalar_type()}
        - {old: options type storage nbytes is_floating_point, params: tensor, stable: "aten::$N($0)"}
        - {old: is_same_size, params: "tensor, tensor", stable: $0.sizes().equals($1.sizes())}
        - old: is_same
          params: tensor, tensor
          stable: aten::is_same_view($0, $1)
          caveat: other
          note: it now also holds for two tensors over the same elements
        - old: accessor<>=accessor packed_accessor<>=packed_accessor packed_accessor64<>=packed_accessor
            generic_packed_accessor<>=packed_accessor packed_accessor32<>=packed_accessor32
          params: tensor
          stable: aten::$N<$T>($0)

    # Options and factories.
    - {old: "at::device at::dtype", params: any, stable: "aten::TensorOptions($0)"}
    - old: at::dtype<>
      params: ""
      stable: aten::TensorOptions(torch::headeronly::CppTypeToScalarType<$T>::value)
    - {prefix: "at::", old: CPU CUDA, params: any, stable: "aten::Type(torch::headeronly::k$N, $0)"}
    - prefix: "at::"
      rows:
        - old: zeros(options)=new_zeros empty(options)=new_empty
          params: longs, tensor
          stable: torch::stable::$N($1, $0)
        - old: zeros(options.dtype)=new_zeros empty(options.dtype)=new_empty
          params: longs, tensor, any
          stable: torch::stable::$N($1, $0, $2)

    # The operators that PyTorch has a stable function for.
    - prefix: "at::"
      stable: torch::stable::$N
      rows:
        - {old: contiguous}
        - {old: clone empty_like, params: tensor}
        - {old: view reshape, params: "tensor, longs"}
        - {old: squeeze unsqueeze, params: "tensor, dim"}
        - {old: transpose select, params: "tensor, dim, long"}
        - {old: matmul, params: "tensor, tensor"}
        - {old: parallel_for get_num_threads}
    - prefix: "at::"
      rows:
        - {old: subscript, params: "tensor, long", stable: "torch::stable::select($0, 0, $1)"}
        - {old: copy_ assign_, stable: "aten::copy_"}
        - {old: cpu=CPU cuda=CUDA, params: tensor, stable: "aten::to($0, torch::headeronly::k$N)"}
        - {old: toType, params: "tensor, any", stable: "aten::to($0, $1)"}
        - {old: index index_put_, stable: "aten::$N"}
        - {old: set_, params: "tensor, any", stable: "aten::set_"}
        - {old: to, stable: "aten::to"}

    # The operators that take a number.
    - headers: aten_compat/stable/scalars.h
      rows:
        - prefix: "at::"
          old: Scalar item arange full full_like fill_ masked_fill masked_fill_ add add_ add_out sub sub_
            mul mul_ div div_ neg eq ne lt le gt ge clamp clamp_ clamp_min=clamp clamp_min_=clamp_
          stable: aten::$N
        - {old: "at::Tensor::item<>", params: tensor, stable: "aten::item<$T>($0)"}
        - old: at::subscript
          params: tensor, tensor
          stable: torch::stable::select($0, 0, aten::item<int64_t>($1))
        - {old: "at::clamp_max", params: "tensor, any", stable: "aten::clamp($0, std::nullopt, $1)"}
    - prefix: "at::"
      stable: aten::$N
      headers: aten_compat/stable/products.h
      rows:
        - {old: addmm addmm_ addmm_out addmv addmv_ baddbmm baddbmm_}
        - {old: pow, params: "tensor, real"}

    # CUDA.
    - headers: aten_compat/stable/gpu.h
      rows:
        - {old: "at::cuda::CUDAStream", stable: cudaStream_t}
        - {old: "at::cuda::CUDAStream::stream", params: any, stable: $0}
        - prefix: "at::cuda::"
          old: getCurrentCUDAStream=current_stream getCurrentDeviceProperties=device_properties
            getDeviceProperties=device_properties CUDACachingAllocator::raw_alloc=raw_alloc
            CUDACachingAllocator::raw_delete=raw_delete
          stable: aten::cuda::$N
        - {old: "at::globalContext().lazyInitDevice", params: any, stable: "aten::cuda::initialize()"}
        - {old: C10_CUDA_CHECK AT_CUDA_CHECK, stable: STD_CUDA_CHECK}
        - {old: C10_CUDA_KERNEL_LAUNCH_CHECK, stable: STD_CUDA_KERNEL_LAUNCH_CHECK}
    - {old: "at::cuda::current_device", stable: "torch::stable::accelerator::getCurrentDeviceIndex"}
    - {old: "at::impl::getDeviceGuardImpl().getDevice", params: any, stable: "aten::current_device($0)"}
    - headers: aten_compat/stable/blas.h
      rows:
        - {old: "at::cuda::getCurrentCUDABlasHandle", stable: "aten::cuda::blas_handle"}
        - {old: "at::NoTF32Guard", stable: "aten::cuda::NoTF32Guard"}
        - {old: TORCH_CUDABLAS_CHECK, stable: ATEN_CUBLAS_CHECK}
    - old: atomicAdd gpuAtomicAdd gpuAtomicAddNoReturn
      stable: atomicAdd
      headers: aten_compat/stable/atomic.cuh

    # Checks.
    - {old: TORCH_CHECK AT_ASSERTM AT_ASSERT TORCH_INTERNAL_ASSERT, stable: STD_TORCH_CHECK}
    - old: TORCH_CHECK_TYPE TORCH_CHECK_VALUE TORCH_CHECK_INDEX TORCH_CHECK_NOT_IMPLEMENTED
      stable: STD_TORCH_CHECK
      caveat: other
      note: Python now gets a RuntimeError
    - {old: AT_ERROR, params: "any, ...", stable: "STD_TORCH_CHECK(false, $0*)"}
    - prefix: TORCH_CHECK_
      old: EQ=== NE=!= LT=< LE=<= GT=> GE=>=
      params: any, any
      stable: STD_TORCH_CHECK($0 $N $1)
    - prefix: "at::"
      old: TensorArg CheckedFrom checkDefined checkContiguous checkScalarType checkDim checkDimRange
        checkSize checkSameSize checkSameType checkSameGPU checkAllDefined checkAllContiguous
        checkAllSameSize checkAllSameType checkAllSameGPU
      stable: aten::$N
      headers: aten_compat/stable/arguments.h

    # Dispatch.
    - prefix: AT_DISPATCH_
      rows:
        - old: FLOATING_TYPES INTEGRAL_TYPES ALL_TYPES COMPLEX_TYPES
          params: any, any, any, ...
          stable: THO_DISPATCH_V2($0, $1, ($2*), AT_EXPAND(AT_$N))
        - old: FLOATING_TYPES_AND_HALF
          params: any, any, any, ...
          stable: THO_DISPATCH_V2($0, $1, ($2*), AT_EXPAND(AT_FLOATING_TYPES), torch::headeronly::ScalarType::Half)
        - old: FLOATING_TYPES_AND=FLOATING INTEGRAL_TYPES_AND=INTEGRAL ALL_TYPES_AND=ALL
          params: any, any, any, any, ...
          stable: THO_DISPATCH_V2($1, $2, ($3*), AT_EXPAND(AT_$N_TYPES), $0)
        - old: FLOATING_TYPES_AND2=FLOATING INTEGRAL_TYPES_AND2=INTEGRAL ALL_TYPES_AND2=ALL
          params: any, any, any, any, any, ...
          stable: THO_DISPATCH_V2($2, $3, ($4*), AT_EXPAND(AT_$N_TYPES), $0, $1)
        - {old: V2 SWITCH CASE, stable: THO_DISPATCH_$N}

    # Operators that a tree registers already.
    - old: TORCH_LIBRARY TORCH_LIBRARY_IMPL TORCH_LIBRARY_FRAGMENT
      stable: STABLE_$N
      headers: aten_compat/stable/box.h

# Bundled headers that have a stable twin. A module gets a ported copy of any other.
- rule: stable/include
  unrun: the fixtures of the stable target include them
  rows:
    - {old: <aten_compat/bindings.h>, stable: <aten_compat/stable/module.h>}
    - {old: <aten_compat/no_storage.h>, stable: <aten_compat/stable/no_storage.h>}
    - {old: <tensoriter/aten.cuh>, stable: <tensoriter/stable.cuh>}
    - {old: <tensoriter/aten_ops.cuh>, stable: <tensoriter/stable_ops.cuh>}
