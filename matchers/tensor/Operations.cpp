#include "matchers/tensor/Operations.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm::tensor {
namespace {

struct Row {
  /// Separated by spaces.
  StringRef names;
  /// How many arguments it takes after the state. `Any` leaves that to the compiler.
  size_t count;
  StringRef pattern;
  StringRef caveat;
};

constexpr size_t Any = -1;
constexpr StringRef Rounds = "rounding may differ",
                    Nan = "ATen passes a NaN on, where TH could drop it",
                    Random = "it draws from PyTorch's generator, so the numbers differ",
                    Halves = "halves go away from zero, as they did until PyTorch 1.0",
                    Index = "indices count from 0, where Lua Torch counted from 1",
                    Ties = "indices count from 0, and ties may fall differently";

// `ac::` is short for `aten_compat::`. Most shorter forms are the in-place ones of 2014.
// clang-format off
constexpr Row Tensors[] = {
    {"data", 1, "$0.data_ptr<$T>()"},
    {"size sizeLegacyNoScalars", 2, "$0.size($1)"},
    {"stride strideLegacyNoScalars", 2, "$0.stride($1)"},
    {"nDimension nDimensionLegacyAll _nDimension", 1, "ac::dims($0)"},
    {"dim nDimensionLegacyNoScalars", 1, "$0.dim()"},
    {"nElement numel", 1, "$0.numel()"},
    {"isContiguous", 1, "$0.is_contiguous()"},
    {"isSameSizeAs", 2, "$0.is_same_size($1)"},
    {"isSetTo", 2, "$0.is_set_to($1)"},
    {"isSize", 2, "$0.sizes().equals(ac::as_sizes($1))"},
    {"storage", 1, "ac::storage_of($0)"},
    {"storageOffset", 1, "$0.storage_offset()"},
    {"getDevice", 1, "ac::gpu_of($0)"},
    {"checkGPU", Any, "ac::on_current_device($1*)"},
    {"sizeDesc", 1, "ac::describe_sizes($0)"},
    {"newSizeOf", 1, "ac::as_list($0.sizes())"},
    {"newStrideOf", 1, "ac::as_list($0.strides())"},

    {"new", 0, "ac::empty<$T>($D)"},
    {"newWithSize1d newWithSize2d newWithSize3d newWithSize4d", Any, "ac::empty<$T>($D, $0*)"},
    {"newWithSize", 2, "ac::resize_to(ac::empty<$T>($D), $0, $1)"},
    {"newContiguous", 1, "$0.contiguous()"},
    {"newClone", 1, "$0.clone(at::MemoryFormat::Contiguous)"},
    {"newWithTensor", 1, "$0.alias()"},
    {"newSelect", 3, "$0.select($1, $2)"},
    {"newNarrow", 4, "$0.narrow($1, $2, $3)"},
    {"newTranspose", 3, "$0.transpose($1, $2)"},
    {"newUnfold", 4, "$0.unfold($1, $2, $3)"},
    {"newView", 2, "$0.view(ac::as_sizes($1))"},
    {"newExpand", 2, "$0.expand(ac::as_sizes($1))"},
    {"newWithStorage", 4, "ac::resize_to(ac::view($0, $1), $2, $3)"},
    {"newWithStorage1d newWithStorage2d newWithStorage3d newWithStorage4d", Any, "ac::view($0*)"},
    {"freeCopyTo", 2, "ac::copy($1, $0)"},

    {"resize1d resize2d resize3d resize4d resize5d", Any, "ac::resize($0, $1*)"},
    {"resize", 3, "ac::resize_to($0, $1, $2)"},
    {"resizeNd rawResize", 4, "ac::resize_nd($0, $1, $2, $3)"},
    {"resizeAs", 2, "$0.resize_as_($1)"},
    {"set", 2, "$0.set_($1)"},
    {"setStorage", 5, "$0.set_(ac::resize_to(ac::view($1, $2), $3, $4))"},
    {"setStorage1d setStorage2d setStorage3d setStorage4d", Any, "$0.set_(ac::view($1*))"},
    {"select", 4, "$0.set_($1.select($2, $3))"},
    {"narrow", 5, "$0.set_($1.narrow($2, $3, $4))"},
    {"transpose", 4, "$0.set_($1.transpose($2, $3))"},
    {"unfold", 5, "$0.set_($1.unfold($2, $3, $4))"},
    {"squeeze", 2, "$0.set_(at::atleast_1d($1.squeeze()))"},
    {"squeeze1d", 3, "$0.set_(at::atleast_1d($1.squeeze($2)))"},
    {"unsqueeze1d", 3, "$0.set_($1.unsqueeze($2))"},
    {"expand", 3, "$0.set_($1.expand(ac::as_sizes($2)))"},

    {"get1d", 2, "$0[$1].item<$T>()"},
    {"get2d", 3, "$0[$1][$2].item<$T>()"},
    {"get3d", 4, "$0[$1][$2][$3].item<$T>()"},
    {"get4d", 5, "$0[$1][$2][$3][$4].item<$T>()"},
    {"set1d", 3, "$0[$1].fill_($2)"},
    {"set2d", 4, "$0[$1][$2].fill_($3)"},
    {"set3d", 5, "$0[$1][$2][$3].fill_($4)"},
    {"set4d", 6, "$0[$1][$2][$3][$4].fill_($5)"},

    {"fill", 2, "$0.fill_($1)"},
    {"zero", 1, "$0.zero_()"},
    {"zeros", 2, "ac::resize_to($0, $1).zero_()"},
    {"ones", 2, "ac::resize_to($0, $1).fill_(1)"},
    {"zerosLike", 2, "$0.resize_as_($1).zero_()"},
    {"onesLike", 2, "$0.resize_as_($1).fill_(1)"},
    {"eye", 3, "ac::eye($0, $1, $2)"},
    {"range", 4, "ac::refill($0, at::range($1, $2, $3, $0.options()))", Rounds},
    {"arange", 4, "ac::refill($0, at::arange($1, $2, $3, $0.options()))", Rounds},
    {"linspace", 4, "ac::refill($0, at::linspace($1, $2, $3, $0.options()))", Rounds},
    {"logspace", 4, "ac::refill($0, at::logspace($1, $2, $3, 10, $0.options()))", Rounds},
    {"reshape", 3, "ac::copy(ac::resize_to($0, $2), $1)"},
    {"copy", 2, "ac::copy($0, $1)"},
    {"equal", 2, "ac::equal($0, $1)"},
    {"uniform", 3, "$0.uniform_($1, $2)", Random},
    {"normal", 3, "$0.normal_($1, $2)", Random},
    {"bernoulli", 2, "$0.bernoulli_($1)", Random},
    {"exponential", 2, "$0.exponential_($1)", Random},
    {"cauchy", 3, "$0.cauchy_($1, $2)", Random},
    {"rand", 2, "ac::resize_to($0, $1).uniform_()", Random},
    {"randn", 2, "ac::resize_to($0, $1).normal_()", Random},

    {"add", 2, "$0.add_($1)"},
    {"mul", 2, "$0.mul_($1)"},
    {"cadd", 3, "$0.add_($2.reshape_as($0), $1)", Rounds},
    {"cmul", 2, "$0.mul_($1.reshape_as($0))"},
    {"div", 2, "ac::assign($0, ac::divide($0, $1))", Rounds},
    {"div", 3, "ac::assign($0, ac::divide($1, $2))", Rounds},
    {"cdiv", 2, "ac::assign($0, ac::divide($0, $1.reshape_as($0)))"},
    {"cdiv", 3, "ac::assign($0, ac::divide($1, $2.reshape_as($1)))"},
    {"round", 2, "ac::assign($0, ac::round($1))", Halves},
    {"tpow", 3, "ac::assign($0, at::pow($1, $2))", Rounds},
    {"cross", 4, "ac::assign($0, ac::cross($1, $2, $3))", Rounds},
    {"renorm", 5, "ac::assign($0, $1.renorm($2, $3, $4))", Rounds},
    {"addmm", 5, "$0.addmm_($3, $4, $1, $2)", Rounds},
    {"addmv", 5, "$0.addmv_($3, $4, $1, $2)", Rounds},
    {"addr", 4, "$0.addr_($2, $3, 1, $1)", Rounds},

    {"dot", 2, "ac::sum<$A>($0.flatten().mul($1.flatten()))", Rounds},
    {"sumall", 1, "ac::sum<$A>($0)", Rounds},
    {"meanall", 1, "(ac::sum<$A>($0) / $0.numel())", Rounds},
    {"prodall", 1, "$0.prod().item<$A>()", Rounds},
    {"normall", 2, "$0.norm($1).item<$A>()", Rounds},
    {"varall", 1, "$0.var().item<$A>()", Rounds},
    {"varall", 2, "$0.var(!bool($1)).item<$A>()", Rounds},
    {"stdall", 1, "$0.std().item<$A>()", Rounds},
    {"stdall", 2, "$0.std(!bool($1)).item<$A>()", Rounds},
    {"dist", 3, "$0.dist($1.reshape_as($0), $2).item<$A>()", Rounds},
    {"trace", 1, "$0.trace().item<$A>()", Rounds},
    {"medianall", 1, "$0.median().item<$T>()", Nan},
    {"minall", 1, "$0.min().item<$T>()", Nan},
    {"maxall", 1, "$0.max().item<$T>()", Nan},
    {"sum", 3, "ac::assign($0, $1.sum($2, true))", Rounds},
    {"sum", 4, "ac::assign($0, $1.sum($2, $3))", Rounds},
    {"mean", 3, "ac::assign($0, $1.mean($2, true))", Rounds},
    {"mean", 4, "ac::assign($0, $1.mean($2, $3))", Rounds},
    {"prod", 3, "ac::assign($0, $1.prod($2, true))", Rounds},
    {"prod", 4, "ac::assign($0, $1.prod($2, $3))", Rounds},
    {"norm", 4, "ac::assign($0, $1.norm($2, $3, true))", Rounds},
    {"norm", 5, "ac::assign($0, $1.norm($2, $3, $4))", Rounds},
    {"var", 4, "ac::assign($0, $1.var($2, !bool($3), true))", Rounds},
    {"var", 5, "ac::assign($0, $1.var($2, !bool($3), $4))", Rounds},
    {"std", 4, "ac::assign($0, $1.std($2, !bool($3), true))", Rounds},
    {"std", 5, "ac::assign($0, $1.std($2, !bool($3), $4))", Rounds},
    {"cumsum", 3, "ac::assign($0, $1.cumsum($2))", Rounds},
    {"cumprod", 3, "ac::assign($0, $1.cumprod($2))", Rounds},
    {"max", 4, "ac::assign($0, $1, $2.max($3, true))", Ties},
    {"max", 5, "ac::assign($0, $1, $2.max($3, $4))", Ties},
    {"min", 4, "ac::assign($0, $1, $2.min($3, true))", Ties},
    {"min", 5, "ac::assign($0, $1, $2.min($3, $4))", Ties},
    {"median", 4, "ac::assign($0, $1, $2.median($3, true))", Ties},
    {"median", 5, "ac::assign($0, $1, $2.median($3, $4))", Ties},
    {"sort", 5, "ac::assign($0, $1, $2.sort($3, $4))", Ties},
    {"topk", 7, "ac::assign($0, $1, $2.topk($3, $4, $5, $6))", Ties},

    {"cat", 4, "ac::assign($0, at::cat({$1, $2}, $3))"},
    {"catArray", 4, "ac::assign($0, at::cat(at::TensorList($1, $2), $3))"},
    {"tril", 3, "ac::assign($0, $1.tril($2))"},
    {"triu", 3, "ac::assign($0, $1.triu($2))"},
    {"diag", 3, "ac::assign($0, $1.diag($2))"},
    {"nonzero", 2, "ac::assign($0, $1.nonzero())", Index},
    {"indexSelect", 4, "ac::assign($0, $1.index_select($2, $3))", Index},
    {"gather", 4, "ac::assign($0, $1.gather($2, $3))", Index},
    {"indexCopy", 4, "$0.index_copy_($1, $2, $3)", Index},
    {"indexAdd", 4, "$0.index_add_($1, $2, $3)", Index},
    {"indexFill", 4, "$0.index_fill_($1, $2, $3)", Index},
    {"scatter scatterFill", 4, "$0.scatter_($1, $2, $3)", Index},
    {"scatterAdd", 4, "$0.scatter_add_($1, $2, $3)", Index},
    {"maskedFill", 3, "$0.masked_fill_($1.ne(0).reshape_as($0), $2)"},
    {"maskedCopy", 3, "$0.masked_scatter_($1.ne(0).reshape_as($0), $2)"},
    {"maskedSelect", 3, "ac::assign($0, $1.masked_select($2.ne(0).reshape_as($1)))"},
};

// On the host an element is read in place, as loops over them would be slow through ATen.
constexpr Row HostElements[] = {
    {"get get1d get2d get3d get4d fastGet1d fastGet2d fastGet3d fastGet4d", Any, "ac::element<$T>($0*)"},
    {"set set1d fastSet1d", 3, "ac::element<$T>($0, $1) = $2"},
    {"set2d fastSet2d", 4, "ac::element<$T>($0, $1, $2) = $3"},
    {"set3d fastSet3d", 5, "ac::element<$T>($0, $1, $2, $3) = $4"},
    {"set4d fastSet4d", 6, "ac::element<$T>($0, $1, $2, $3, $4) = $5"},
};

constexpr Row Storages[] = {
    {"new", 0, "ac::empty<$T>($D)"},
    {"newWithSize", 1, "ac::empty<$T>($D, $0)"},
    {"newWithSize1 newWithSize2 newWithSize3 newWithSize4", Any, "ac::list<$T>($D, $0*)"},
    {"data", 1, "$0.data_ptr<$T>()"},
    {"size", 1, "$0.numel()"},
    {"get", 2, "$0[$1].item<$T>()"},
    {"set", 3, "$0[$1].fill_($2)"},
    {"fill", 2, "$0.fill_($1)"},
    {"resize", 2, "ac::resize($0, $1)"},
    {"copy", 2, "ac::copy($0, $1)"},
    {"rawCopy", 2, "ac::copy_from($0, $1)"},
};

// Each takes (out, in, ...). The pattern is ATen's name, and then its arguments after `in`.
constexpr Row Elementwise[] = {
    {"abs", 2, "abs"}, {"neg", 2, "neg"}, {"sign", 2, "sign"}, {"ceil", 2, "ceil"},
    {"floor", 2, "floor"}, {"trunc", 2, "trunc"}, {"frac", 2, "frac"}, {"sqrt", 2, "sqrt"},
    {"cinv", 2, "reciprocal"}, {"rsqrt", 2, "rsqrt", Rounds}, {"exp", 2, "exp", Rounds},
    {"log", 2, "log", Rounds}, {"log1p", 2, "log1p", Rounds}, {"lgamma", 2, "lgamma", Rounds},
    {"erf", 2, "erf", Rounds}, {"sigmoid", 2, "sigmoid", Rounds}, {"sin", 2, "sin", Rounds},
    {"cos", 2, "cos", Rounds}, {"tan", 2, "tan", Rounds}, {"asin", 2, "asin", Rounds},
    {"acos", 2, "acos", Rounds}, {"atan", 2, "atan", Rounds}, {"sinh", 2, "sinh", Rounds},
    {"cosh", 2, "cosh", Rounds}, {"tanh", 2, "tanh", Rounds}, {"erfc", 2, "erfc", Rounds},
    {"expm1", 2, "expm1", Rounds}, {"log2", 2, "log2", Rounds}, {"log10", 2, "log10", Rounds},
    {"add", 3, "add $2"},
    {"sub", 3, "sub $2"},
    {"mul", 3, "mul $2"},
    {"pow", 3, "pow $2", Rounds},
    {"fmod", 3, "fmod $2"},
    {"remainder", 3, "remainder $2", Rounds},
    {"clamp", 4, "clamp $2, $3", Nan},
    {"cmaxValue", 3, "clamp_min $2", Nan},
    {"cminValue", 3, "clamp_max $2", Nan},
    {"cadd", 4, "add $3.reshape_as($1), $2", Rounds},
    {"csub", 4, "sub $3.reshape_as($1), $2", Rounds},
    {"cmul", 3, "mul $2.reshape_as($1)"},
    {"cpow", 3, "pow $2.reshape_as($1)", Rounds},
    {"cfmod", 3, "fmod $2.reshape_as($1)"},
    {"cremainder", 3, "remainder $2.reshape_as($1)", Rounds},
    {"cmax", 3, "clamp_min $2.reshape_as($1)", Nan},
    {"cmin", 3, "clamp_max $2.reshape_as($1)", Nan},
    {"atan2", 3, "atan2 $2.reshape_as($1)", Rounds},
    {"cbitand", 3, "bitwise_and $2.reshape_as($1)"},
    {"cbitor", 3, "bitwise_or $2.reshape_as($1)"},
    {"cbitxor", 3, "bitwise_xor $2.reshape_as($1)"},
    {"lerp", 4, "lerp $2.reshape_as($1), $3", Rounds},
    {"addcmul", 5, "addcmul $3.reshape_as($1), $4.reshape_as($1), $2", Rounds},
    {"addcdiv", 5, "addcdiv $3.reshape_as($1), $4.reshape_as($1), $2", Rounds},
    {"ltValue ltValueT", 3, "lt $2"}, {"ltTensor ltTensorT", 3, "lt $2.reshape_as($1)"},
    {"leValue leValueT", 3, "le $2"}, {"leTensor leTensorT", 3, "le $2.reshape_as($1)"},
    {"gtValue gtValueT", 3, "gt $2"}, {"gtTensor gtTensorT", 3, "gt $2.reshape_as($1)"},
    {"geValue geValueT", 3, "ge $2"}, {"geTensor geTensorT", 3, "ge $2.reshape_as($1)"},
    {"eqValue eqValueT", 3, "eq $2"}, {"eqTensor eqTensorT", 3, "eq $2.reshape_as($1)"},
    {"neValue neValueT", 3, "ne $2"}, {"neTensor neTensorT", 3, "ne $2.reshape_as($1)"},
};
// clang-format on

const Row *rowFor(ArrayRef<Row> table, StringRef name, size_t count) {
  const Row *row = llvm::find_if(table, [&](const Row &row) {
    size_t least = row.pattern.contains("$1") ? 2 : 1;
    return (row.count == count || (row.count == Any && count >= least)) &&
           llvm::is_contained(llvm::split(row.names, ' '), name);
  });
  return row == table.end() ? nullptr : row;
}

Operation elementwise(const Row &row, bool isInPlace) {
  auto [function, rest] = row.pattern.split(' ');
  if (isInPlace)
    return {llvm::formatv("$0.{0}_({1})", function, rest), row.caveat};
  return {llvm::formatv("at::{0}_out(ac::resize_as($0, $1), $1{1}{2})", function,
                        rest.empty() ? "" : ", ", rest),
          row.caveat};
}

/// (out, beta, in, alpha, a, b) became (out, in, a, b, beta, alpha) in 2019.
Operation product(StringRef function, Shape shape) {
  if (shape.secondIsTensor)
    return {llvm::formatv("ac::assign($0, $1.{0}($2, $3, $4, $5))", function), Rounds};
  if (shape.thirdIsFirst)
    return {llvm::formatv("$0.{0}_($4, $5, $1, $3)", function), Rounds};
  return {llvm::formatv("ac::assign($0, $2.{0}($4, $5, $1, $3))", function), Rounds};
}

} // namespace

std::optional<Operation> findOperation(const Name &name, Shape shape) {
  StringRef operation = name.operation;
  if (const Row *row = name.kind.isCuda ? nullptr : rowFor(HostElements, operation, shape.count))
    return Operation{row->pattern.str()};
  // The converting copies name their source's type.
  bool converts = operation.starts_with("copy") && operation != "copy";
  if (converts && !operation.contains("Async"))
    operation = "copy";
  if (const Row *row = rowFor(name.kind.isStorage ? ArrayRef(Storages) : ArrayRef(Tensors),
                              operation, shape.count)) {
    bool toByte = converts && (name.kind.element == "uint8_t" || name.kind.element == "real");
    return Operation{row->pattern.str(),
                     toByte ? "ATen casts a negative float to uint8 through int64" : row->caveat};
  }
  if (name.kind.isStorage)
    return std::nullopt;
  if (const Row *row = rowFor(Elementwise, operation, shape.count))
    return elementwise(*row, shape.secondIsFirst);
  if (shape.count == 6 &&
      llvm::is_contained({"addmm", "addmv", "addr", "addbmm", "baddbmm"}, operation))
    return product(operation, shape);
  return std::nullopt;
}

} // namespace thcm::tensor
