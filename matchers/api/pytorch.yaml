# What PyTorch itself has moved or removed since 1.0. scripts/removals.py lists those names.
- rule: aten/moved
  rows:
    - unrun: it is the same header in another folder
      rows:
        - aten: <c10/core/$N.h>
          old: <ATen/Allocator.h>=Allocator
        - aten: <c10/util/$N.h>
          old: <ATen/Half.h>=Half <ATen/ThreadLocalDebugInfo.h>=ThreadLocalDebugInfo
        - aten: <ATen/native/$N.h>
          torch: 2.1
          old: <ATen/SparseTensorUtils.h>=SparseTensorUtils
        - aten: <c10/core/$N.h>
          old: <ATen/core/DefaultDtype.h>=DefaultDtype <ATen/core/TensorImpl.h>=TensorImpl
            <ATen/core/TensorOptions.h>=TensorOptions
            <ATen/core/WrapDimMinimal.h>=WrapDimMinimal <ATen/core/thread_pool.h>=thread_pool
        - aten: <c10/util/$N.h>
          old: <ATen/core/Deprecated.h>=Deprecated <ATen/core/Half.h>=Half
        - aten: <c10/cuda/$N.h>
          old: <ATen/cuda/CUDAGuard.h>=CUDAGuard <ATen/cuda/CUDAStream.h>=CUDAStream
        - aten: <c10/core/$N.h>
          old: <c10/Device.h>=Device <c10/DeviceGuard.h>=DeviceGuard
            <c10/DeviceType.h>=DeviceType <c10/Stream.h>=Stream
            <c10/StreamGuard.h>=StreamGuard
        - aten: <c10/util/$N.h>
          old: <torch/csrc/utils/hash.h>=hash <torch/csrc/utils/tempfile.h>=tempfile
        - aten: <ATen/core/$N.h>
          old: <torch/csrc/jit/alias_info.h>=alias_info <torch/csrc/jit/function.h>=function
            <torch/csrc/jit/function_schema.h>=function_schema
            <torch/csrc/jit/interned_strings.h>=interned_strings
            <torch/csrc/jit/interned_strings_class.h>=interned_strings_class
            <torch/csrc/jit/ivalue.h>=ivalue <torch/csrc/jit/stack.h>=stack
        - aten: <torch/csrc/jit/runtime/$N.h>
          old: <torch/csrc/jit/argument_spec.h>=argument_spec
            <torch/csrc/jit/autodiff.h>=autodiff
            <torch/csrc/jit/custom_operator.h>=custom_operator
            <torch/csrc/jit/exception_message.h>=exception_message
            <torch/csrc/jit/graph_executor.h>=graph_executor
            <torch/csrc/jit/graph_executor_impl.h>=graph_executor_impl
            <torch/csrc/jit/instruction.h>=instruction
            <torch/csrc/jit/interpreter.h>=interpreter <torch/csrc/jit/operator.h>=operator
            <torch/csrc/jit/operator_options.h>=operator_options
            <torch/csrc/jit/print_handler.h>=print_handler
            <torch/csrc/jit/profiling_graph_executor_impl.h>=profiling_graph_executor_impl
            <torch/csrc/jit/profiling_record.h>=profiling_record
            <torch/csrc/jit/symbolic_script.h>=symbolic_script
            <torch/csrc/jit/vararg_functions.h>=vararg_functions
            <torch/csrc/jit/variable_tensor_list.h>=variable_tensor_list
        - aten: <torch/csrc/jit/ir/$N.h>
          old: <torch/csrc/jit/attributes.h>=attributes <torch/csrc/jit/constants.h>=constants
            <torch/csrc/jit/graph_node_list.h>=graph_node_list <torch/csrc/jit/ir.h>=ir
            <torch/csrc/jit/ir_views.h>=ir_views <torch/csrc/jit/irparser.h>=irparser
            <torch/csrc/jit/named_value.h>=named_value
            <torch/csrc/jit/node_hashing.h>=node_hashing <torch/csrc/jit/scope.h>=scope
            <torch/csrc/jit/subgraph_matcher.h>=subgraph_matcher
        - aten: <torch/csrc/jit/serialization/$N.h>
          old: <torch/csrc/jit/export.h>=export <torch/csrc/jit/import.h>=import
            <torch/csrc/jit/import_export_helpers.h>=import_export_helpers
            <torch/csrc/jit/import_source.h>=import_source <torch/csrc/jit/pickle.h>=pickle
            <torch/csrc/jit/pickler.h>=pickler
            <torch/csrc/jit/source_range_serialization.h>=source_range_serialization
            <torch/csrc/jit/source_range_serialization_impl.h>=source_range_serialization_impl
            <torch/csrc/jit/unpickler.h>=unpickler
        - aten: <torch/csrc/jit/testing/$N.h>
          old: <torch/csrc/jit/hooks_for_testing.h>=hooks_for_testing
        - aten: <torch/csrc/jit/python/$N.h>
          old: <torch/csrc/jit/init.h>=init <torch/csrc/jit/pybind.h>=pybind
            <torch/csrc/jit/pybind_utils.h>=pybind_utils
            <torch/csrc/jit/python_arg_flatten.h>=python_arg_flatten
            <torch/csrc/jit/python_ir.h>=python_ir
            <torch/csrc/jit/python_tracer.h>=python_tracer
            <torch/csrc/jit/update_graph_executor_opt.h>=update_graph_executor_opt
        - aten: <torch/csrc/jit/passes/$N.h>
          old: <torch/csrc/jit/pass_manager.h>=pass_manager
        - aten: <torch/csrc/jit/frontend/$N.h>
          old: <torch/csrc/jit/source_range.h>=source_range <torch/csrc/jit/tracer.h>=tracer
        - {old: <ATen/Error.h> <ATen/core/Error.h>, aten: <c10/util/Exception.h>}
        - {old: <ATen/core/Macros.h>, aten: <c10/macros/Macros.h>}
        - {old: <ATen/core/TensorMethods.h> <ATen/TensorMethods.h>, aten: <ATen/core/Tensor.h>}
        - {old: <ATen/cudnn/Exceptions.h>, aten: <ATen/cuda/Exceptions.h>}
        - {old: <ATen/CPUGeneral.h>, aten: <ATen/Parallel.h>}
        - {old: <c10/Half.h>, aten: <c10/util/Half.h>}
        - {old: <c10/util/Complex.h> <c10/util/complex_type.h>, aten: <c10/util/complex.h>}
        - {old: <torch/csrc/WindowsTorchApiMacro.h> <torch/csrc/THP_export.h>, aten: <torch/csrc/Export.h>}
        - {old: <torch/csrc/autograd/record_function.h>, aten: <ATen/record_function.h>}
        - {old: <torch/csrc/byte_order.h>, aten: <torch/csrc/utils/byte_order.h>}
        - {old: <torch/csrc/utils/functional.h>, aten: <ATen/core/functional.h>}

    - unrun: it has no TH to be compared with; fixtures/native checks it against PyTorch
      rows:
        - {old: RegisterOperators, aten: "torch::RegisterOperators"}
        - {old: CAFFE2_API, aten: TORCH_API}
        - {old: TORCH_CUDA_API AT_CUDA_API, aten: TORCH_CUDA_CPP_API}
        - {old: C10_FALLTHROUGH, aten: "[[fallthrough]]"}
        - {old: C10_NORETURN, aten: "[[noreturn]]"}
        - {old: C10_HOST_CONSTEXPR C10_HOST_CONSTEXPR_VAR C10_CPP14_HOST_CONSTEXPR AT_CPP14_CONSTEXPR,
           aten: constexpr}
        - prefix: "at::"
          rows:
            - {old: get_max_threads, aten: "at::get_num_threads", headers: ATen/Parallel.h}
            - {old: prod_intlist=multiply sum_intlist=sum, aten: "c10::$N_integers", headers: c10/util/accumulate.h}
            - {old: min_values=amin max_values=amax, aten: "at::$N", headers: ATen/ATen.h}
            - {old: thnn_im2col=im2col thnn_col2im=col2im, aten: "at::$N", headers: ATen/ATen.h}
            - headers: aten_compat/convolution.h
              caveat: other
              note: PyTorch's global settings for cuDNN now apply, in the place of the last arguments
              aten: aten_compat::convolution_$N
              old: cudnn_convolution_backward=backward cudnn_convolution_transpose_backward=transpose_backward
                cudnn_convolution_backward_input=backward_input
                cudnn_convolution_backward_weight=backward_weight
                cudnn_convolution_transpose_backward_input=transpose_backward_input
                cudnn_convolution_transpose_backward_weight=transpose_backward_weight
        - {old: "at::Tensor::min_values=amin at::Tensor::max_values=amax", aten: $N}

