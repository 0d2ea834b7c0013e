#include "weft/buffer.hpp"

#include <limits>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/transfer.hpp"

namespace weft {
namespace {

using detail::Access;
using detail::Block;
using detail::Queue;
using detail::Slice;
using detail::slice_of;

Slice slice_of_size(const RawBuffer& buffer, std::uint64_t size, std::string_view operation) {
  const Slice slice = slice_of(buffer, operation);
  if (slice.size != size) {
    fail(ErrorCode::invalid_argument, "{}: {} has {} bytes, but the host's data has {}", operation,
         slice.block->description(), slice.size, size);
  }
  return slice;
}

/// A signalled ticket for all the queued work that uses `block`.
hal::Ticket last_use(const Block& block, std::string_view operation) {
  Queue& queue = block.device.queue;
  return queue.locked([&] {
    block.require_live(operation);
    return queue.flush(block.exported ? queue.current() : block.piece.usage.last_use);
  });
}

}  // namespace

Memory RawBuffer::memory() const { return slice_of(*this, "memory").block->memory; }

Device RawBuffer::device() const {
  return Access::handle<Device>(&slice_of(*this, "device").block->device);
}

RawBuffer RawBuffer::slice_bytes(std::uint64_t offset, std::uint64_t size) const {
  const Slice whole = slice_of(*this, "slice");
  if (offset > size_ || size > size_ - offset) {
    fail(ErrorCode::invalid_argument, "slice: {} bytes from byte {} are outside {}, which has {}",
         size, offset, whole.block->description(), size_);
  }
  return Access::buffer(block_, offset_ + offset, size);
}

void RawBuffer::write_bytes(std::span<const std::byte> bytes) const {
  detail::upload(slice_of_size(*this, bytes.size(), "write"), bytes);
}

Future<void> RawBuffer::write_bytes_async(std::span<const std::byte> bytes) const {
  write_bytes(bytes);
  return {block_->device.queue.pending(last_use(*block_, "write")), [] {}};
}

void RawBuffer::read_bytes(std::span<std::byte> bytes) const {
  detail::read_back(slice_of_size(*this, bytes.size(), "read"), bytes);
}

Future<std::span<const std::byte>> RawBuffer::read_bytes_async() const {
  const Slice source = slice_of(*this, "read");
  const RawBuffer copy = detail::allocate(block_->device, Memory::readback, size_);
  detail::queue_copy(Access::slice(copy), source, "readback");
  return {block_->device.queue.pending(last_use(*copy.block_, "read")),
          [copy] { return std::span<const std::byte>(Access::slice(copy).host(), copy.size_); }};
}

std::span<std::byte> RawBuffer::map_bytes() const {
  const Slice slice = slice_of(*this, "map");
  if (block_->memory == Memory::device) {
    fail(ErrorCode::invalid_argument,
         "map: {} is in device memory; only upload and readback memory can be mapped",
         block_->description());
  }
  block_->device.queue.wait(last_use(*block_, "map"));
  return {slice.host(), size_};
}

void RawBuffer::copy_from(const RawBuffer& source) const {
  const Slice to = slice_of(*this, "copy"), from = slice_of(source, "copy");
  detail::require_copyable(to, from, "copy");
  if (!to.overlaps(from)) return detail::queue_copy(to, from);
  const RawBuffer between = detail::allocate(block_->device, Memory::device, size_);
  detail::queue_copy(Access::slice(between), from);
  detail::queue_copy(to, Access::slice(between));
}

void RawBuffer::fill_bytes(std::byte value) const {
  detail::queue_fill(slice_of(*this, "fill"), value);
}

void RawBuffer::release() const { slice_of(*this, "release").block->release(); }

std::uint64_t RawBuffer::native_address() const {
  Block& block = *slice_of(*this, "native_address").block;
  return block.device.queue.locked([&] {
    block.require_live("native_address");
    block.exported = true;
    return block.piece.allocation.address + offset_;
  });
}

std::uint64_t RawBuffer::bytes_of(std::uint64_t count, std::uint64_t element_size) {
  if (count > std::numeric_limits<std::uint64_t>::max() / element_size) {
    fail(ErrorCode::invalid_argument, "buffer: {} elements of {} bytes overflow a 64-bit size",
         count, element_size);
  }
  return count * element_size;
}

void RawBuffer::require_elements(std::uint64_t size, std::uint64_t align) const {
  if (size_ % size != 0 || offset_ % align != 0) {
    fail(ErrorCode::invalid_argument,
         "buffer: {} bytes from byte {} of {} are not whole elements of {} bytes aligned to {}",
         size_, offset_, block_->description(), size, align);
  }
}

}  // namespace weft
