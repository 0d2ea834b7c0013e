#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "c_api/boundary.hpp"

// One table holds what every handle of the C API refers to.

namespace weft {
class Array;
class Device;
class Executor;
class Kernel;
class RawBuffer;
}  // namespace weft

namespace weft::c {

/// The C++ type behind a handle, and its name in messages.
template <class Handle>
struct Kind;
template <>
struct Kind<WeftDevice> {
  using Object = Device;
  static constexpr std::string_view name = "device";
};
template <>
struct Kind<WeftBuffer> {
  using Object = RawBuffer;
  static constexpr std::string_view name = "buffer";
};
template <>
struct Kind<WeftKernel> {
  using Object = Kernel;
  static constexpr std::string_view name = "kernel";
};
template <>
struct Kind<WeftArray> {
  using Object = Array;
  static constexpr std::string_view name = "array";
};
template <>
struct Kind<WeftExecutor> {
  using Object = Executor;
  static constexpr std::string_view name = "executor";
};

/// A number that has never been given before.
std::uint64_t add_entry(std::string_view kind, std::shared_ptr<const void> object);
/// An error that names the handle unless it is in the table, and of this kind.
std::shared_ptr<const void> find_entry(std::string_view kind, std::uint64_t id);
/// The same, and takes it out. Handle 0 is ignored.
void remove_entry(std::string_view kind, std::uint64_t id);

/// A new handle to an object that is made from `source`.
template <class Handle, class Source>
Handle handle_to(Source&& source) {
  using Object = typename Kind<Handle>::Object;
  return {add_entry(Kind<Handle>::name, std::make_shared<Object>(std::forward<Source>(source)))};
}

/// Runs the C function `function`, which puts in `*result` a handle to what `make` gives.
template <class Handle, class Make>
WeftStatus create(std::string_view function, Handle* result, const Make& make) {
  return guarded(function, [&] {
    Handle& place = target(result, Kind<Handle>::name);
    place = handle_to<Handle>(make());
  });
}

/// What `handle` refers to, which stays alive even if another thread releases it.
template <class Handle>
auto find(Handle handle) {
  return std::static_pointer_cast<const typename Kind<Handle>::Object>(
      find_entry(Kind<Handle>::name, handle.id));
}

/// Runs the C function `function`, which gives up `handle`.
template <class Handle>
WeftStatus release(std::string_view function, Handle handle) {
  return guarded(function, [&] { remove_entry(Kind<Handle>::name, handle.id); });
}

}  // namespace weft::c
