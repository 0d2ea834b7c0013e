#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/future.hpp"

namespace weft {

class Device;
namespace detail {
struct Access;
struct Block;
}  // namespace detail

/// Where a buffer lives. Kernels can use all three.
enum class Memory : std::uint8_t {
  device,    ///< The fastest for kernels; cannot be mapped.
  upload,    ///< Host memory for the host to write; can be mapped.
  readback,  ///< Host memory for the host to read; can be mapped.
};

/// How to make a buffer.
struct BufferOptions {
  Memory memory = Memory::device;
  std::string label;   ///< The buffer's name in messages.
  bool zeroed = true;  ///< If false, the contents are arbitrary until written.
};

/// A shared handle to bytes on a device, or to a slice of them. The memory goes back to the pool
/// when the last handle has gone and queued work is done with it.
class RawBuffer {
 public:
  /// No buffer; using it is an error.
  RawBuffer() = default;

  /// Whether this refers to a buffer at all.
  explicit operator bool() const { return block_ != nullptr; }
  /// The size of the slice.
  std::uint64_t size_bytes() const { return size_; }
  /// Where the buffer lives.
  Memory memory() const;
  /// The device that it belongs to.
  Device device() const;

  /// A handle to `size` bytes from `offset`; a kernel sees only those.
  RawBuffer slice_bytes(std::uint64_t offset, std::uint64_t size) const;

  /// Queues a write of `bytes`, which must be the buffer's size and are free again on return.
  void write_bytes(std::span<const std::byte> bytes) const;
  /// `write_bytes`, with a future for the moment at which the device has the data.
  Future<void> write_bytes_async(std::span<const std::byte> bytes) const;
  /// Waits for the work that writes this buffer, and copies it to `bytes`, of the same size.
  void read_bytes(std::span<std::byte> bytes) const;
  /// Queues a readback of the contents as of now. The span lives as long as the future.
  Future<std::span<const std::byte>> read_bytes_async() const;
  /// Waits for the work that uses this upload or readback buffer, and gives its memory. Map it
  /// again after queueing more work on it.
  std::span<std::byte> map_bytes() const;

  /// Queues a copy from `source`, of the same size and device. The two may overlap.
  void copy_from(const RawBuffer& source) const;
  /// Queues setting every byte to `value`.
  void fill_bytes(std::byte value) const;

  /// Gives up the memory now, for every handle to it; any later use is an error.
  void release() const;
  /// The back end's own address of the first byte: a `CUdeviceptr` or a `VkDeviceAddress`.
  std::uint64_t native_address() const;

 protected:
  /// The bytes that `count` elements take; an error if that overflows.
  static std::uint64_t bytes_of(std::uint64_t count, std::uint64_t element_size);
  /// An error unless the slice holds whole, aligned elements.
  void require_elements(std::uint64_t size, std::uint64_t align) const;

 private:
  friend struct detail::Access;
  friend class Device;
  std::shared_ptr<detail::Block> block_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
};

/// A buffer of `T`.
template <class T>
class Buffer : public RawBuffer {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements are copied as bytes");

 public:
  /// No buffer; using it is an error.
  Buffer() = default;
  /// The same memory, seen as `T`.
  explicit Buffer(RawBuffer raw) : RawBuffer(std::move(raw)) {
    require_elements(sizeof(T), alignof(T));
  }

  /// The number of elements.
  std::uint64_t size() const { return size_bytes() / sizeof(T); }
  /// A handle to `count` elements from `first`; a kernel sees only those.
  Buffer slice(std::uint64_t first, std::uint64_t count) const {
    return Buffer(slice_bytes(bytes_of(first, sizeof(T)), bytes_of(count, sizeof(T))));
  }

  /// Queues a write of every element; `values` is free again on return.
  void write(std::span<const T> values) const { write_bytes(std::as_bytes(values)); }
  /// `write`, with a future for the moment at which the device has the data.
  Future<void> write_async(std::span<const T> values) const {
    return write_bytes_async(std::as_bytes(values));
  }
  /// Waits for the work that writes this buffer, and copies it to `values`, of the same size.
  void read(std::span<T> values) const { read_bytes(std::as_writable_bytes(values)); }
  /// Waits for the work that writes this buffer, and returns its elements.
  std::vector<T> read() const {
    std::vector<T> values(size());
    read(values);
    return values;
  }
  /// Queues a readback of the contents as of now.
  Future<std::vector<T>> read_async() const {
    return read_bytes_async().then([](std::span<const std::byte> bytes) {
      const T* first = reinterpret_cast<const T*>(bytes.data());
      const std::span<const T> values(first, bytes.size() / sizeof(T));
      return std::vector<T>(values.begin(), values.end());
    });
  }
  /// `map_bytes`, as elements.
  std::span<T> map() const { return {reinterpret_cast<T*>(map_bytes().data()), size()}; }
};

}  // namespace weft
