// Turns values into bytes and back, to carry them from a parsing process to its parent.
// Both ends are the same running program, so this is not a format and is never stored.
// A struct takes part by listing its members in `void fields(auto &visit)`.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace thcm {
namespace codec {

struct Writer {
  std::string bytes;

  void operator()(auto &...values) { (write(values), ...); }

  template <typename T>
  void write(T &value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    } else if constexpr (requires { value.fields(*this); }) {
      value.fields(*this);
    } else if constexpr (requires { value.has_value(); }) {
      bool isSet = value.has_value();
      write(isSet);
      if (isSet)
        write(*value);
    } else {
      size_t size = value.size();
      write(size);
      for (auto &element : value)
        write(element);
    }
  }
};

struct Reader {
  llvm::StringRef bytes;

  void operator()(auto &...values) { (read(values), ...); }

  template <typename T>
  void read(T &value) {
    if constexpr (std::is_scalar_v<T>) {
      std::memcpy(&value, bytes.begin(), sizeof value);
      bytes = bytes.drop_front(sizeof value);
    } else if constexpr (requires { value.fields(*this); }) {
      value.fields(*this);
    } else if constexpr (requires { value.has_value(); }) {
      bool isSet = false;
      read(isSet);
      if (isSet)
        read(value.emplace());
    } else {
      size_t size = 0;
      read(size);
      value.resize(size);
      for (auto &element : value)
        read(element);
    }
  }
};

} // namespace codec

template <typename T>
std::string encode(T value) {
  codec::Writer writer;
  writer.write(value);
  return std::move(writer.bytes);
}

template <typename T>
T decode(llvm::StringRef bytes) {
  T value{};
  codec::Reader{bytes}.read(value);
  return value;
}

} // namespace thcm
