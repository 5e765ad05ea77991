# The Python names that are gone. docs/python.md describes the fields.

# PyTorch's Fourier transforms, which held a complex number in a last dimension of two.
- old: ["torch.fft(input, signal_ndim, normalized=False)", "Tensor.fft(input, signal_ndim, normalized=False)"]
  stays: true
  new: >-
    torch.view_as_real(torch.fft.fftn(torch.view_as_complex(input.contiguous()),
    dim=(-3, -2, -1)[-signal_ndim:], norm='ortho' if normalized else None))
- old: ["torch.ifft(input, signal_ndim, normalized=False)", "Tensor.ifft(input, signal_ndim, normalized=False)"]
  new: >-
    torch.view_as_real(torch.fft.ifftn(torch.view_as_complex(input.contiguous()),
    dim=(-3, -2, -1)[-signal_ndim:], norm='ortho' if normalized else None))
- old:
    - torch.rfft(input, signal_ndim, normalized=False, onesided=True)
    - Tensor.rfft(input, signal_ndim, normalized=False, onesided=True)
  new: >-
    torch.view_as_real((torch.fft.rfftn if onesided else torch.fft.fftn)(input,
    dim=(-3, -2, -1)[-signal_ndim:], norm='ortho' if normalized else None))
- old:
    - torch.irfft(input, signal_ndim, normalized=False, onesided=True, signal_sizes=None)
    - Tensor.irfft(input, signal_ndim, normalized=False, onesided=True, signal_sizes=None)
  new: >-
    torch.fft.irfftn(torch.view_as_complex(input.contiguous()),
    s=(signal_sizes or (*input.shape[-signal_ndim - 1:-2], 2 * input.shape[-2] - 1))
    if onesided else input.shape[-signal_ndim - 1:-1],
    dim=(-3, -2, -1)[-signal_ndim:], norm='ortho' if normalized else None)

# PyTorch's linear algebra.
- old: ["torch.gesv(B, A)", "Tensor.gesv(B, A)"]
  new: (torch.linalg.solve(A, B), torch.linalg.lu_factor(A).LU)
- old: ["torch.solve(input, A)", "Tensor.solve(input, A)"]
  new: (torch.linalg.solve(A, input), torch.linalg.lu_factor(A).LU)
  caveat: the result is a plain pair, with no field named solution or LU
- old: ["torch.gels(input, A)", "Tensor.gels(input, A)", "torch.lstsq(input, A)", "Tensor.lstsq(input, A)"]
  new: torch.linalg.lstsq(A, input)[:2]
  caveat: the solution has no extra rows for the residuals, and the second result is not the QR factors
- old:
    - torch.symeig(input, eigenvectors=False, upper=True)
    - Tensor.symeig(input, eigenvectors=False, upper=True)
  new: torch.linalg.eigh(input, UPLO='U' if upper else 'L')
  caveat: an eigenvector may have the other sign
- old: ["torch.eig(input, eigenvectors=False)", "Tensor.eig(input, eigenvectors=False)"]
  new: (torch.view_as_real(torch.linalg.eigvals(input)), torch.linalg.eig(input).eigenvectors.real)
  caveat: the eigenvector of a complex eigenvalue keeps only its real part
- old: ["torch.matrix_rank(input, tol=None, symmetric=False)"]
  new: torch.linalg.matrix_rank(input, tol=tol, hermitian=symmetric)
- old: ["torch.potrf(a, upper=True)", "Tensor.potrf(a, upper=True)"]
  new: torch.linalg.cholesky(a, upper=upper)
- old: ["torch.potrs(b, u, upper=True)", "Tensor.potrs(b, u, upper=True)"]
  new: torch.cholesky_solve(b, u, upper=upper)
- old: ["torch.potri(u, upper=True)", "Tensor.potri(u, upper=True)"]
  new: torch.cholesky_inverse(u, upper=upper)
- old:
    - torch.trtrs(b, A, upper=True, transpose=False, unitriangular=False)
    - Tensor.trtrs(b, A, upper=True, transpose=False, unitriangular=False)
  new: torch.triangular_solve(b, A, upper, transpose, unitriangular)
- old: ["torch.btrifact(A, pivot=True)", "Tensor.btrifact(A, pivot=True)"]
  new: torch.linalg.lu_factor(A, pivot=pivot)
- old: ["torch.btrifact_with_info(A, pivot=True)", "Tensor.btrifact_with_info(A, pivot=True)"]
  new: torch.linalg.lu_factor_ex(A, pivot=pivot)
