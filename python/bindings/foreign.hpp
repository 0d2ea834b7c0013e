#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "module.hpp"

// Other libraries' arrays, through the buffer protocol and DLPack.

namespace weft::python {

/// Whether `object` is an array of another library.
bool is_foreign(nb::handle object);

/// Whether it is best read through the buffer protocol, as NumPy's arrays are.
bool has_buffer(nb::handle object);

/// A copy of it, which is not pinned.
Array copy_of_foreign(nb::handle object);

/// Its own memory, for work that is queued before Python goes on.
Array borrow_foreign(nb::handle object, bool written);

/// The memory of an object that has the buffer protocol. `flags` are further `PyBUF_` demands.
HostMemory memory_of(nb::handle object, int flags = 0);

/// The bytes of `memory`, which is in C order.
std::span<std::byte> bytes_of(const HostMemory& memory);

/// Arbitrary elements in C order, for the caller to fill.
HostMemory allocate_on_host(DType dtype, Shape shape);

/// Waits for `array`, and copies it to the host in C order. It needs no GIL.
HostMemory host_copy(const Array& array);

}  // namespace weft::python