- rule: aten/dispatch
  unrun: it has no TH to be compared with; fixtures/native checks it against PyTorch
  rows:
    - {old: AT_DISPATCH_ALL_TYPES_AND_HALF, aten: "AT_DISPATCH_ALL_TYPES_AND(at::kHalf, $0*)"}
    - {old: AT_DISPATCH_ALL_TYPES_AND_HALF_AND_COMPLEX,
       aten: "AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(at::kHalf, $0*)"}

- old: "<ATen/*Type.h> <ATen/*TypeDefault.h> <ATen/Type*.h> <ATen/Register*.h> <ATen/core/SparseTensorRef.h>
    <ATen/core/context_base.h> <ATen/core/Legacy*> <ATen/LegacyTH*> <torch/csrc/TH*>
    <torch/csrc/variable_tensor_functions.h>"
  advice: >
    <ATen/ATen.h>, whose functions take at::TensorOptions where they took a Type
- old: "<ATen/ExtensionBackendRegistration.h> <ATen/core/ATenDispatch.h> <ATen/core/OpsAlready*>
    <c10/core/TensorType*>"
  advice: >
    <torch/library.h>: TORCH_LIBRARY_IMPL registers a kernel for a c10::DispatchKey
- old: <ATen/CheckGenerator.h>
  advice: <ATen/core/Generator.h>, which has check_generator and get_generator_or_default