- old: ["torch.btrisolve(b, LU_data, LU_pivots)", "Tensor.btrisolve(b, LU_data, LU_pivots)"]
  new: torch.linalg.lu_solve(LU_data, LU_pivots, b.reshape(*b.shape[:2], -1)).view_as(b)
- {old: torch.btriunpack, new: torch.lu_unpack}
- {old: [torch.pstrf, Tensor.pstrf], advice: "torch.linalg.cholesky, which does not pivot"}

# The rest of PyTorch.
- {old: ["Tensor.index(input, indices)"], stays: true, new: "input[indices]"}
- {old: torch.set_deterministic, new: torch.use_deterministic_algorithms}
- {old: torch.is_deterministic, new: torch.are_deterministic_algorithms_enabled}
- {old: torch.Assert, new: torch._assert}
- {old: ["torch.pin_memory(input)"], new: input.pin_memory()}
- old: ["torch.autograd.gradcheck.zero_gradients"]
  advice: x.grad = None for each tensor
- old: [torch.nn.functional.Im2Col, torch.nn.functional.Col2Im, torch.nn._functions.thnn, torch.nn.backends.thnn]
  advice: the function of torch.nn.functional, such as unfold or fold
- old: [torch.legacy, torch.utils.serialization.load_lua, torch.utils.serialization.read_lua_file]
  advice: torch.nn, and read a .t7 file with the torchfile package
- in: torch.utils.model_zoo
  old: [HASH_REGEX]
  new: torch.hub.HASH_REGEX
- {old: torch.utils.model_zoo.urlparse, new: urllib.parse.urlparse}
- {old: torch.utils.model_zoo.urlopen, new: urllib.request.urlopen}
- old: [torch.utils.model_zoo._download_url_to_file, torch.hub._download_url_to_file]
  new: torch.hub.download_url_to_file
- in: torch.utils.data.dataloader
  old: [DataLoaderIter, _DataLoaderIter]
  advice: iter(loader)
- old: torch.utils.data.dataloader._use_shared_memory
  new: torch.utils.data.get_worker_info() is not None
- {old: torch.utils.data.dataloader.pin_memory_batch, new: torch.utils.data._utils.pin_memory.pin_memory}
- old: torch.utils.data.dataloader.numpy_type_map
  new: >-
    {'float64': torch.DoubleTensor, 'float32': torch.FloatTensor, 'float16': torch.HalfTensor,
    'int64': torch.LongTensor, 'int32': torch.IntTensor, 'int16': torch.ShortTensor,
    'int8': torch.CharTensor, 'uint8': torch.ByteTensor}
- in: torch.distributed
  old: [all_gather_multigpu, all_reduce_multigpu, broadcast_multigpu, reduce_multigpu, reduce_scatter_multigpu]
  advice: the same function without _multigpu, in one process for each GPU
- {old: torch.jit.get_trace_graph, advice: "torch.jit.trace(model, inputs).graph"}
- {old: torch.distributed.dist_backend, advice: torch.distributed.Backend}
- {old: torch.jit.Module, advice: torch.nn.Module}
- old: torch.utils.cpp_extension.check_compiler_abi_compatibility
  advice: the first result of get_compiler_abi_compatibility_and_version
- in: torch
  old: [CONV_BN_FUSION, CudaBFloat16StorageBase, CudaBoolStorageBase, CudaByteStorageBase,
        CudaCharStorageBase, CudaComplexDoubleStorageBase, CudaComplexFloatStorageBase,
        CudaDoubleStorageBase, CudaFloatStorageBase, CudaHalfStorageBase, CudaIntStorageBase,
        CudaLongStorageBase, CudaShortStorageBase, DynamicType, ExecutionPlanState, FUSE_ADD_RELU,
        GraphExecutor, HOIST_CONV_PACKED_PARAMS, HalfStorageBase, INSERT_FOLD_PREPACK_OPS,
        MobileOptimizerType, QInt32StorageBase, QInt8StorageBase, REMOVE_DROPOUT, StaticRuntime,
        empty_meta, mkldnn_convolution_backward_weights, native_clone, native_pow, native_resize_as_,
        native_zero_, register_batch_operator, s_copy_, s_native_addmm, s_native_addmm_, to_batch_graph,
        Set, name, autograd.gradcheck.iter_tensors, autograd.gradcheck.make_jacobian, cuda.PIPE,
        cuda.device_ctx_manager, cuda.find_cuda_windows_lib, distributed.AllgatherOptions,
        jit.COMPILATION_PENDING, jit.COMPILED, jit.LegacyTracedModule, jit.OrderedBufferDict,
        jit.OrderedDictWrapper, jit.OrderedModuleDict, jit.OrderedParameterDict, jit.ScriptMeta,
        jit.ScriptMethodStub, jit.WeakScriptModuleProxy, jit.batch, jit.get_default_args, jit.get_jit_ast,
        jit.indent, jit.name, jit.scope, jit.verify, optim.lr_scheduler.SAVE_STATE_WARNING,
        utils.cpp_extension.MIOPEN_HOME, utils.model_zoo.requests_available]
  advice: a documented function, since this one was PyTorch's own

