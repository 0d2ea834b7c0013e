#pragma once

#include <Foundation/Foundation.hpp>
#include <Metal/Metal.hpp>
#include <QuartzCore/QuartzCore.hpp>
#include <cstdint>
#include <string>
#include <string_view>

#include "backends/metal/portable/code.hpp"
#include "base/format.hpp"
#include "hal/commands.hpp"

// Metal counts references. What comes from `alloc`, `new...` or `Copy...` is the caller's, and goes
// into `owned`. Anything else lives until the innermost `Pool` ends, unless it goes into `kept`.

namespace weft::metal {

template <class T>
using Ref = NS::SharedPtr<T>;

/// Takes over a reference; `object` may be null.
template <class T>
Ref<T> owned(T* object) {
  return NS::TransferPtr(object);
}

/// Adds a reference; `object` may be null.
template <class T>
Ref<T> kept(T* object) {
  return object == nullptr ? Ref<T>() : NS::RetainPtr(object);
}

/// A new object with its defaults.
template <class T>
Ref<T> make() {
  return owned(T::alloc()->init());
}

/// `object`, unless Metal gave none, which it does for want of memory.
template <class T>
Ref<T> required(Ref<T> object, std::string_view what) {
  if (!object) fail(ErrorCode::out_of_memory, "Metal has no room for {}", what);
  return object;
}

/// An autorelease pool. Weft's callers need not have one, so each way into the driver opens its
/// own.
class Pool {
 public:
  Pool() : pool_(NS::AutoreleasePool::alloc()->init()) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { pool_->release(); }

 private:
  NS::AutoreleasePool* pool_;
};

/// Needs a `Pool`.
inline std::string text_of(const NS::String* string) {
  const char* text = string == nullptr ? nullptr : string->utf8String();
  return text == nullptr ? "" : text;
}

/// Needs a `Pool`.
inline std::string text_of(const NS::Error* error) {
  return error == nullptr ? "it gave no reason" : text_of(error->localizedDescription());
}

/// Lives as long as the innermost `Pool`.
inline NS::String* string_of(const std::string& text) {
  return NS::String::string(text.c_str(), NS::UTF8StringEncoding);
}

/// The buffer behind a range that is not empty.
inline MTL::Buffer* buffer_of(const hal::Range& range) {
  return reinterpret_cast<MTL::Buffer*>(range.handle);
}

/// `size` bytes from the start of `buffer`.
inline hal::Range range_of(const Ref<MTL::Buffer>& buffer, std::uint64_t size) {
  return {.handle = reinterpret_cast<std::uintptr_t>(buffer.get()), .size = size};
}

/// How a shader uses a buffer.
inline MTL::ResourceUsage usage_of(bool writes) {
  return writes ? MTL::ResourceUsageRead | MTL::ResourceUsageWrite : MTL::ResourceUsageRead;
}

/// A GPU, and what the driver must know of it.
struct Gpu {
  Ref<MTL::Device> device;
  Subgroups subgroups = Subgroups::native;
  bool has_unified_memory = false;
  std::string name;
  std::string system;  ///< The version of macOS, which is that of the driver and its compiler.
};

}  // namespace weft::metal
