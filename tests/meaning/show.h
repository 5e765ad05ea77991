// What the programs of cases.py use to make tensors and to print results.
#pragma once

#include <ATen/ATen.h>

#include <iostream>

inline at::Tensor floats(at::ArrayRef<float> values) { return at::tensor(values); }

template <typename T>
void showOne(const T &value) {
  std::cout << value;
}

inline void showOne(const at::Tensor &tensor) {
  const at::Tensor flat = tensor.to(at::kCPU, at::kDouble).flatten().contiguous();
  std::cout << at::ArrayRef(flat.data_ptr<double>(), flat.numel());
}

/// One line. A tensor is printed as it is after all the arguments have been evaluated.
template <typename First, typename... Rest>
void show(const First &first, const Rest &...rest) {
  showOne(first);
  ((std::cout << ' ', showOne(rest)), ...);
  std::cout << '\n' << std::flush;
}

/// The first line of what `call` throws.
template <typename Call>
std::string thrownBy(Call call) {
  try {
    call();
  } catch (const std::exception &error) {
    const std::string message = error.what();
    return message.substr(0, message.find('\n'));
  }
  return "nothing";
}