# torch._six.
- {old: torch._six, advice: "what Python 3 itself has"}
- {old: torch._six.container_abcs, new: collections.abc}
- {old: [torch._six.string_classes, torch.jit.string_classes, torch.distributed.string_classes], new: "(str, bytes)"}
- {old: torch._six.int_classes, new: int}
- {in: torch._six, old: [inf, nan], new: math.$name}
- {in: torch._six, old: [PY3, PY37], new: "True"}
- {old: torch._six.PY2, new: "False"}
- {old: torch._six.FileNotFoundError, new: FileNotFoundError}
- {old: torch._six.StringIO, new: io.StringIO}
- {old: torch._six.queue, new: queue}
- {old: torch._six.imap, new: map}
- {old: ["torch._six.istuple(obj)"], new: "isinstance(obj, tuple)"}

# THNN's functions, for python/thnn.
- old: ["THNN.SpatialAdaptiveMaxPooling_updateOutput(state, input, output, indices, width, height)"]
  new: torch.ops.aten.adaptive_max_pool2d.out(input.detach(), (height, width), out=output, indices=indices)
- old: ["THNN.SpatialAdaptiveMaxPooling_updateGradInput(state, input, grad, result, indices)"]
  new: result.set_(torch.ops.aten.adaptive_max_pool2d_backward(grad.detach(), input.detach(), indices))
- old: ["THNN.SpatialAdaptiveAveragePooling_updateOutput(state, input, output, width, height)"]
  new: output.set_(torch.nn.functional.adaptive_avg_pool2d(input.detach(), (height, width)))
- old: ["THNN.SpatialAdaptiveAveragePooling_updateGradInput(state, input, grad, result)"]
  new: result.set_(torch.ops.aten._adaptive_avg_pool2d_backward(grad.detach(), input.detach()))
- old: ["THNN.SpatialAveragePooling_updateOutput(state, input, output, kW, kH, dW, dH, padW, padH, ceil, pads)"]
  new: output.set_(torch.nn.functional.avg_pool2d(input.detach(), (kH, kW), (dH, dW), (padH, padW), ceil, pads))
- old: ["THNN.SpatialAveragePooling_updateGradInput(state, input, grad, result, kW, kH, dW, dH, padW, padH, ceil, pads)"]
  new: >-
    result.set_(torch.ops.aten.avg_pool2d_backward(grad.detach(), input.detach(), (kH, kW), (dH, dW),
    (padH, padW), ceil, pads, None))
- old: ["THNN.SpatialDilatedMaxPooling_updateOutput(state, input, output, indices, kW, kH, dW, dH, padW, padH, gapW, gapH, ceil)"]
  new: >-
    torch.ops.aten.max_pool2d_with_indices.out(input.detach(), (kH, kW), (dH, dW), (padH, padW),
    (gapH, gapW), ceil, out=output, indices=indices)
- old: ["THNN.SpatialDilatedMaxPooling_updateGradInput(state, input, grad, result, indices, kW, kH, dW, dH, padW, padH, gapW, gapH, ceil)"]
  new: >-
    result.set_(torch.ops.aten.max_pool2d_with_indices_backward(grad.detach(), input.detach(), (kH, kW),
    (dH, dW), (padH, padW), (gapH, gapW), ceil, indices))
- old: ["THNN.Im2Col_updateOutput(state, input, output, kH, kW, gapH, gapW, padH, padW, dH, dW)"]
  new: output.set_(torch.nn.functional.unfold(input.detach(), (kH, kW), (gapH, gapW), (padH, padW), (dH, dW)))
