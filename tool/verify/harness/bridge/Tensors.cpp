#include "Tensors.h"

#include <c10/cuda/CUDAStream.h>

#include <map>

namespace harness::bridge {
namespace {

#ifdef THC_REFERENCE_ON_HOST
constexpr at::DispatchKey Backend = at::DispatchKey::CPU;
const at::Device Place(at::kCPU);
#else
constexpr at::DispatchKey Backend = at::DispatchKey::CUDA;
const at::Device Place(at::kCUDA, 0);
#endif

const Call *current = nullptr;

/// A storage grows into the driver's memory, as the legacy side's does.
struct ArenaAllocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    return {bytes == 0 ? nullptr : current->allocate(bytes), Place};
  }
  void copy_data(void *to, const void *from, size_t bytes) const override {
    cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
  }
} arena;

at::ScalarType scalarTypeOf(const DType &dtype) {
  static const std::map<std::string, at::ScalarType> types = {
      {"byte", at::kByte}, {"char", at::kChar}, {"short", at::kShort}, {"int", at::kInt},
      {"long", at::kLong}, {"half", at::kHalf}, {"float", at::kFloat}, {"double", at::kDouble}};
  return types.at(dtype.name);
}

/// THC's empty tensor has no dimension, and ATen's has one of size 0.
at::Tensor tensorOver(c10::Storage storage, const Value &value) {
  const TensorState &state = value.tensor;
  auto tensor = at::detail::make_tensor<at::TensorImpl>(
      std::move(storage), at::DispatchKeySet(Backend),
      c10::scalarTypeToTypeMeta(scalarTypeOf(*value.dtype)));
  if (!state.size.empty())
    tensor.unsafeGetTensorImpl()->set_sizes_and_strides(state.size, state.stride, state.offset);
  return tensor;
}

void describe(const at::Tensor &tensor, Value &value) {
  const c10::Storage &storage = tensor.storage();
  if (storage.allocator() != &arena) {
    c10::DataPtr watched = arena.allocate(storage.nbytes());
    cudaDeviceSynchronize();
    arena.copy_data(watched.get(), storage.data(), storage.nbytes());
    storage.set_data_ptr_noswap(std::move(watched));
    storage.unsafeGetStorageImpl()->set_allocator(&arena);
  }
  TensorState &state = value.tensor;
  const bool isEmpty = tensor.numel() == 0;
  state.size = isEmpty ? std::vector<long>() : tensor.sizes().vec();
  state.stride = isEmpty ? std::vector<long>() : tensor.strides().vec();
  state.offset = tensor.storage_offset();
  state.storageSize = static_cast<long>(storage.nbytes() / tensor.itemsize());
  state.storage = static_cast<char *>(storage.mutable_data());
  value.pointer = tensor.unsafeGetTensorImpl();
}

} // namespace

Tensors::Tensors(Call &call) : call(call), tensors(call.arguments.size() + 1) {
  current = &call;
  std::map<void *, at::Tensor> byTensor;
  std::map<void *, c10::Storage> byMemory;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Value &value = call.arguments[i];
    if (!value.dtype)
      continue;
    char *memory = value.tensor.storage;
    c10::Storage storage(c10::Storage::use_byte_size_t(),
                         value.tensor.storageSize * value.dtype->size, {memory, Place}, &arena,
                         /*resizable=*/true);
    if (memory)
      storage = byMemory.emplace(memory, storage).first->second;
    tensors[i] = byTensor.emplace(value.pointer, tensorOver(storage, value)).first->second;
  }
#ifndef THC_REFERENCE_ON_HOST
  c10::cuda::setCurrentCUDAStream(
      call.stream ? c10::cuda::getStreamFromExternal(static_cast<cudaStream_t>(call.stream), 0)
                  : c10::cuda::getDefaultCUDAStream(0));
#endif
}

void Tensors::run(const std::function<void()> &body) {
  std::exception_ptr error;
  try {
    body();
  } catch (const c10::Error &raised) {
    error = std::make_exception_ptr(std::runtime_error(raised.what_without_backtrace()));
  }
  for (size_t i = 0; i < tensors.size(); ++i)
    if (tensors[i].defined())
      describe(tensors[i], i < call.arguments.size() ? call.arguments[i] : call.result);
  if (error)
    std::rethrow_exception(error);
}

} // namespace harness::bridge

#ifdef THC_REFERENCE_ON_HOST
// What ported code asks of PyTorch's CUDA library, which needs a GPU.
namespace c10::cuda {

CUDAStream getCurrentCUDAStream(DeviceIndex) {
  return CUDAStream(CUDAStream::UNCHECKED, Stream(Stream::DEFAULT, Device(kCUDA, 0)));
}

cudaStream_t CUDAStream::stream() const {
  return static_cast<cudaStream_t>(harness::bridge::current->stream);
}

} // namespace c10::cuda
#endif
