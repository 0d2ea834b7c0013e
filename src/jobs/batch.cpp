#include "jobs/batch.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/format.hpp"
#include "weft/map_job.hpp"

namespace weft {
namespace {

using detail::BatchBuffer;
using detail::BatchState;

const BatchBuffer* find(const BatchState& batch, std::string_view name) {
  const auto found = std::ranges::find(batch.buffers, name, &BatchBuffer::name);
  return found == batch.buffers.end() ? nullptr : &*found;
}

void require_no_work(const BatchState& batch) {
  if (batch.source || batch.work) {
    fail(ErrorCode::invalid_argument, "a batch takes one call of dispatch or compute, not two");
  }
}

}  // namespace

void BatchState::pin(BatchBuffer& buffer) {
  buffer.pinned = {};
  buffer.pinned = staging.slot(slots++, buffer.size);
  buffer.host = jobs::host_memory(buffer.pinned);
}

BatchSpan Batch::span() const { return state_.span; }

void Batch::dispatch(std::string_view source, const Grid& grid, KernelOptions options) {
  require_no_work(state_);
  state_.source = source;
  state_.grid = grid;
  state_.options = std::move(options);
}

void Batch::compute(std::function<void(const DeviceBatch&)> work) {
  require_no_work(state_);
  state_.work = std::move(work);
}

std::byte* Batch::add(const detail::BufferRequest& request) {
  if (find(state_, request.name) != nullptr) {
    fail(ErrorCode::invalid_argument, "the batch has two buffers called '{}'", request.name);
  }
  if (request.count > (std::uint64_t{1} << 56) / request.element_size) {
    fail(ErrorCode::invalid_argument, "the buffer '{}' cannot have {} elements of {} bytes",
         request.name, request.count, request.element_size);
  }
  BatchBuffer buffer{.name = std::string(request.name),
                     .role = request.role,
                     .size = request.count * request.element_size,
                     .bind = request.bind,
                     .destination = static_cast<std::byte*>(request.destination)};
  const auto* source = static_cast<const std::byte*>(request.source);
  if (request.lasting && buffer.size > 0 && state_.can_lend(source)) {
    buffer.source = source;
  } else if (buffer.goes_up()) {
    state_.pin(buffer);
    if (source != nullptr) std::memcpy(buffer.host, source, buffer.size);
  }
  if (source != nullptr) state_.read.emplace_back(source, buffer.size);
  return state_.buffers.emplace_back(std::move(buffer)).host;
}

std::byte* Batch::add_staged(const detail::BufferRequest& request) {
  if (request.role != BufferRole::input && request.role != BufferRole::in_out) {
    fail(ErrorCode::invalid_argument, "stage: the role of '{}' must be input or in_out",
         request.name);
  }
  state_.staged = true;
  return add(request);
}

void Batch::add_value(std::string_view name, std::shared_ptr<const void> value,
                      Argument (*bind)(std::string_view, const void*)) {
  state_.values.push_back({std::string(name), std::move(value), bind});
}

const Device& DeviceBatch::device() const { return state_.device; }

const RawBuffer& DeviceBatch::buffer(std::string_view name) const {
  const BatchBuffer* buffer = find(state_, name);
  if (buffer == nullptr) fail(ErrorCode::invalid_argument, "the batch has no buffer '{}'", name);
  return buffer->bound;
}

BatchSpan BatchResult::span() const { return state_.span; }

std::span<const std::byte> BatchResult::bytes(std::string_view name,
                                              std::size_t element_size) const {
  const BatchBuffer* buffer = find(state_, name);
  if (buffer == nullptr || !buffer->comes_down()) {
    fail(ErrorCode::invalid_argument, "the batch has no output or in_out buffer '{}'", name);
  }
  if (buffer->size % element_size != 0) {
    fail(ErrorCode::invalid_argument, "the {} bytes of '{}' are not whole elements of {} bytes",
         buffer->size, name, element_size);
  }
  return {buffer->host, buffer->size};
}

void detail::require_mappable(std::span<const std::byte> input, std::uint64_t input_count,
                              std::span<const std::byte> output, std::uint64_t output_count) {
  if (input_count != output_count) {
    fail(ErrorCode::invalid_argument, "map: the input has {} elements, and the output {}",
         input_count, output_count);
  }
  if (jobs::overlap(input, output) &&
      (input.data() != output.data() || input.size() != output.size())) {
    fail(ErrorCode::invalid_argument,
         "map: the input and the output overlap, and are not the same memory");
  }
}

}  // namespace weft