- old: <ATen/cuda/CUDAMultiStreamGuard.h>
  advice: <c10/cuda/CUDAGuard.h>, and c10::cuda::CUDAMultiStreamGuard
- old: <ATen/cuda/CUDAFuture.h> <torch/csrc/utils/future.h>
  advice: <ATen/core/ivalue.h>, and c10::ivalue::Future with its devices
- old: <ATen/cuda/CUDASolver.h>
  advice: the at::linalg_ functions, or <cusolverDn.h> itself
- old: <ATen/cuda/_curand_mtgp32_host.h>
  advice: <curand_mtgp32_host.h>
- old: <ATen/Batched*> <ATen/Vmap*>
  advice: the header of that name in ATen/functorch, or with Legacy before its name
- old: "<ATen/cuda/Array.h> <c10/util/either.h> <c10/util/in_place.h> <c10/util/math_compat.h>
    <c10/util/reverse_iterator.h> <c10/util/variant.h> <torch/csrc/utils/memory.h> C10_IS_TRIVIALLY_COPYABLE"
  advice: the C++17 library's own, such as std::array, std::variant or std::make_unique
- old: <torch/csrc/utils/auto_gil.h> AutoGIL AutoNoGIL
  advice: pybind11::gil_scoped_acquire or gil_scoped_release
- old: <torch/csrc/utils/cuda_lazy_init.h>
  advice: <torch/csrc/utils/device_lazy_init.h>, and device_lazy_init(at::kCUDA)
- old: <torch/csrc/api/include/torch/linalg.h> <torch/linalg.h> torch::linalg::*
  advice: "torch::linalg_NAME for torch::linalg::NAME, from <torch/types.h>"
