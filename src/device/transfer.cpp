#include "device/transfer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "base/threads.hpp"
#include "device/access.hpp"

namespace weft::detail {
namespace {

/// The host fills or empties one chunk of staging memory while the device moves another.
constexpr std::uint64_t chunk_bytes = 2 << 20;
/// An upload waits while more than this is staged and not yet copied.
constexpr std::uint64_t most_staged_bytes = 32 << 20;
/// One thread copies more slowly than the bus does, so a large transfer gets several.
constexpr std::uint64_t bytes_per_thread = 8 << 20;
constexpr unsigned most_threads = 8;

/// Needs the lock.
void encode_copy(const Slice& destination, const Slice& source, std::string_view operation) {
  destination.block->require_live(operation);
  source.block->require_live(operation);
  if (source.size == 0) return;
  Queue& queue = source.block->device.queue;
  queue.use(std::array{destination.use(true), source.use(false)});
  queue.encoder().copy(destination.range(), source.range());
}

/// Calls `move(first, end)` on several threads, for shares that make up `size` bytes.
template <class Move>
void share_out(std::uint64_t size, const Move& move) {
  if (size < 2 * bytes_per_thread) return move(0, size);
  const std::uint64_t threads =
      std::min<std::uint64_t>({size / bytes_per_thread, most_threads, thread_count()});
  const std::uint64_t share = (size / threads / chunk_bytes + 1) * chunk_bytes;
  std::vector<std::future<void>> others;
  for (std::uint64_t first = share; first < size; first += share) {
    // Deferred, and so run by `get`, if the system has no thread to spare.
    others.push_back(std::async(std::launch::async | std::launch::deferred, move, first,
                                std::min(size, first + share)));
  }
  move(0, std::min(size, share));
  for (std::future<void>& other : others) other.get();
}

/// Powers of two, so that odd sizes do not each pin memory of their own.
RawBuffer allocate_staging(DeviceState& device, Memory memory, std::uint64_t size) {
  return allocate(device, memory, std::bit_ceil(size)).slice_bytes(0, size);
}

void upload_chunk(const Slice& destination, const std::byte* bytes) {
  DeviceState& device = destination.block->device;
  const RawBuffer staging = allocate_staging(device, Memory::upload, destination.size);
  std::memcpy(Access::slice(staging).host(), bytes, destination.size);
  const hal::Ticket backlog = device.queue.locked([&] {
    encode_copy(destination, Access::slice(staging), "write");
    auto& uploads = device.uploads;
    for (; !uploads.empty() && device.queue.done(uploads.front().first); uploads.pop_front()) {
      device.upload_bytes -= uploads.front().second;
    }
    device.uploads.push_back({device.queue.signal(), destination.size});
    device.upload_bytes += destination.size;
    hal::Ticket oldest = 0;
    while (device.upload_bytes > most_staged_bytes || device.uploads.size() > 1024) {
      oldest = device.uploads.front().first;
      device.upload_bytes -= device.uploads.front().second;
      device.uploads.pop_front();
    }
    return oldest;
  });
  device.queue.wait(backlog);
}

/// A chunk on its way to the host.
struct Arrival {
  RawBuffer staging;
  hal::Ticket ticket = 0;
};

/// Copies a small result without waiting behind the work that came after it, which is possible if
/// the queue has been marked since it was written.
bool fetch_ahead(const Slice& staging, const Slice& source) {
  const Block& block = *source.block;
  Queue& queue = block.device.queue;
  const auto marked = [&] {
    return !block.released && !block.exported && !block.device.profile.on() &&
           block.piece.usage.last_write < queue.current();
  };
  const auto written = queue.locked(
      [&] { return marked() ? std::optional(block.piece.usage.last_write) : std::nullopt; });
  if (!written) return false;
  queue.wait(*written);
  return queue.locked([&] {
    return marked() && block.piece.usage.last_write == *written &&
           queue.driver().copy_ahead(staging.range(), source.range());
  });
}

Arrival fetch_chunk(const Slice& source, bool is_whole) {
  Queue& queue = source.block->device.queue;
  Arrival arrival{.staging = allocate_staging(source.block->device, Memory::readback, source.size)};
  const Slice staging = Access::slice(arrival.staging);
  if (is_whole && fetch_ahead(staging, source)) return arrival;
  queue.locked([&] {
    encode_copy(staging, source, "read");
    arrival.ticket = queue.signal();
  });
  return arrival;
}

void read_staged(const Slice& source, std::byte* bytes) {
  const auto fetch = [&](std::uint64_t first) {
    if (first >= source.size) return Arrival{};
    return fetch_chunk(source.part(first, std::min(chunk_bytes, source.size - first)),
                       source.size < chunk_bytes);
  };
  Arrival next = fetch(0);
  for (std::uint64_t first = 0; first < source.size; first += chunk_bytes) {
    const Arrival arrival = std::exchange(next, fetch(first + chunk_bytes));
    source.block->device.queue.wait(arrival.ticket);
    const Slice staging = Access::slice(arrival.staging);
    std::memcpy(bytes + first, staging.host(), staging.size);
  }
}

/// Does `direct` under the lock if the host can see the slice and no queued work is in the way,
/// and otherwise `staged`, for shares of it.
template <class Direct, class Staged>
void transfer(const Slice& slice, bool writes, const Direct& direct, const Staged& staged) {
  const Block& block = *slice.block;
  DeviceState& device = block.device;
  const std::string_view name = writes ? "upload" : "readback";
  Profile::Start start;
  const bool finished = device.queue.locked([&] {
    block.require_live(writes ? "write" : "read");
    if (slice.size == 0) return true;
    start = device.profile.begin();
    const Usage& usage = block.piece.usage;
    if (slice.host() == nullptr || !device.queue.done(block.exported ? device.queue.current()
                                                      : writes       ? usage.last_use
                                                                     : usage.last_write)) {
      return false;
    }
    direct();
    device.profile.end(std::move(start), name, slice.size);
    return true;
  });
  if (finished) return;
  share_out(slice.size, staged);
  if (start == nullptr) return;
  device.queue.locked([&] { device.profile.end(std::move(start), name, slice.size); });
}

}  // namespace

void require_copyable(const Slice& destination, const Slice& source, std::string_view operation) {
  const Block &to = *destination.block, &from = *source.block;
  if (&to.device != &from.device) {
    fail(ErrorCode::invalid_argument, "{}: {} to be copied is on {}, and its destination on {}",
         operation, from.description(), from.device.info.id, to.device.info.id);
  }
  if (destination.size != source.size) {
    fail(ErrorCode::invalid_argument, "{}: {} to be copied has {} bytes, and its destination {}",
         operation, from.description(), source.size, destination.size);
  }
}

void queue_copy(const Slice& destination, const Slice& source, std::string_view name) {
  DeviceState& device = source.block->device;
  device.queue.locked([&] {
    Profile::Start start = device.profile.begin();
    encode_copy(destination, source, name);
    device.profile.end(std::move(start), name, source.size);
  });
}

void queue_fill(const Slice& destination, std::byte value) {
  DeviceState& device = destination.block->device;
  device.queue.locked([&] {
    destination.block->require_live("fill");
    if (destination.size == 0) return;
    Profile::Start start = device.profile.begin();
    device.queue.use(std::array{destination.use(true)});
    device.queue.encoder().fill(destination.range(), value);
    device.profile.end(std::move(start), "fill", destination.size);
  });
}

void upload(const Slice& destination, std::span<const std::byte> bytes) {
  transfer(
      destination, true, [&] { move_bytes(destination.host(), bytes.data(), bytes.size()); },
      [&](std::uint64_t first, std::uint64_t end) {
        for (; first < end; first += chunk_bytes) {
          upload_chunk(destination.part(first, std::min(chunk_bytes, end - first)), &bytes[first]);
        }
      });
}

void read_back(const Slice& source, std::span<std::byte> bytes) {
  transfer(
      source, false, [&] { move_bytes(bytes.data(), source.host(), bytes.size()); },
      [&](std::uint64_t first, std::uint64_t end) {
        read_staged(source.part(first, end - first), &bytes[first]);
      });
}

}  // namespace weft::detail
