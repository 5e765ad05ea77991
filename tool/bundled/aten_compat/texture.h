// Texture references, on texture objects.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <type_traits>

namespace aten_compat {
namespace detail {

template <typename T, typename = void>
inline constexpr size_t kChannels = 1;
template <typename T>
inline constexpr size_t kChannels<T, std::void_t<decltype(T::x)>> = sizeof(T) / sizeof(T::x);

} // namespace detail

/// The host's half of a reference: its settings, and the `__constant__` object that kernels read.
template <typename T, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
class Texture : public cudaTextureDesc {
  static constexpr size_t kChannels = detail::kChannels<T>;

public:
  using Fetched =
      std::conditional_t<Mode == cudaReadModeElementType, T,
                         std::conditional_t<kChannels == 1, float,
                                            std::conditional_t<kChannels == 2, float2, float4>>>;

  int normalized = 0;
  cudaChannelFormatDesc channelDesc = cudaCreateChannelDesc<T>();

  explicit Texture(const cudaTextureObject_t &object) : cudaTextureDesc{}, object_(&object) {
    std::fill_n(addressMode, 3, cudaAddressModeClamp);
    readMode = Mode;
  }

  /// With no resource, it is unbound. Kernels on any stream may be reading the old object, and the
  /// next one may be launched on any, so this waits for the device before and after.
  cudaError_t bind(const cudaResourceDesc *resource) {
    cudaTextureObject_t old = 0, now = 0;
    normalizedCoords = normalized;
    cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess && resource)
      status = cudaCreateTextureObject(&now, resource, this, nullptr);
    // Each device has an object of its own.
    if (status == cudaSuccess)
      status = cudaMemcpyFromSymbol(&old, static_cast<const void *>(object_), sizeof old);
    if (status == cudaSuccess)
      status = cudaMemcpyToSymbol(static_cast<const void *>(object_), &now, sizeof now);
    if (status == cudaSuccess && old)
      status = cudaDestroyTextureObject(old);
    return status == cudaSuccess ? cudaDeviceSynchronize() : status;
  }

private:
  const cudaTextureObject_t *object_;
};

namespace detail {

/// Moves `data` back to where a texture may start, and tells how far, as binding did.
inline cudaError_t align_texture(size_t *offset, const void *&data, int &device) {
  int alignment = 1;
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess)
    status = cudaDeviceGetAttribute(&alignment, cudaDevAttrTextureAlignment, device);
  const size_t past = reinterpret_cast<uintptr_t>(data) % alignment;
  data = static_cast<const char *>(data) - past;
  if (offset)
    *offset = past;
  return status == cudaSuccess && past && !offset ? cudaErrorInvalidValue : status;
}

inline size_t texel_bytes(const cudaChannelFormatDesc &format) {
  return std::max((format.x + format.y + format.z + format.w) / CHAR_BIT, 1);
}

} // namespace detail

template <typename Reference>
cudaError_t bind_texture(size_t *offset, Reference &texture, const void *data,
                         const cudaChannelFormatDesc &format, size_t bytes = UINT_MAX) {
  int device = 0;
  size_t most = 0;
  cudaError_t status = detail::align_texture(offset, data, device);
  if (status == cudaSuccess)
    status = cudaDeviceGetTexture1DLinearMaxWidth(&most, &format, device);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {
      const_cast<void *>(data), format,
      std::min(bytes + (offset ? *offset : 0), most * detail::texel_bytes(format))};
  return status == cudaSuccess ? texture.bind(&resource) : status;
}

template <typename Reference>
cudaError_t bind_texture(size_t *offset, Reference &texture, const void *data,
                         const cudaChannelFormatDesc *format, size_t bytes = UINT_MAX) {
  return bind_texture(offset, texture, data, *format, bytes);
}

template <typename Reference>
cudaError_t bind_texture(size_t *offset, Reference &texture, const void *data,
                         size_t bytes = UINT_MAX) {
  return bind_texture(offset, texture, data, texture.channelDesc, bytes);
}

template <typename Reference>
cudaError_t bind_texture_2d(size_t *offset, Reference &texture, const void *data,
                            const cudaChannelFormatDesc &format, size_t width, size_t height,
                            size_t pitch) {
  int device = 0;
  const cudaError_t status = detail::align_texture(offset, data, device);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {const_cast<void *>(data), format,
                          width + (offset ? *offset : 0) / detail::texel_bytes(format), height,
                          pitch};
  return status == cudaSuccess ? texture.bind(&resource) : status;
}

template <typename Reference>
cudaError_t bind_texture_2d(size_t *offset, Reference &texture, const void *data,
                            const cudaChannelFormatDesc *format, size_t width, size_t height,
                            size_t pitch) {
  return bind_texture_2d(offset, texture, data, *format, width, height, pitch);
}

template <typename Reference>
cudaError_t bind_texture_2d(size_t *offset, Reference &texture, const void *data, size_t width,
                            size_t height, size_t pitch) {
  return bind_texture_2d(offset, texture, data, texture.channelDesc, width, height, pitch);
}

/// An array knows its own format, so one that is given is not needed.
template <typename Reference, typename... Format>
cudaError_t bind_texture_to_array(Reference &texture, cudaArray_const_t array, const Format &...) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = const_cast<cudaArray_t>(array);
  return texture.bind(&resource);
}

template <typename Reference>
cudaError_t unbind_texture(Reference &texture) {
  return texture.bind(nullptr);
}

} // namespace aten_compat
