// The ported side: the installed PyTorch.
#include "Side.h"

#include "aten_compat/no_storage.h"

#include <ATen/Parallel.h>

#include <cstring>
#include <map>

#ifdef ROWS_CUDA
#include <c10/cuda/CUDAException.h>
#endif

namespace rows {
namespace {

at::TensorOptions optionsOf(const Kind &kind) {
  static const std::map<std::string, at::ScalarType> Dtypes = {
      {"Byte", at::kByte}, {"Char", at::kChar}, {"Short", at::kShort}, {"Int", at::kInt},
      {"Long", at::kLong}, {"Half", at::kHalf}, {"Float", at::kFloat}, {"Double", at::kDouble}};
  return at::dtype(Dtypes.at(kind.dtype)).device(kind.isCuda ? at::kCUDA : at::kCPU);
}

/// It also checks that the port has kept the dtype and the device.
const at::Tensor &tensorOf(const Kind &kind, Handle handle) {
  const at::Tensor &tensor = *static_cast<at::Tensor *>(handle);
  TORCH_CHECK(tensor.dtype() == optionsOf(kind).dtype() && tensor.is_cuda() == kind.isCuda,
              "the result is a ", tensor.toString());
  return tensor;
}

} // namespace

void startLibrary() { at::set_num_threads(1); }

bool hasScalars() { return true; }

void copyBytes([[maybe_unused]] const Kind &kind, void *to, const void *from, size_t bytes) {
#ifdef ROWS_CUDA
  if (kind.isCuda) {
    C10_CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    return;
  }
#endif
  std::memcpy(to, from, bytes);
}

Handle newStorage(const Kind &kind, int64_t size) {
  return new at::Tensor(at::empty({size}, optionsOf(kind)));
}

int64_t sizeOf(const Kind &kind, Handle storage) {
  const at::Tensor &flat = tensorOf(kind, storage);
  return static_cast<int64_t>(flat.storage().nbytes() / flat.itemsize());
}

char *dataOf(const Kind &kind, Handle storage) {
  return static_cast<char *>(tensorOf(kind, storage).storage().mutable_data());
}

const void *identityOf(Handle storage) {
  return storage ? static_cast<at::Tensor *>(storage)->storage().unsafeGetStorageImpl() : nullptr;
}

Handle newTensor(const Kind &kind, Handle storage, const Layout &layout) {
  if (!storage)
    return new at::Tensor(aten_compat::without_storage(optionsOf(kind)));
  return new at::Tensor(
      at::empty({0}, optionsOf(kind))
          .set_(tensorOf(kind, storage).storage(), layout.offset, layout.sizes, layout.strides));
}

Layout layoutOf(const Kind &kind, Handle handle) {
  const at::Tensor &tensor = tensorOf(kind, handle);
  return {tensor.storage_offset(), tensor.sizes().vec(), tensor.strides().vec()};
}

Handle storageOf(const Kind &, Handle tensor) { return tensor; }

void *newArray(const std::vector<Handle> &tensors) {
  auto *array = new at::Tensor[tensors.size()];
  for (size_t i = 0; i < tensors.size(); ++i)
    array[i] = *static_cast<at::Tensor *>(tensors[i]);
  return array;
}

} // namespace rows
