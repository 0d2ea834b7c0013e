#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "weft/weft.h"

// What every function of the C API does on the way in and out.

namespace weft::c {

/// Keeps the message of the exception that is being handled, and gives its status.
WeftStatus note_failure(std::string_view function) noexcept;

/// Thrown for an argument that only C can get wrong. The function's name is put before it.
[[noreturn]] void refuse(std::string_view why);

/// Runs the body of the C function `function`, and lets no exception out.
template <class Body>
WeftStatus guarded(std::string_view function, const Body& body) noexcept {
  try {
    body();
    return WEFT_OK;
  } catch (...) {
    return note_failure(function);
  }
}

/// An error that names `pointer` if it is null.
void require_pointer(const void* pointer, std::string_view name);

/// What `pointer` points to.
template <class T>
T& target(T* pointer, std::string_view name) {
  require_pointer(static_cast<const void*>(pointer), name);
  return *pointer;
}

/// `count` elements at `first`, which may be null if there are none.
template <class T>
std::span<T> list(T* first, std::size_t count, std::string_view name) {
  if (count > 0) require_pointer(first, name);
  return {first, count};
}

/// The same, as bytes.
inline std::span<const std::byte> bytes(const void* data, std::size_t size, std::string_view name) {
  return list(static_cast<const std::byte*>(data), size, name);
}

/// A string that must be there.
inline const char* text(const char* first, std::string_view name) { return &target(first, name); }

}  // namespace weft::c