- old:
    - THNN.Im2Col_updateGradInput(state, input, output, height, width, kH, kW, gapH, gapW, padH, padW, dH, dW)
    - THNN.Col2Im_updateOutput(state, input, output, height, width, kH, kW, gapH, gapW, padH, padW, dH, dW)
  new: >-
    output.set_(torch.nn.functional.fold(input.detach(), (height, width), (kH, kW), (gapH, gapW),
    (padH, padW), (dH, dW)))

# NumPy. It has `bool` and `long` again.
- {in: numpy, old: [complex, float, int, object, str], new: $name}
- {old: numpy.unicode, new: str}
- {in: numpy, old: [Inf, Infinity, PINF, infty], new: numpy.inf}
- {in: numpy, old: [NAN, NaN], new: numpy.nan}
- {old: numpy.NINF, new: -numpy.inf}
- {old: numpy.NZERO, new: "-0.0"}
- {old: numpy.PZERO, new: "0.0"}
- {old: numpy.float_, new: numpy.float64}
- {in: numpy, old: [cfloat, complex_], new: numpy.complex128}
- {old: numpy.singlecomplex, new: numpy.complex64}
- {old: numpy.longfloat, new: numpy.longdouble}
- {in: numpy, old: [clongfloat, longcomplex], new: numpy.clongdouble}
- {old: numpy.bool8, new: numpy.bool_}
- {old: numpy.int0, new: numpy.intp}
- {old: numpy.uint0, new: numpy.uintp}
- {old: numpy.object0, new: numpy.object_}
- {old: numpy.void0, new: numpy.void}
- {in: numpy, old: [str0, unicode_], new: numpy.str_}
- {in: numpy, old: [bytes0, string_], new: numpy.bytes_}
- {old: numpy.alltrue, new: numpy.all}
- {old: numpy.sometrue, new: numpy.any}
- {old: numpy.product, new: numpy.prod}
- {old: numpy.cumproduct, new: numpy.cumprod}
- {old: numpy.round_, new: numpy.round}
- {old: numpy.mat, new: numpy.asmatrix}
- {old: numpy.trapz, new: numpy.trapezoid}
- {old: numpy.typeDict, new: numpy.sctypeDict}
- {old: numpy.issubclass_, new: issubclass, caveat: it raises on what is not a class}
- {old: numpy.math, new: math}
- {old: numpy.safe_eval, new: ast.literal_eval}
- {old: numpy.loads, new: pickle.loads}
- {in: numpy, old: [chararray, compare_chararrays], new: numpy.char.$name}
- in: numpy
  old: [AxisError, ComplexWarning, ModuleDeprecationWarning, RankWarning, TooHardError, VisibleDeprecationWarning]
  new: numpy.exceptions.$name
- {old: ["numpy.asscalar(a)"], new: a.item()}
- {old: ["numpy.alen(a)"], new: len(numpy.atleast_1d(a))}
- {old: ["numpy.msort(a)"], new: "numpy.sort(a, axis=0)"}
- {old: ["numpy.asfarray(a)"], new: "numpy.asarray(a, dtype=float)"}
- old: ["numpy.in1d(ar1, ar2, assume_unique=False, invert=False)"]
  new: numpy.isin(ar1, ar2, assume_unique, invert).ravel()
- old: ["numpy.maximum_sctype(t)"]
  new: >-
    {'f': numpy.longdouble, 'c': numpy.clongdouble, 'i': numpy.int64, 'u': numpy.uint64}.get(numpy.dtype(t).kind, t)
- {old: numpy.distutils, advice: "setuptools, and numpy.get_include()", gone: "3.12"}
- {old: ["numpy.distutils.misc_util.get_numpy_include_dirs()"], new: "[numpy.get_include()]", gone: "3.12"}
- {in: numpy, old: [fv, ipmt, irr, mirr, nper, npv, pmt, ppmt, pv, rate], advice: the same function of numpy_financial}
- {in: numpy, old: [mafromtxt, ndfromtxt, recfromcsv, recfromtxt], advice: numpy.genfromtxt}
- in: numpy
  old: [cast, find_common_type, issctype, issubsctype, nbytes, obj2sctype, sctype2char,
        sctypeNA, sctypes, typeNA]
  advice: numpy.dtype, numpy.issubdtype or numpy.result_type
