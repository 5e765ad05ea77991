# TH's tensors: their shapes, views and elements. Until PyTorch 0.4.1 a shape ended at its first size
# of 0 or less, an empty tensor had no dimensions, and a new tensor had no storage.
- rule: tensor/call
  prefix: THTensor_
  headers: ATen/core/Tensor.h
  rows:
    - {old: data, params: tensor, returns: reals, aten: $0.data_ptr<$T>()}
    - {old: data-of-another-dtype, params: tensor, aten: static_cast<$T *>($0.data_ptr()), caveat: other,
       note: "the tensor is declared with another dtype, whose bytes are read as they were",
       unrun: "only C lets the call pass, and the programs are C++"}
    - {old: nElement numel, params: tensor, returns: long, aten: $0.numel()}
    - {old: isContiguous, params: tensor, returns: bool, aten: $0.is_contiguous()}
    - {old: storageOffset, params: tensor, returns: long, aten: $0.storage_offset()}
    - {old: newContiguous, params: tensor, returns: tensor, aten: $0.contiguous()}
    - {old: newClone, params: tensor, returns: tensor, aten: $0.clone(at::MemoryFormat::Contiguous)}
    - {old: resizeAs, params: "resized tensor, tensor", aten: $0.resize_as_($1)}
    - old: size stride
      params: tensor, dim
      returns: long
      forms:
        - {when: $1 >= 0, aten: $0.$N($1)}
        - {aten: "aten_compat::$N($0, $1)", headers: aten_compat/tensor.h}

    - since: 2018-08
      rows:
        - {old: nDimension, params: tensor, returns: int, aten: $0.dim()}
        - {old: dim, params: tensor, aten: $0.dim(), unrun: no oracle exports it}
        - {old: isSameSizeAs, params: "tensor, tensor", returns: bool, aten: $0.is_same_size($1)}
        - {old: newWithTensor, params: tensor, returns: tensor, aten: $0.alias()}
        - {old: set, params: "tensor, tensor", aten: $0.set_($1)}
        - {old: getDevice, devices: cuda, params: tensor, returns: int, aten: $0.get_device(),
           unrun: it needs PyTorch 1.0's THC and a GPU of its time}

    - until: 2018-07
      headers: aten_compat/tensor.h
      rows:
        - {old: nDimension, params: tensor, returns: int, aten: aten_compat::dims($0)}
        - {old: getDevice, devices: cuda, params: tensor, returns: int, aten: aten_compat::gpu_of($0)}
        - {old: resize, params: "resized tensor, sizes, sizes?", aten: "aten_compat::resize_to($0*)"}
        - {old: newWithSize, params: "sizes?, sizes?", returns: resized tensor,
           aten: "aten_compat::resize_to(aten_compat::empty<$T>($D), $0, $1)"}
        - headers: aten_compat/views.h
          rows:
            - {old: isSameSizeAs, params: "tensor, tensor", returns: bool, aten: aten_compat::same_size($0*)}
            - {old: isSize, params: "tensor, sizes", returns: bool, aten: aten_compat::has_size($0*)}
            - {old: newSizeOf=sizes_of newStrideOf=strides_of, params: tensor, returns: sizes,
               aten: aten_compat::$N($0)}
            - {old: newWithTensor, params: tensor, returns: tensor, aten: aten_compat::alias($0)}
            - {old: set, params: "tensor, tensor", aten: aten_compat::share($0*)}
            - {old: newView, params: "tensor, dense sizes", returns: tensor, aten: $0.view(aten_compat::as_sizes($1))}
            - {old: newExpand, params: "tensor, dense sizes", returns: tensor, aten: $0.expand(aten_compat::as_sizes($1))}
            - {old: expand, params: "tensor, tensor, dense sizes", aten: $0.set_($1.expand(aten_compat::as_sizes($2)))}

    - headers: aten_compat/tensor.h
      rows:
        - {old: new, params: "", returns: tensor, aten: aten_compat::empty<$T>($D)}
        - {old: freeCopyTo, params: "tensor, written tensor", aten: "aten_compat::copy($1, $0)"}
        - {old: checkGPU, devices: cuda, since: 2015, params: "int, tensor, ...", returns: bool,
           aten: aten_compat::on_current_device($1*), given: "tensor, tensor",
           example: "return $O(state, 2, $0, $1);"}
        - {old: sizeDesc, params: tensor, returns: long, aten: aten_compat::describe_sizes($0),
           until: 2018-07, forms: [{devices: cpu, example: "return digest($O($0).str);"},
                                   {devices: cuda, example: "return digest($O(state, $0).str);"}]}

    - since: 2018-06
      headers: aten_compat/views.h
      returns: long
      rows:
        - {old: nDimensionLegacyAll, params: tensor, aten: aten_compat::dims($0)}
        - {old: _nDimension, params: tensor, aten: aten_compat::dims($0), until: 2018-07,
           unrun: only PyTorch 0.4.1 had it; it is nDimensionLegacyAll's first name}
        - {old: nDimensionLegacyNoScalars, params: tensor, aten: aten_compat::dims_no_scalars($0)}
        - {old: sizeLegacyNoScalars=size strideLegacyNoScalars=stride, params: "tensor, dim",
           aten: aten_compat::$N($0*),
           forms: [{devices: cpu, example: "return THTensor_$NLegacyNoScalars($0, $1);"},
                   {devices: cuda, unrun: it needs PyTorch 1.0's THC and a GPU of its time}]}

    - forms:
        - {until: 2018-07, aten: aten_compat::resize($0*), headers: aten_compat/tensor.h}
        - {since: 2018-08, aten: "$0.resize_({$1*})"}
      rows:
        - {old: resize1d, params: "resized tensor, size"}
        - {old: resize2d, params: "resized tensor, size, size"}
        - {old: resize3d, params: "resized tensor, size, size, size"}
        - {old: resize4d, params: "resized tensor, size, size, size, size"}
        - {old: resize5d, params: "resized tensor, size, size, size, size, size"}
    - params: resized tensor, dim, longs, longs?
      headers: aten_compat/tensor.h
      rows:
        - {old: resizeNd, until: 2018-07, aten: aten_compat::resize_nd($0*)}
        - {old: resizeNd, since: 2018-08, aten: aten_compat::resize_strided($0*), headers: aten_compat/strided.h}
        - {old: rawResize, until: 2016, aten: aten_compat::resize_nd($0*),
           unrun: no oracle exports it; it is resizeNd's first name}
    - returns: resized tensor
      headers: aten_compat/tensor.h
      forms:
        - {until: 2018-07, aten: "aten_compat::empty<$T>($D, $0*)"}
        - {since: 2018-08, aten: "aten_compat::empty<$T>($D).resize_({$0*})"}
      rows:
        - {old: newWithSize1d, params: size}
        - {old: newWithSize2d, params: "size, size"}
        - {old: newWithSize3d, params: "size, size, size"}
        - {old: newWithSize4d, params: "size, size, size, size"}

    - returns: tensor
      aten: $0.$N($1*)
      rows:
        - {old: newSelect=select, params: "tensor, dim, long"}
        - {old: newNarrow=narrow, params: "tensor, dim, long, long"}
        - {old: newTranspose=transpose, params: "tensor, dim, dim"}
        - {old: newUnfold=unfold, params: "tensor, dim, step, step"}

    # These re-point their first tensor for every holder of it. A null source means that tensor.
    - forms:
        - {when: $1 == null, aten: $0.set_($0.$N($2*))}
        - {when: $1 == $0, aten: $0.set_($0.$N($2*))}
        - {aten: aten_compat::$N($0*), headers: aten_compat/views.h}
      rows:
        - {old: select, params: "tensor, tensor?, dim, long"}
        - {old: narrow, params: "tensor, tensor?, dim, long, long"}
        - {old: transpose, params: "tensor, tensor?, dim, dim"}
        - {old: unfold, params: "tensor, tensor?, dim, step, step"}
        - {old: unsqueeze1d=unsqueeze, params: "tensor, tensor?, dim"}
    - headers: aten_compat/views.h
      rows:
        - forms:
            - {until: 2018-07, aten: aten_compat::squeeze($0*)}
            - {since: 2018-08, aten: aten_compat::squeeze_to_scalar($0*)}
          rows:
            - {old: squeeze, params: "tensor, tensor?"}
            - {old: squeeze1d, params: "tensor, tensor?, dim"}
        - {old: isSetTo, params: "tensor, tensor", returns: bool, aten: aten_compat::is_set_to($0*)}

    # On the host an element is read in place, as loops over them would be slow through ATen.
    - devices: cpu
      headers: aten_compat/tensor.h
      rows:
        - returns: real
          aten: aten_compat::element<$T>($0*)
          rows:
            - {old: get1d, params: "1d tensor, dim"}
            - {old: get2d, params: "2d tensor, dim, dim"}
            - {old: get3d, params: "3d tensor, dim, dim, dim"}
            - {old: get4d, params: "4d tensor, dim, dim, dim, dim"}
            - until: 2018-05
              rows:
                - {old: fastGet1d, params: "1d tensor, long", example: "return THTensor_$N($0, 0);"}
                - {old: fastGet2d, params: "2d tensor, long, long", example: "return THTensor_$N($0, $0->size[0] - 1, 0);"}
                - {old: fastGet3d, params: "3d tensor, long, long, long",
                   example: "return THTensor_$N($0, 0, $0->size[1] - 1, 0);"}
                - {old: fastGet4d, params: "4d tensor, long, long, long, long",
                   example: "return THTensor_$N($0, 0, 0, $0->size[2] - 1, 0);"}
        - {old: set1d, params: "1d tensor, dim, real", aten: "aten_compat::element<$T>($0, $1) = $2"}
        - {old: set2d, params: "2d tensor, dim, dim, real", aten: "aten_compat::element<$T>($0, $1, $2) = $3"}
        - {old: set3d, params: "3d tensor, dim, dim, dim, real",
           aten: "aten_compat::element<$T>($0, $1, $2, $3) = $4"}
        - {old: set4d, params: "4d tensor, dim, dim, dim, dim, real",
           aten: "aten_compat::element<$T>($0, $1, $2, $3, $4) = $5"}
        - until: 2018-05
          rows:
            - {old: fastSet1d, params: "1d tensor, long, any", example: "THTensor_$N($0, 0, 7);",
               aten: "aten_compat::element<$T>($0, $1) = $2"}
            - {old: fastSet2d, params: "2d tensor, long, long, any", example: "THTensor_$N($0, $0->size[0] - 1, 0, 7);",
               aten: "aten_compat::element<$T>($0, $1, $2) = $3"}
            - {old: fastSet3d, params: "3d tensor, long, long, long, any",
               example: "THTensor_$N($0, 0, $0->size[1] - 1, 0, 7);", aten: "aten_compat::element<$T>($0, $1, $2, $3) = $4"}
            - {old: fastSet4d, params: "4d tensor, long, long, long, long, any",
               example: "THTensor_$N($0, 0, 0, $0->size[2] - 1, 0, 7);",
               aten: "aten_compat::element<$T>($0, $1, $2, $3, $4) = $5"}
    - devices: cuda
      rows:
        - returns: real
          rows:
            - {old: get1d, params: "1d tensor, dim", aten: "$0[$1].item<$T>()"}
            - {old: get2d, params: "2d tensor, dim, dim", aten: "$0[$1][$2].item<$T>()"}
            - {old: get3d, params: "3d tensor, dim, dim, dim", aten: "$0[$1][$2][$3].item<$T>()"}
            - {old: get4d, params: "4d tensor, dim, dim, dim, dim", aten: "$0[$1][$2][$3][$4].item<$T>()"}
        - {old: set1d, params: "1d tensor, dim, real", aten: "$0[$1].fill_($2)"}
        - {old: set2d, params: "2d tensor, dim, dim, real", aten: "$0[$1][$2].fill_($3)"}
        - {old: set3d, params: "3d tensor, dim, dim, dim, real", aten: "$0[$1][$2][$3].fill_($4)"}
        - {old: set4d, params: "4d tensor, dim, dim, dim, dim, real", aten: "$0[$1][$2][$3][$4].fill_($5)"}

# The fields that the structs had until 2018. $0 is the pointer, and $1 the subscript.
- rule: tensor/field
  until: 2018-05
  headers: aten_compat/storage.h
  returns: long
  rows:
    - prefix: THTensor->
      rows:
        - old: size stride
          headers: ATen/core/Tensor.h
          given: 2d tensor
          forms:
            - {params: "tensor, long", aten: $0.$N($1), example: "return $0->$N[1];"}
            - {params: tensor, aten: $0.$Ns().data(), example: "const long *all = $0->$N; return all[1];"}
        - {old: nDimension, params: tensor, aten: aten_compat::dims($0), headers: aten_compat/tensor.h,
           example: return $0->$N;}
        - {old: storageOffset, params: tensor, aten: $0.storage_offset(), headers: ATen/core/Tensor.h,
           example: return $0->$N;}
        - {old: storage, params: tensor, aten: aten_compat::storage_or_null($0), given: "tensor, tensor",
           example: return 2 * ($0->$N == $1->$N) + !$0->$N;}
    - prefix: THStorage->
      params: storage
      rows:
        - {old: size, aten: aten_compat::storage_size($0), example: return $0->$N;}
        - {old: data, aten: aten_compat::storage_data<$T>($0), returns: reals, example: return $0->$N;}
        - {old: data-of-any-dtype, aten: aten_compat::data_of($0), headers: aten_compat/tensor.h,
           unrun: "it is for a macro that serves several dtypes, and the programs have none"}

# What stands for the operators on pointers.
- rule: tensor/null
  returns: bool
  rows:
    - {old: tensor-test, params: "tensor?", aten: $0.defined(), example: return $0 != NULL;}
    - {old: tensor-comparison, params: "tensor?, tensor?", aten: $0.is_same($1), example: return $0 == $1;}
    - {old: storage-comparison, params: "storage?, storage?", aten: "aten_compat::same_storage($0, $1)",
       headers: aten_compat/storage.h, example: return $0 == $1;}
