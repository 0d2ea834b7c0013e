#include "jobs/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"

namespace weft::jobs {
namespace {

/// A device that has failed so many batches in a row gets only those that no other can take.
constexpr unsigned most_failures = 3;
/// The rank of a device that cannot take a task.
constexpr int never = 4;
/// A first batch is too small to fill its device, so it is as short as one can be.
constexpr std::uint64_t first_bytes = 64 << 10, first_gpu_items = 4096, first_cpu_items = 256;

std::string text_of(BatchSpan span) {
  return span.count == 1 ? formatted("item {}", span.first)
                         : formatted("items {} to {}", span.first, span.end() - 1);
}

}  // namespace

std::uint64_t batch_room(const ExecutorConfig& config, std::optional<std::uint64_t> budget,
                         std::uint64_t shared_bytes) {
  std::uint64_t room = config.max_batch_bytes;
  // A quarter, so that uploads, kernels and downloads each have a batch; less a sixteenth for
  // rounding.
  if (budget) room = std::min({room, *budget, std::max(*budget / 64 * 15, 2 * shared_bytes)});
  return room - std::min(room, shared_bytes);
}

void Scheduler::add(std::shared_ptr<const Part> part) {
  const BatchSpan span = part->items;
  if (span.count == 0) return;
  const std::uint64_t bytes = part->plan.bytes_before(span.end());
  put({.part = std::move(part),
       .span = span,
       .position = items_,
       .offset = bytes_,
       .bytes = bytes});
  items_ += span.count;
  bytes_ += bytes;
}

bool Scheduler::wants_part() const {
  return waiting_.size() < 2 && bytes_ - delivered_ < config_.window_bytes;
}

void Scheduler::put(Task task) {
  waiting_bytes_ += task.bytes;
  const std::uint64_t position = task.position;
  waiting_.emplace(position, std::move(task));
}

Task Scheduler::cut_front(Task& task, std::uint64_t count) {
  Task front = task;
  const Plan& plan = task.part->plan;
  front.span.count = count;
  front.bytes = plan.bytes_before(front.span.end()) - plan.bytes_before(front.span.first);
  task.span = {front.span.end(), task.span.count - count};
  task.position += count;
  task.offset += front.bytes;
  task.bytes -= front.bytes;
  return front;
}

std::uint64_t Scheduler::room(const Seat& seat, const Task& task) const {
  return std::min(seat.most_bytes, batch_room(config_, seat.budget, task.part->shared));
}

/// A task goes to the devices of the lowest rank.
int Scheduler::rank(std::size_t seat, const Task& task) const {
  const Seat& own = seats_[seat];
  if (own.lost || (task.failed_on >> seat & 1) != 0) return never;
  if (own.failures >= most_failures) return 2;
  if (config_.execution_mode != ExecutionMode::automatic) return own.budget ? 0 : 1;
  return own.budget && std::min(task.bytes, room(own, task)) < config_.min_batch_bytes ? 1 : 0;
}

bool Scheduler::is_best_for(std::size_t seat, const Task& task) const {
  const int own = rank(seat, task);
  for (std::size_t other = 0; other < seats_.size(); ++other) {
    if (rank(other, task) < own) return false;
  }
  return own != never;
}

/// Whether a busy device would end all that is waiting before this one ended a single item.
bool Scheduler::leaves_to_faster(std::size_t seat, const Task& task) const {
  const Pace& pace = seats_[seat].pace;
  if (!closed_ || !pace.measured()) return false;
  const double one_item = pace.seconds_for(task.bytes / task.span.count);
  for (std::size_t other = 0; other < seats_.size(); ++other) {
    const Pace& rival = seats_[other].pace;
    if (other != seat && rival.in_flight() > 0 && rival.measured() && rival.rate() > pace.rate() &&
        static_cast<double>(waiting_bytes_) < one_item * rival.rate() && is_best_for(other, task)) {
      return true;
    }
  }
  return false;
}

Scheduler::Waiting::const_iterator Scheduler::next_for(std::size_t seat) const {
  const Pace& pace = seats_[seat].pace;
  if (pace.in_flight() >= pace.lanes()) return waiting_.end();
  return std::ranges::find_if(waiting_, [&](const auto& entry) {
    const Task& task = entry.second;
    return (!windowed_ || task.offset - delivered_ < config_.window_bytes) &&
           is_best_for(seat, task) && !leaves_to_faster(seat, task);
  });
}

BatchSpan Scheduler::next_span(std::size_t seat, const Task& task) const {
  const Seat& own = seats_[seat];
  const Pace& pace = own.pace;
  std::uint64_t items = config_.max_batch_items.value_or(task.span.count);
  double bytes = first_bytes;
  if (!pace.measured()) {
    items = std::min(items, own.budget ? first_gpu_items : first_cpu_items);
    if (!own.budget) items = std::min(items, task.span.count / 64 + 1);
  } else {
    bytes = pace.full_batch();
    double all = 0;
    for (std::size_t other = 0; other < seats_.size(); ++other) {
      if (is_best_for(other, task)) all += seats_[other].pace.rate();
    }
    // Toward the end, each lane takes half of its share of the rest, so that all end together.
    if (closed_ && (!own.budget || all > pace.rate())) {
      const double share = static_cast<double>(waiting_bytes_) * pace.rate() / all / pace.lanes();
      bytes = std::min(bytes, std::max(share / 2, pace.least_batch()));
    }
  }
  if (windowed_) bytes = std::min(bytes, static_cast<double>(config_.window_bytes) / 16);
  if (own.budget && config_.execution_mode == ExecutionMode::automatic) {
    bytes = std::max(bytes, static_cast<double>(config_.min_batch_bytes));
  }
  const std::uint64_t most = room(own, task);
  return task.part->plan.cut(
      task.span, bytes < static_cast<double>(most) ? static_cast<std::uint64_t>(bytes) : most,
      items);
}

std::optional<Task> Scheduler::take(std::size_t seat) {
  const auto found = next_for(seat);
  if (found == waiting_.end()) return std::nullopt;
  const BatchSpan span = next_span(seat, found->second);
  Task rest = std::move(waiting_.extract(found).mapped());
  waiting_bytes_ -= rest.bytes;
  Task batch = cut_front(rest, span.count);
  if (rest.span.count > 0) put(std::move(rest));
  seats_[seat].pace.start(Clock::now());
  return batch;
}

void Scheduler::succeed(std::size_t seat, const Task& task, const Outcome& outcome) {
  seats_[seat].pace.finish(Clock::now(), task.span.count, task.bytes, outcome);
  seats_[seat].failures = 0;
}

Scheduler::Remedy Scheduler::recover(std::size_t seat, Task task, const Outcome& outcome) {
  Seat& own = seats_[seat];
  const Failure& failure = *outcome.failure;
  own.pace.finish(Clock::now(), task.span.count, task.bytes, outcome);
  if (failure.code == ErrorCode::out_of_memory && task.span.count > 1) {
    own.most_bytes = std::min(own.most_bytes, task.bytes / 2);
    put(cut_front(task, task.span.count / 2));
    put(std::move(task));
    return Remedy::split;
  }
  task.failed_on |= std::uint64_t{1} << seat;
  task.history += formatted("{}{} failed to {}: {}", task.history.empty() ? "" : "; then ", own.id,
                            name_of(failure.phase), failure.cause);
  own.lost |= failure.code == ErrorCode::device_lost && failure.phase != Phase::decode;
  if (failure.phase == Phase::compile) own.failures = most_failures;
  // An item that is too large says nothing against the device.
  if (failure.code != ErrorCode::out_of_memory || failure.phase != Phase::encode) ++own.failures;
  if (config_.execution_mode == ExecutionMode::gpu_only) give_up(task, failure);
  put(std::move(task));
  for (const auto& [position, waiting] : waiting_) {
    bool has_seat = false;
    for (std::size_t other = 0; other < seats_.size(); ++other) {
      has_seat |= rank(other, waiting) != never;
    }
    if (!has_seat && !waiting.history.empty()) give_up(waiting, failure);
  }
  return Remedy::elsewhere;
}

void Scheduler::give_up(const Task& task, const Failure& failure) const {
  try {
    std::rethrow_exception(failure.error);
  } catch (const Error& error) {
    // A message about source text must start with its place. The job's own exceptions pass too.
    if (error.code() == ErrorCode::invalid_source) throw;
    fail(error.code(), "job '{}', {}: {}", task.part->job->label(), text_of(task.in_run()),
         task.history);
  }
}

}  // namespace weft::jobs
