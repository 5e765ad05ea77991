# Functions of whole tensors: series, products, reductions and indexing.
- rule: tensor/call
  prefix: THTensor_
  headers: aten_compat/tensor.h
  rows:
    - until: 2018-07
      rows:
        - {old: zeros, params: "tensor, sizes", aten: "aten_compat::resize_to($0, $1).zero_()"}
        - {old: ones, params: "tensor, sizes", aten: "aten_compat::resize_to($0, $1).fill_(1)"}
        - {old: reshape, params: "out tensor, tensor, sizes", aten: "aten_compat::copy(aten_compat::resize_to($0, $2), $1)"}
    - {old: eye, params: "tensor, step, size", aten: aten_compat::eye($0*)}
    - caveat: rounding
      headers: ATen/ops/$N.h aten_compat/tensor.h
      rows:
        - {old: range arange, params: "tensor, accreal, accreal, accreal",
           aten: "aten_compat::refill($0, at::$N($1*, $0.options()))"}
        - {old: linspace, params: "tensor, real, real, size", dtypes: floating_point,
           aten: "aten_compat::refill($0, at::linspace($1*, $0.options()))"}
        - {old: logspace, params: "tensor, real, real, size", dtypes: floating_point,
           aten: "aten_compat::refill($0, at::logspace($1*, 10, $0.options().dtype(at::kDouble)))"}

    - devices: cuda
      caveat: random
      unrun: no two generators give the same numbers
      rows:
        - {old: uniform normal cauchy, params: "tensor, double, double", aten: $0.$N_($1*)}
        - {old: bernoulli exponential, params: "tensor, double", aten: $0.$N_($1)}
        - {old: rand=uniform randn=normal, params: "tensor, sizes", aten: "aten_compat::resize_to($0, $1).$N_()"}

    # (out, beta, in, alpha, a, b) became (out, in, a, b, beta, alpha) in 2019.
    - caveat: rounding
      dtypes: floating_point
      rows:
        - until: 2019-08
          forms:
            - {when: $2 == $0, aten: "$0.$N_($4, $5, $1, $3)", headers: ATen/core/Tensor.h}
            - {aten: "aten_compat::assign($0, $2.$N($4, $5, $1, $3))"}
          rows:
            - {old: addmv, params: "out tensor, real, 1d tensor, real, 2d tensor, 1d tensor"}
            - {old: addmm, params: "out tensor, real, 2d tensor, real, 2d tensor, 2d tensor"}
            - {old: addr, params: "out tensor, real, 2d tensor, real, dense 1d tensor, dense 1d tensor"}
            - {old: addbmm, params: "out tensor, real, 2d tensor, real, 3d tensor, 3d tensor"}
            - {old: baddbmm, params: "out tensor, real, 3d tensor, real, 3d tensor, 3d tensor"}
            - devices: cpu
              dtypes: integral
              rows:
                - {old: addmv, params: "out tensor, real, 1d tensor, real, 2d tensor, 1d tensor"}
                - {old: addmm, params: "out tensor, real, 2d tensor, real, 2d tensor, 2d tensor"}
                - {old: addr, params: "out tensor, real, 2d tensor, real, dense 1d tensor, dense 1d tensor"}
                - {old: addbmm, params: "out tensor, real, 2d tensor, real, 3d tensor, 3d tensor"}
                - {old: baddbmm, params: "out tensor, real, 3d tensor, real, 3d tensor, 3d tensor"}
        - {old: addmm addmv addr addbmm baddbmm, params: "out tensor, tensor, tensor, tensor, real, real",
           since: 2019-09, aten: "aten_compat::assign($0, $1.$N($2*))",
           unrun: "no oracle is as late as PyTorch 1.3, which has this order"}
        - devices: cuda
          dtypes: Float
          until: 2014
          rows:
            - {old: addmv, params: "1d tensor, real, real, 2d tensor, out 1d tensor", aten: "$0.addmv_($3, $4, $1, $2)"}
            - {old: addmm, params: "out 2d tensor, real, real, 2d tensor, 2d tensor", aten: "$0.addmm_($3, $4, $1, $2)"}
            - {old: addr, params: "2d tensor, real, dense 1d tensor, dense 1d tensor", aten: "$0.addr_($2, $3, 1, $1)"}
    - {old: cross, params: "out tensor, tensor, tensor, int", caveat: rounding,
       aten: "aten_compat::assign($0, aten_compat::cross($1*))"}
    - {old: renorm, params: "tensor, tensor, power, dim, power", dtypes: floating_point, caveat: rounding,
       aten: "aten_compat::assign($0, $1.renorm($2*))"}

    - params: tensor
      returns: accreal
      caveat: rounding
      rows:
        - {old: sumall, aten: aten_compat::sum<$A>($0)}
        - {old: prodall, aten: $0.prod(aten_compat::dtype_of<$A>).item<$A>()}
        - {old: trace, aten: aten_compat::sum<$A>($0.diagonal())}
        - {old: meanall, aten: aten_compat::sum<$A>($0) / $0.numel(),
           forms: [{devices: cpu, dtypes: floating_point}, {devices: cuda}]}
        - old: dot
          params: tensor, tensor
          aten: aten_compat::sum<$A>($0.flatten().mul($1.flatten()))
          forms:
            - {dtypes: floating_point}
            - {dtypes: integral, devices: cpu, caveat: other, note: a sum that overflows the element type differs}
        - dtypes: floating_point
          headers: ATen/core/Tensor.h
          rows:
            - {old: normall, params: "tensor, power", aten: $0.norm($1).item<$A>()}
            - {old: dist, params: "tensor, tensor, power", aten: "$0.dist($1.reshape_as($0), $2).item<$A>()"}
            - {old: varall=var stdall=std, until: 2017-06, aten: $0.$N().item<$A>()}
            - {old: varall=var stdall=std, since: 2017-07, params: "tensor, bool", aten: $0.$N(!$1).item<$A>()}
    - {old: minall=min maxall=max medianall=median, params: tensor, returns: real, caveat: nan,
       aten: $0.$N().item<$T>(), headers: ATen/core/Tensor.h}

    # A reduction kept its dimension until May 2017, and then took `keepdim`.
    - until: 2017-04
      caveat: rounding
      aten: aten_compat::assign($0, $1.$N($2, true))
      rows:
        - {old: sum prod, params: "out tensor, tensor, dim"}
        - dtypes: floating_point
          rows:
            - {old: mean, params: "out tensor, tensor, dim"}
            - {old: norm, params: "out tensor, tensor, power, dim", aten: "aten_compat::assign($0, $1.norm($2, $3, true))"}
            - {old: var std, params: "out tensor, tensor, dim, bool", aten: "aten_compat::assign($0, $1.$N($2, !$3, true))"}
        - {old: max min median, params: "out tensor, out indices, tensor, dim", caveat: ties,
           aten: "aten_compat::assign($0, $1, $2.$N($3, true))"}
    # Until PyTorch 0.4.1, a vector reduced to a vector of one element.
    - caveat: rounding
      rows:
        - params: dense out tensor, tensor, dim, bool
          forms:
            - {since: 2017-05, until: 2018-07, aten: "aten_compat::assign($0, $1.$N($2, $3))"}
            - {since: 2018-08, aten: "aten_compat::store($0, at::atleast_1d($1).$N($2, $3))",
               headers: ATen/ops/atleast_1d.h aten_compat/values.h}
          rows:
            - {old: sum prod}
            - {old: mean, dtypes: floating_point}
        - old: norm
          params: dense out tensor, tensor, power, dim, bool
          dtypes: floating_point
          forms:
            - {since: 2017-05, until: 2018-07, aten: "aten_compat::assign($0, $1.norm($2*))"}
            - {since: 2018-08, aten: "aten_compat::store($0, at::atleast_1d($1).norm($2*))",
               headers: ATen/ops/atleast_1d.h aten_compat/values.h}
        - old: var std
          params: dense out tensor, tensor, dim, bool, bool
          dtypes: floating_point
          forms:
            - {since: 2017-05, until: 2018-07, aten: "aten_compat::assign($0, $1.$N($2, !$3, $4))"}
            - {since: 2018-08, aten: "aten_compat::store($0, at::atleast_1d($1).$N($2, !$3, $4))",
               headers: ATen/ops/atleast_1d.h aten_compat/values.h}
        - {old: cumsum cumprod, params: "tensor, tensor, dim", aten: "aten_compat::store($0, $1.$N($2))",
           headers: aten_compat/values.h}
    - caveat: ties
      rows:
        - old: max min median
          params: dense out tensor, dense out indices, tensor, dim, bool
          forms:
            - {since: 2017-05, until: 2018-07, aten: "aten_compat::assign($0, $1, $2.$N($3, $4))"}
            - {since: 2018-08, aten: "aten_compat::store($0, $1, at::atleast_1d($2).$N($3, $4))",
               headers: ATen/ops/atleast_1d.h aten_compat/values.h}
        - headers: aten_compat/values.h
          rows:
            # TH's stepped through the indices with the stride of the values.
            - {old: sort, params: "dense out tensor, dense out indices, tensor, dim, bool",
               aten: "aten_compat::store($0, $1, $2.sort($3, $4))"}
            - {old: topk, params: "out tensor, out indices, tensor, step, dim, bool, bool",
               given: "out tensor, out indices, tensor, step, dim, bool, step",
               aten: "aten_compat::store($0, $1, $2.topk($3, $4, $5, true))"}

    - headers: aten_compat/values.h
      rows:
        - {old: cat, until: 2018-07, params: "out tensor, tensor, tensor, int", aten: "aten_compat::cat($0, {$1, $2}, $3)"}
        - {old: catArray, until: 2018-07, params: "out tensor, tensors, step, int",
           aten: "aten_compat::cat($0, at::TensorList($1, $2), $3)"}
        - {old: cat, since: 2018-08, params: "out tensor, tensor, tensor, dim", aten: "aten_compat::join($0, {$1, $2}, $3)"}
        - {old: catArray, since: 2018-08, params: "out tensor, tensors, step, dim",
           aten: "aten_compat::join($0, at::TensorList($1, $2), $3)"}
    - {old: tril, until: 2018-07, params: "tensor, tensor, long", aten: "aten_compat::assign($0, $1.tril($2))"}
    - {old: triu, params: "tensor, tensor, long", aten: "aten_compat::assign($0, $1.triu($2))"}
    - {old: diag, params: "out tensor, tensor, int", aten: "aten_compat::assign($0, at::atleast_1d($1).diag($2))",
       headers: ATen/ops/atleast_1d.h aten_compat/tensor.h}

    - caveat: indices
      rows:
        - {old: nonzero, params: "dense out indices, tensor", aten: "aten_compat::assign($0, $1.nonzero())"}
        - {old: indexSelect, params: "out tensor, tensor, dim, 1d indices",
           aten: "aten_compat::store($0, $1.index_select($2, $3))", headers: aten_compat/values.h}
        - {old: gather, params: "alike tensor, tensor, dim, alike indices",
           aten: "aten_compat::store($0, $1.gather($2, $3))", headers: aten_compat/values.h}
        - aten: $0.$N_($1*)
          headers: ATen/core/Tensor.h
          rows:
            - params: alike 3d tensor, dim, alike 1d indices, alike 3d tensor
              rows:
                - {old: indexCopy=index_copy}
                # A GPU's atomic sums flush subnormal numbers, and lose the sign of a zero.
                - {old: indexAdd=index_add, forms: [{devices: cpu}, {devices: cuda, caveat: rounding}]}
            - {old: indexFill=index_fill, params: "tensor, dim, 1d indices, real"}
            - {old: scatter scatterAdd=scatter_add, params: "alike tensor, dim, alike indices, alike tensor"}
            - {old: scatterFill=scatter, params: "tensor, dim, indices, real"}
    - {old: maskedFill, params: "tensor, mask, real", aten: "$0.masked_fill_($1.ne(0).reshape_as($0), $2)",
       headers: ATen/core/Tensor.h,
       forms: [{until: 2018-07}, {since: 2018-08, given: "alike tensor, alike mask, real"}]}
    - {old: maskedCopy, params: "alike tensor, mask, tensor", aten: "$0.masked_scatter_($1.ne(0).reshape_as($0), $2)",
       headers: ATen/core/Tensor.h}
    - {old: maskedSelect, params: "dense out tensor, tensor, mask",
       aten: "aten_compat::assign($0, $1.masked_select($2.ne(0).reshape_as($1)))"}
