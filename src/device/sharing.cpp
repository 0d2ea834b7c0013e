#include "device/sharing.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/format.hpp"
#include "device/access.hpp"
#include "hal/sharing.hpp"

namespace weft {
namespace detail {
namespace {

bool is_host(const AdapterInfo& info) {
  return info.backend == Backend::cpu || info.backend == Backend::check;
}

hal::Stream stream_of(void* handle) {
  return handle == nullptr ? hal::default_stream : reinterpret_cast<hal::Stream>(handle);
}

Queue& queue_with_streams(std::string_view operation, const Device& device) {
  const std::string& id = device.info().id;
  Queue& queue = Access::state(device)->queue;
  if (queue.sharing() == nullptr) {
    fail(ErrorCode::unsupported, "{}: {} has no streams; only CUDA devices do", operation, id);
  }
  return queue;
}

// A stream that is kept in order has all of Weft's work before it, so its owner may free the
// memory.
void end_import(Block& block) noexcept {
  const Usage usage = std::exchange(block.piece, {}).usage;
  Queue& queue = block.device.queue;
  if (usage.stream != 0) return;
  try {
    queue.wait(queue.locked([&] { return queue.flush(usage.last_use); }));
  } catch (const Error&) {
    return;  // A device that is lost, or is the parent process's, runs nothing more here.
  }
}

/// One export of a block.
struct Loan {
  explicit Loan(std::shared_ptr<Block> lent) : block(std::move(lent)) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  // The borrower's work may still be queued, and has to come before the memory's next use.
  ~Loan() {
    if (writes_unseen) --block->outside_writers;
    if (block->device.queue.forked()) return;
    const std::lock_guard lock(block->device.queue.mutex());
    Usage& usage = block->piece.usage;
    if (is_in_order && --usage.stream_users == 0) usage.stream = 0;
    usage.awaits = std::max(usage.awaits, leaves);
  }

  std::shared_ptr<Block> block;
  bool writes_unseen = false;
  bool is_in_order = false;
  Usage::Awaits leaves = Usage::Awaits::nothing;
};

// The queue's lock is held.
void hand_over(Loan& loan, hal::Stream stream) {
  Queue& queue = loan.block->device.queue;
  Usage& usage = loan.block->piece.usage;
  if (stream == queue.driver().native().queue) return;
  if (stream != usage.stream) queue.sharing()->lead(stream);
  // Any other stream may be destroyed before the loan ends, so its handle is not kept.
  if (stream != hal::default_stream) {
    loan.leaves = Usage::Awaits::all_streams;
    return;
  }
  loan.leaves = Usage::Awaits::default_stream;
  if (usage.stream != 0 && usage.stream != stream) return;
  usage.stream = stream;
  ++usage.stream_users;
  loan.is_in_order = true;
}

}  // namespace

bool can_share(const Device& device) {
  return is_host(device.info()) || Access::state(device)->queue.sharing() != nullptr;
}

RawBuffer import_bytes(std::string_view operation, const Device& device, void* data,
                       std::uint64_t size, std::shared_ptr<const void> owner, bool read_only,
                       const Sharing& sharing) {
  if (!can_share(device)) {
    fail(ErrorCode::unsupported, "{}: {} cannot use other code's memory; cpu and CUDA devices can",
         operation, device.info().id);
  }
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  if (size > 0 && (data == nullptr || size > std::numeric_limits<std::uint64_t>::max() - address)) {
    fail(ErrorCode::invalid_argument, "{}: there are no {} bytes at address {:#x}", operation, size,
         address);
  }
  DeviceState& state = *Access::state(device);
  hal::Sharing* const streams = state.queue.sharing();
  // Alignment is judged by offsets, so the block starts where an allocation of Weft's could.
  // Nothing reaches the bytes before `data`.
  const std::uint64_t lead = size == 0 ? 0 : address % 256;
  Piece piece{.usage = {.imported = true}};
  if (size > 0) {
    if (streams != nullptr) state.queue.guarded([&] { streams->require_own(address, size); });
    piece.allocation = {.handle = address - lead,
                        .address = address - lead,
                        .host = streams == nullptr ? static_cast<std::byte*>(data) - lead : nullptr,
                        .size = lead + size};
  }
  if (streams != nullptr && sharing.stream) {
    piece.usage.stream = stream_of(*sharing.stream);
    piece.usage.stream_users = 1;
  }
  std::shared_ptr<Block> block(new Block(state, Memory::device, "imported"),
                               [owner = std::move(owner)](Block* last) mutable {
                                 end_import(*last);
                                 delete last;
                                 owner.reset();
                               });
  block->piece = piece;
  block->exported = true;
  block->read_only = read_only;
  block->outside_writers = sharing.lazy ? 0 : 1;
  return Access::buffer(std::move(block), lead, size);
}

std::shared_ptr<const void> lend_out(const RawBuffer& buffer, const Sharing& sharing) {
  auto loan = std::make_shared<Loan>(Access::block(buffer));
  Block& block = *loan->block;
  Queue& queue = block.device.queue;
  const bool by_stream = queue.sharing() != nullptr && sharing.stream;
  const hal::Ticket ticket = queue.locked([&]() -> hal::Ticket {
    block.require_live("export");
    queue.use(std::array{Use{&block.piece.usage}});  // Takes in what other streams do to it.
    if (by_stream) {
      hand_over(*loan, stream_of(*sharing.stream));
      return 0;
    }
    if (queue.sharing() != nullptr) loan->leaves = Usage::Awaits::all_streams;
    return queue.signal();
  });
  if (!by_stream) queue.wait(ticket);
  loan->writes_unseen = !sharing.lazy;
  if (loan->writes_unseen) ++block.outside_writers;
  return loan;
}

bool may_change(const RawBuffer& buffer) {
  return buffer && Access::slice(buffer).block->outside_writers > 0;
}

bool is_read_only(const RawBuffer& buffer) {
  return buffer && Access::slice(buffer).block->read_only;
}

}  // namespace detail

RawBuffer import_buffer(const Device& device, void* data, std::uint64_t size,
                        std::optional<void*> stream) {
  return detail::import_bytes("import_buffer", device, data, size, {}, false, {.stream = stream});
}

void wait_for_stream(const Device& device, void* stream) {
  detail::Queue& queue = detail::queue_with_streams("wait_for_stream", device);
  queue.locked([&] { queue.sharing()->follow(detail::stream_of(stream)); });
}

void make_stream_wait(const Device& device, void* stream) {
  detail::Queue& queue = detail::queue_with_streams("make_stream_wait", device);
  queue.locked([&] { queue.sharing()->lead(detail::stream_of(stream)); });
}

}  // namespace weft