- old: <torch/csrc/jit/*>
  advice: <torch/script.h>, or the header's counterpart in a folder of torch/csrc/jit
- old: <ATen/*> <c10/*> <torch/csrc/*>
  advice: <torch/extension.h> or <ATen/ATen.h>, as this header served only PyTorch's own code

- old: AT_PRIVATE_CASE_TYPE AT_QINT_PRIVATE_CASE_TYPE
  advice: AT_DISPATCH_SWITCH, with an AT_DISPATCH_CASE for each type
- old: AT_FORALL_* AT_FORAUTOCAST_*
  advice: AT_FORALL_SCALAR_TYPES_AND3 or one of its kin, naming the further types
- old: AT_IS_CPP14_CONSTEXPR AT_SKIP_BFLOAT16_IF_NOT_ROCM C10_DISABLE_NUMA C10_UNUSED_DISPATCH_* TORCH_HIP_*API
  advice: >
    nothing: it told compilers and devices apart that PyTorch now treats alike
- old: "at::*CPU_tensor_* at::apply_kernel"
  advice: at::parallel_for over an accessor, or at::CPU_tensor_apply2
- old: "at::cuda::CUDA_tensor_apply? at::cuda::kernelPointwiseApply?"
  advice: a kernel of your own, or the runtime's pointwise apply
- old: "at::*fft at::Tensor::*fft"
  advice: >
    at::fft_fftn, fft_ifftn, fft_rfftn or fft_irfftn, with at::view_as_complex and view_as_real for
    the last dimension of two
- old: "at::*gesv at::solve at::Tensor::solve"
  advice: at::linalg_solve(A, B), which takes the matrix first and gives no LU factors
- old: "at::*symeig at::*eig"
  advice: at::linalg_eigh for a symmetric matrix, and otherwise linalg_eig, which is complex
- old: "at::*gels at::*lstsq"
  advice: at::linalg_lstsq(A, B), which takes the matrix first
- old: "at::*btri*"
  advice: at::linalg_lu_factor and at::linalg_lu_solve
- old: "at::*potr? at::*pstrf"
  advice: at::linalg_cholesky, cholesky_solve or cholesky_inverse; `upper` was true by default
- old: "at::*trtrs"
  advice: at::linalg_solve_triangular(A, B, upper)
- old: "at::matrix_rank"
  advice: at::linalg_matrix_rank
- old: "at::*conv*_backward*"
  advice: at::convolution_backward, which gives the gradients of the input, the weight and the bias
- old: "at::*conv*"
  advice: at::convolution, or at::conv2d and its kin
- old: "at::RoiPooling2d_*"
  advice: torchvision's roi_pool
- old: "at::*im2col_backward at::*col2im_backward"
  advice: at::col2im for the gradient of im2col, and at::im2col for that of col2im
- old: "at::*_backward at::*_backward_symint"
  advice: the forward function on tensors that require a gradient, and torch::autograd::grad
- old: "at::quantize_linear*"
  advice: at::quantize_per_tensor or at::quantize_per_channel
- old: "at::quantized_gru at::quantized_lstm"
  advice: the operator aten::quantized_gru or aten::quantized_lstm, through c10::Dispatcher
- old: "at::native_* at::s_* at::mkldnn_reshape"
  advice: the function without that prefix
- old: "at::empty_meta"
  advice: at::empty with the device at::kMeta
- old: "at::checked_* at::infer_* at::getLegacy* at::getNonVariable* at::getType at::Type"
  advice: the tensor's options(), scalar_type() and device(), with TORCH_CHECK for a test
- old: "at::fbgemm_is_cpu_supported at::hasMLC at::hasORT"
  advice: a query of at::globalContext(), such as supportedQEngines or hasMPS
- old: "c10::cuda::CUDACachingAllocator::*Memory*"
  advice: getDeviceStats, or resetPeakStats
- old: "c10::cuda::CUDACachingAllocator::*"
  advice: beginAllocateToPool and endAllocateToPool, or recordHistory
- old: "torch::autograd::as_variable_ref torch::autograd::make_variable_*"
  advice: the tensor itself, as every tensor is a Variable