- in: numpy
  old: [ALLOW_THREADS, BUFSIZE, CLIP, DataSource, ERR_CALL, ERR_DEFAULT, ERR_IGNORE, ERR_LOG, ERR_PRINT,
        ERR_RAISE, ERR_WARN, FLOATING_POINT_SUPPORT, FPE_DIVIDEBYZERO, FPE_INVALID, FPE_OVERFLOW,
        FPE_UNDERFLOW, MAXDIMS, MAY_SHARE_BOUNDS, MAY_SHARE_EXACT, MachAr, RAISE, SHIFT_DIVIDEBYZERO,
        SHIFT_INVALID, SHIFT_OVERFLOW, SHIFT_UNDERFLOW, Tester, UFUNC_BUFSIZE_DEFAULT, UFUNC_PYVALS_NAME,
        WRAP, add_docstring, add_newdoc, add_newdoc_ufunc, byte_bounds, deprecate, deprecate_with_doc, disp,
        fastCopyAndTranspose, format_parser, get_array_wrap, geterrobj, kernel_version, lookfor, numarray,
        oldnumeric, set_numeric_ops, set_string_function, seterrobj, source, tracemalloc_domain,
        use_hugepage, who]
  advice: what NumPy's migration guide for 2.0 gives for it

# The standard library.
- in: collections
  old: [AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Callable, Collection, Container, Coroutine,
        Generator, Hashable, ItemsView, Iterable, Iterator, KeysView, Mapping, MappingView, MutableMapping,
        MutableSequence, MutableSet, Reversible, Sequence, Set, Sized, ValuesView]
  new: collections.abc.$name
  gone: "3.10"
- {old: time.clock, new: time.process_time}
- {old: fractions.gcd, new: math.gcd, caveat: the result is never negative}
- {old: base64.encodestring, new: base64.encodebytes}
- {old: base64.decodestring, new: base64.decodebytes}
- {old: ["cgi.escape(s, quote=False)"], new: "html.escape(s, quote)"}
- old: ["inspect.getargspec(func)"]
  new: inspect.getfullargspec(func)
  gone: "3.11"
  caveat: the result has more fields, and keywords is now varkw
- {old: configparser.SafeConfigParser, new: configparser.ConfigParser, gone: "3.12"}
- {old: ["importlib.find_loader(name)"], new: "getattr(importlib.util.find_spec(name), 'loader', None)", gone: "3.12"}
- {old: ["pkgutil.find_loader(name)"], new: "getattr(importlib.util.find_spec(name), 'loader', None)", gone: "3.14"}
- {old: imp, advice: importlib.util.spec_from_file_location and module_from_spec, gone: "3.12"}
- {old: imp.reload, new: importlib.reload, gone: "3.12"}
- {old: imp.new_module, new: types.ModuleType, gone: "3.12"}
- old: ["imp.load_source(name, pathname)"]
  new: importlib.machinery.SourceFileLoader(name, pathname).load_module()
  gone: "3.12"
- old: ["imp.load_dynamic(name, pathname)"]
  new: importlib.machinery.ExtensionFileLoader(name, pathname).load_module()
  gone: "3.12"

# Python 2, for python/python2.
- {old: builtins.xrange, new: range, gone: "3"}
- {in: builtins, old: [basestring, unicode], new: str, gone: "3", caveat: bytes are not text now}
- {old: builtins.long, new: int, gone: "3"}
- {old: builtins.unichr, new: chr, gone: "3"}
- {old: builtins.raw_input, new: input, gone: "3"}
- {old: builtins.reduce, new: functools.reduce, gone: "3"}
- {old: builtins.reload, new: importlib.reload, gone: "3"}
- {old: sys.maxint, new: sys.maxsize, gone: "3"}
- {old: itertools.izip, new: zip, gone: "3"}
- {old: itertools.imap, new: map, gone: "3"}
- {old: itertools.ifilter, new: filter, gone: "3"}
- {old: itertools.izip_longest, new: itertools.zip_longest, gone: "3"}
- {old: cPickle, new: pickle, gone: "3", caveat: "a file of Python 2's may need encoding='latin1'"}
- {old: Queue, new: queue, gone: "3"}
- {old: ConfigParser, new: configparser, gone: "3"}
- {old: __builtin__, new: builtins, gone: "3"}
- {old: [StringIO, cStringIO], new: io, gone: "3", caveat: bytes need BytesIO}
- {old: urllib2, new: urllib.request, gone: "3", caveat: what is read is bytes}
- {old: urlparse, new: urllib.parse, gone: "3"}
