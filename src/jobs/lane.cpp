#include "jobs/lane.hpp"

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "device/borrow.hpp"
#include "jobs/kernels.hpp"

namespace weft::jobs {
namespace {

using detail::BatchBuffer;
using detail::BatchState;

/// Of each buffer within a lease: enough for any binding.
constexpr std::uint64_t alignment = 256;

Failure current_failure(Phase phase) {
  Failure failure{std::current_exception(), phase, ErrorCode::invalid_argument, "an exception"};
  try {
    throw;
  } catch (const Error& error) {
    failure.code = error.code();
    failure.cause = error.what();
  } catch (const std::bad_alloc&) {
    failure.code = ErrorCode::out_of_memory;
    failure.cause = "out of host memory";
  } catch (const std::exception& error) {
    failure.cause = error.what();
  } catch (...) {
    return failure;
  }
  return failure;
}

template <class Counted>
std::uint64_t bytes_of(const BatchState& batch, const Counted& counted) {
  std::uint64_t bytes = 0;
  for (const BatchBuffer& buffer : batch.buffers)
    bytes += std::invoke(counted, buffer) ? buffer.size : 0;
  return bytes;
}

void require_count(const detail::Decoded& decoded, BatchSpan span, std::string_view function) {
  if (decoded.count == span.count) return;
  fail(ErrorCode::invalid_argument, "{} gave {} outputs for {} items", function, decoded.count,
       span.count);
}

void dispatch(const BatchState& batch, const Kernel& kernel) {
  std::vector<std::shared_ptr<void>> kept(batch.buffers.size());
  std::vector<Argument> arguments;
  arguments.reserve(batch.buffers.size() + batch.values.size());
  for (const BatchBuffer& buffer : batch.buffers) {
    arguments.push_back(buffer.bind(buffer.name, buffer.bound, kept[arguments.size()]));
  }
  for (const auto& [name, value, bind] : batch.values) arguments.push_back(bind(name, value.get()));
  kernel.run(batch.grid, arguments);
}

/// A kernel that wrote to an input would change the job's memory on the CPU, and not on a GPU.
void require_inputs_kept(const BatchState& batch, const Kernel& kernel) {
  for (const BindingInfo& binding : kernel.reflection().bindings) {
    const auto buffer = std::ranges::find(batch.buffers, binding.name, &BatchBuffer::name);
    if (binding.writes && buffer != batch.buffers.end() && buffer->role == BufferRole::input) {
      fail(ErrorCode::invalid_argument, "kernel '{}' writes '{}', which is an input, not in_out",
           kernel.reflection().entry, binding.name);
    }
  }
}

}  // namespace

template <class Work>
void Lane::step(Phase phase, const Work& work) {
  Outcome::Step& step = outcome_.steps[static_cast<std::size_t>(phase_ = phase)];
  step.start = Clock::now();
  step.bytes = work();
  step.seconds = seconds_of(Clock::now() - step.start);
}

Outcome Lane::run(const JobBase& job, BatchSpan span, std::uint64_t bytes) {
  try {
    if (station_.share || !run_own_code(job, span, bytes)) {
      phase_ = Phase::encode;
      if (station_.share && span.count == 1) require_room(job, span, bytes);
      run_kernel(job, span);
    }
  } catch (...) {
    outcome_.failure = current_failure(phase_);
    Outcome::Step& step = outcome_.steps[static_cast<std::size_t>(phase_)];
    if (step.start == Clock::time_point()) step.start = Clock::now();
    step.seconds = seconds_of(Clock::now() - step.start);
    leave_device();
  }
  return std::exchange(outcome_, {});
}

void Lane::require_room(const JobBase& job, BatchSpan span, std::uint64_t bytes) const {
  const std::uint64_t budget = station_.share->capacity, needed = bytes + job.shared_bytes();
  if (needed <= std::min(budget, config_.max_batch_bytes)) return;
  fail(ErrorCode::out_of_memory, "item {} needs {} bytes, and {} is {}", span.first, needed,
       needed > budget ? "the budget" : "max_batch_bytes",
       needed > budget ? budget : config_.max_batch_bytes);
}

bool Lane::run_own_code(const JobBase& job, BatchSpan span, std::uint64_t bytes) {
  step(Phase::compute, [&] {
    std::optional<detail::Decoded> decoded = detail::JobAccess::cpu_fallback(job, span);
    if (!decoded) return bytes;
    require_count(*decoded, span, "cpu_fallback");
    outcome_.decoded = std::move(*decoded);
    outcome_.own_code = true;
    return bytes;
  });
  if (!outcome_.own_code) outcome_ = {};
  outcome_.device_seconds = outcome_.step(Phase::compute).seconds;
  return outcome_.own_code;
}

void Lane::run_kernel(const JobBase& job, BatchSpan span) {
  BatchState batch{.span = span, .device = station_.device, .staging = staging_};
  step(Phase::encode, [&] {
    Batch encoder(batch);
    job.encode(encoder);
    if (!batch.source && !batch.work) {
      fail(ErrorCode::invalid_argument, "encode called neither dispatch nor compute");
    }
    if (batch.on_cpu()) bind_in_place(batch);
    return bytes_of(batch, &BatchBuffer::goes_up);
  });
  Kernel kernel;
  if (batch.source) {
    step(Phase::compile, [&] {
      kernel = build_kernel(batch.device, *batch.source, batch.options, config_);
      require_inputs_kept(batch, kernel);
      return batch.source->size();
    });
  }
  if (!batch.on_cpu()) step(Phase::upload, [&] { return upload(batch); });
  step(Phase::compute, [&] { return compute(batch, kernel); });
  if (!batch.on_cpu()) step(Phase::download, [&] { return download(batch); });
  step(Phase::decode, [&] { return decode(job, batch); });
}

void Lane::bind_in_place(BatchState& batch) const {
  for (BatchBuffer& buffer : batch.buffers) {
    const auto is_read = [&](std::span<const std::byte> input) {
      return overlap(input, {buffer.destination, buffer.size});
    };
    if (buffer.source != nullptr) {
      // Lent as writable only because a job's own `compute` cannot be checked.
      buffer.bound = detail::borrow_writable(batch.device,
                                             {const_cast<std::byte*>(buffer.source), buffer.size});
    } else if (buffer.size > 0 && batch.can_lend(buffer.destination) && !batch.staged &&
               std::ranges::none_of(batch.read, is_read)) {
      buffer.host = std::exchange(buffer.destination, nullptr);
      buffer.bound = detail::borrow_writable(batch.device, {buffer.host, buffer.size});
    } else {
      if (!buffer.goes_up()) batch.pin(buffer);
      buffer.bound = buffer.pinned;
    }
  }
}

std::uint64_t Lane::upload(BatchState& batch) {
  if (!conveyor_) conveyor_.emplace(batch.device);
  std::uint64_t size = 0;
  for (const BatchBuffer& buffer : batch.buffers) size += round_up(buffer.size, alignment);
  lease_ = station_.share->budget.acquire(std::max(size, alignment));
  std::uint64_t offset = 0;
  for (BatchBuffer& buffer : batch.buffers) {
    buffer.bound = lease_.slice_bytes(offset, buffer.size);
    offset += round_up(buffer.size, alignment);
    if (buffer.goes_up()) conveyor_->copy(buffer.bound, buffer.pinned, "upload");
  }
  conveyor_->wait();
  return bytes_of(batch, &BatchBuffer::goes_up);
}

std::uint64_t Lane::compute(const BatchState& batch, const Kernel& kernel) {
  const Clock::time_point start = Clock::now();
  for (const BatchBuffer& buffer : batch.buffers) {
    if (!buffer.goes_up()) buffer.bound.fill_bytes(std::byte{0});
  }
  if (kernel) {
    dispatch(batch, kernel);
  } else {
    batch.work(DeviceBatch(batch));
  }
  if (conveyor_) {
    conveyor_->wait_for_queue();
  } else {
    batch.device.finished().wait();
  }
  const Clock::time_point end = Clock::now();
  const Clock::time_point previous = station_.last_computed.exchange(end);
  outcome_.device_seconds = std::max(0.0, seconds_of(end - std::max(start, previous)));
  return bytes_of(batch, [](const BatchBuffer&) { return true; });
}

std::uint64_t Lane::download(BatchState& batch) {
  batch.slots = 0;
  for (BatchBuffer& buffer : batch.buffers) buffer.pinned = {};
  for (BatchBuffer& buffer : batch.buffers) {
    if (!buffer.comes_down()) continue;
    batch.pin(buffer);
    conveyor_->copy(buffer.pinned, buffer.bound, "readback");
  }
  conveyor_->wait();
  for (BatchBuffer& buffer : batch.buffers) buffer.bound = {};
  station_.share->budget.release(std::exchange(lease_, {}));
  return bytes_of(batch, &BatchBuffer::comes_down);
}

std::uint64_t Lane::decode(const JobBase& job, const BatchState& batch) {
  outcome_.decoded = detail::JobAccess::decode(job, BatchResult(batch));
  require_count(outcome_.decoded, batch.span, "decode");
  // Last, when nothing can fail any more, since this may overwrite the inputs.
  for (const BatchBuffer& buffer : batch.buffers) {
    if (buffer.destination != nullptr)
      copy_past_cache(buffer.destination, buffer.host, buffer.size);
  }
  return bytes_of(batch, &BatchBuffer::comes_down);
}

/// After a failure: what the batch queued must end before its memory is used again.
void Lane::leave_device() {
  if (!lease_) return;
  for (const auto wait : {&detail::Conveyor::wait, &detail::Conveyor::wait_for_queue}) {
    try {
      ((*conveyor_).*wait)();
    } catch (const Error&) {
      continue;  // The work has ended, if badly.
    }
  }
  station_.share->budget.release(std::exchange(lease_, {}));
}

}  // namespace weft::jobs
