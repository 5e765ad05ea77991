// What the reference's sources share. Arithmetic runs on the host, on downloaded values.
#pragma once

#include "Reference.h"
#include "THC.h"
#include "THCApply.cuh"

#include <vector>

/// In a generic file, the type of a sum over a whole tensor. OnHost.h gives it TH's.
#define THC_REFERENCE_TOTAL accreal

namespace thc_reference {

/// Stands for the host, where TH's functions share their bodies with THC's.
inline THCState hostStateObject;
constexpr THCState *hostState = &hostStateObject;

/// THC would wait for the device here.
inline void waits(THCState *state) { trace.thcWaits += state != hostState; }

/// Marks a result whose last bits THC may have rounded in another way.
template <typename T>
T rounded(T value) {
  trace.rounded = true;
  return value;
}

/// These two run on the current stream, and wait for it.
void download(THCState *state, void *host, const void *device, size_t bytes);
void upload(THCState *state, void *device, const void *host, size_t bytes);

View viewOf(const Operand &operand);
long countOf(const View &view);
/// A view's elements in row-major order.
std::vector<char> gather(THCState *state, const View &view);
/// The reverse. Where several indices name one element, the last wins.
void scatter(THCState *state, const View &view, const void *elements);

template <typename T>
using Sum = std::conditional_t<std::is_integral_v<T>, long, Wide<T>>;

template <typename T>
std::vector<Sum<T>> read(THCState *state, const View &view) {
  const std::vector<char> bytes = gather(state, view);
  const T *elements = reinterpret_cast<const T *>(bytes.data());
  std::vector<Sum<T>> values(countOf(view));
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = ScalarConvert<T, Sum<T>>::to(elements[i]);
  return values;
}

template <typename T>
void write(THCState *state, const View &view, const std::vector<Sum<T>> &values) {
  std::vector<T> elements(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    elements[i] = ScalarConvert<Sum<T>, T>::to(values[i]);
  scatter(state, view, elements.data());
}

template <typename Tensor>
View viewOf(const Tensor *tensor) {
  THArgCheck(tensor->nDimension <= MAX_CUTORCH_DIMS, 2, CUTORCH_DIM_WARNING);
  return viewOf(operand(tensor, ReadOnly));
}

template <typename Tensor>
auto read(THCState *state, const Tensor *tensor) {
  return read<Element<Tensor>>(state, viewOf(tensor));
}

template <typename Tensor>
void write(THCState *state, Tensor *tensor, const std::vector<Sum<Element<Tensor>>> &values) {
  write<Element<Tensor>>(state, viewOf(tensor), values);
}

/// c = beta * c + alpha * a * b, on matrices. A beta of 0 ignores what c holds.
template <typename T>
void multiply(THCState *state, Sum<T> beta, const View &c, Sum<T> alpha, const View &a,
              const View &b) {
  trace.rounded = true;
  const long rows = c.size[0];
  const long columns = c.size[1];
  const long depth = a.size[1];
  const auto left = read<T>(state, a);
  const auto right = read<T>(state, b);
  auto result = read<T>(state, c);
  for (long i = 0; i < rows * columns; ++i) {
    Sum<T> product = 0;
    for (long k = 0; k < depth; ++k)
      product += left[i / columns * depth + k] * right[k * columns + i % columns];
    result[i] = alpha * product + (beta == 0 ? 0 : beta * result[i]);
  }
  write<T>(state, c, result);
}

template <typename T>
View matrix(const T *data, long rows, long rowStride, long columns, long columnStride) {
  return {reinterpret_cast<char *>(const_cast<T *>(data)),
          sizeof(T),
          2,
          {rows, columns},
          {rowStride, columnStride}};
}

} // namespace thc_reference
