#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "weft/array.hpp"

// Memory and CUDA streams that Weft shares with other code. See docs/interop.md.

namespace weft {

/// Elements that lie in the host's memory or a CUDA device's, where other code can reach them.
struct ExternalMemory {
  std::shared_ptr<const void> owner;  ///< Keeps the memory alive; empty if the caller does.
  Device device;                      ///< A CUDA device; none, or `cpu`, for the host.
  void* data = nullptr;               ///< The element whose indices are all 0, aligned to its size.
  DType dtype = DType::f32;
  Shape shape;
  std::vector<std::int64_t> strides;  ///< In elements, of any sign; empty for C order.
  bool read_only = false;             ///< Whether the side that receives it must not write it.
};

/// How Weft and other code take turns on memory that they share.
struct Sharing {
  /// The `cudaStream_t` on which the other code uses CUDA memory; null is the default stream. The
  /// functions that take a `Sharing` say what follows from it. Host memory ignores it.
  std::optional<void*> stream;
  /// By default an operation takes the values that shared memory has when it is called, and so is
  /// not fused with later ones. With `lazy` it reads them when it is evaluated, and the caller
  /// promises not to change them until then.
  bool lazy = false;
};

/// An array that is `memory` itself, pinned to its device. With a stream, which must outlive the
/// array, Weft's work on the memory is ordered as if it were queued on that stream. Without one,
/// the caller orders the two sides, and dropping the array waits for Weft's work on it.
Array import_memory(ExternalMemory memory, const Sharing& sharing = {});

/// The same, as a buffer: `size` bytes at `data`, which the caller keeps alive.
RawBuffer import_buffer(const Device& device, void* data, std::uint64_t size,
                        std::optional<void*> stream = {});

/// Evaluates `array`, and gives the device on which `export_memory` would leave it: its own, or
/// `cpu` if other code cannot reach that one's memory. It is an error if it is pinned to such a
/// one.
Device export_device(const Array& array);

/// The elements of `array` where they lie, which pins it. They are shared for as long as the
/// result's `owner` is held. A stream waits for the work that is queued on them; the default stream
/// also stays in order with Weft's later work on them. Without a stream, this call waits.
ExternalMemory export_memory(const Array& array, const Sharing& sharing = {});

/// A new array with a copy of elements in the host's memory, which need not be aligned.
Array copy_from_host(const ExternalMemory& memory);

/// Waits, and copies `array` to host memory of the same shape, converting as `astype` does.
void copy_to_host(const Array& array, const ExternalMemory& memory);

/// Makes the work that Weft queues on a CUDA device from now on wait for what is in `stream`.
void wait_for_stream(const Device& device, void* stream);

/// Makes the work that is put in `stream` from now on wait for what Weft has queued on `device`.
void make_stream_wait(const Device& device, void* stream);

}  // namespace weft
