#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "weft/dtype.hpp"

// Finds how a C++ type lies in memory, so that it can be held against a kernel's type. Nothing
// here is for direct use.

namespace weft::detail {

/// One number inside a C++ type.
struct HostScalar {
  DType type = DType::u8;
  std::uint32_t offset = 0;
};

/// The size of a C++ type and, where they can be found, its numbers in order.
struct HostType {
  static constexpr std::size_t most_scalars = 64;

  std::size_t size = 0;
  std::size_t count = 0;  ///< Of `scalars`; 0 if only the size is known.
  std::array<HostScalar, most_scalars> scalars{};
};

/// The byte that fills scalar number `index` while a type is probed.
constexpr unsigned char probe_byte(std::size_t index, DType type) {
  return type == DType::boolean ? 1 : static_cast<unsigned char>(0x42 + index % 32);
}

/// Converts to any number, and notes which. In a braced list it reaches into nested aggregates.
struct ScalarProbe {
  HostType* found;
  std::size_t index;

  template <class T>
    requires Element<T> || std::is_enum_v<T>
  operator T() const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(this->operator std::underlying_type_t<T>());
    } else {
      found->scalars[index].type = dtype_of<T>();
      ++found->count;
      T value;
      std::memset(static_cast<void*>(&value), probe_byte(index, dtype_of<T>()), sizeof value);
      return value;
    }
  }
};

/// Converts to anything, to show that an aggregate has a member left.
struct AnyProbe {
  template <class T>
  operator T() const;
};

/// Makes any type an aggregate.
template <class T>
struct Boxed {
  T value;
};

/// Finds each scalar's offset from the bytes of a probed value, or else gives them all up.
void locate_scalars(HostType& type, std::size_t expected, const unsigned char* bytes);

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

/// Adds probes for as long as `T` takes them, and then builds a `T` from them.
template <class T, std::size_t... I>
void probe_scalars(HostType& type, std::index_sequence<I...> /*probes*/) {
  constexpr std::size_t count = sizeof...(I);
  if constexpr (count < HostType::most_scalars &&
                requires { Boxed<T>{ScalarProbe{nullptr, I}..., ScalarProbe{}}; }) {
    probe_scalars<T>(type, std::make_index_sequence<count + 1>());
  } else if constexpr (count > 0 &&
                       !requires { Boxed<T>{ScalarProbe{nullptr, I}..., AnyProbe{}}; }) {
    alignas(T) std::array<unsigned char, sizeof(T)> bytes{};
    new (bytes.data()) Boxed<T>(Boxed<T>{ScalarProbe{&type, I}...});
    locate_scalars(type, count, bytes.data());
  }
}

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

/// The description of `T`, at one address; null for bytes, which fit anything.
template <class T>
const HostType* host_type() {
  if constexpr (std::is_same_v<std::remove_cv_t<T>, std::byte>) {
    return nullptr;
  } else {
    static const HostType type = [] {
      HostType found{.size = sizeof(T)};
      probe_scalars<std::remove_cv_t<T>>(found, std::index_sequence<>());
      return found;
    }();
    return &type;
  }
}

}  // namespace weft::detail
