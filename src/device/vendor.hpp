#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "base/library.hpp"
#include "weft/device.hpp"
#include "weft/error.hpp"
#include "weft/vendor.hpp"

// Calling a vendor's library as if it were one more kernel.

namespace weft::detail {

/// A buffer that a vendor's library reads, or reads and writes.
struct VendorBuffer {
  const RawBuffer& buffer;
  bool writes = false;
};

/// Gets the address of each buffer, in order. It must not call Weft, nor drop a buffer or a kernel.
using VendorCall = std::function<void(std::span<const std::uint64_t> addresses)>;

/// Runs `call` in order with the other work of a CUDA or CPU device, one call at a time. On CUDA
/// the device's context is current, and `call` queues its work on `NativeHandles::queue`; the
/// buffers may be dropped as soon as this returns. On the CPU all earlier work has ended, and
/// `call` does its work before it returns. `name` shows in profiles and messages.
void call_vendor(const Device& device, std::string_view name,
                 std::initializer_list<VendorBuffer> buffers, const VendorCall& call);

/// The first of `files`, such as "libcublas.so.13", that is on the library path or in the CUDA
/// toolkit's folders. Loading one can take a second, so keep the result.
std::optional<Library> find_vendor_library(std::initializer_list<std::string_view> files);

/// An `Api` made from that library, or null if there is none or it lacks a function. It is never
/// destroyed, as a global array may be evaluated after `main` has returned.
template <class Api>
Api* load_vendor_api(std::initializer_list<std::string_view> files) {
  const std::optional<Library> library = find_vendor_library(files);
  try {
    return library ? new Api(*library) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace weft::detail
