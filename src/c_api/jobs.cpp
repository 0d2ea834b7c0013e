#include <algorithm>
#include <limits>
#include <stop_token>
#include <string>
#include <utility>

#include "base/format.hpp"
#include "c_api/handles.hpp"
#include "c_api/values.hpp"
#include "jobs/batch.hpp"
#include "weft/executor.hpp"

using namespace weft;
using namespace weft::c;

namespace {

bool is_written(const WeftJobArray& array) {
  return array.role == WEFT_OUTPUT || array.role == WEFT_IN_OUT;
}

std::span<std::byte> part_of(const WeftJobArray& array, BatchSpan span) {
  auto* const data = static_cast<std::byte*>(const_cast<void*>(array.data));
  if (array.role == WEFT_TABLE) return {data, array.item_bytes};
  return {data + span.first * array.item_bytes, span.count * array.item_bytes};
}

class DescribedJob final : public Job<void> {
 public:
  explicit DescribedJob(const WeftJob& job)
      : job_(job),
        source_(source_of(job.kernel)),
        options_(options_of(job.kernel)),
        arrays_(list(job.arrays, job.array_count, "arrays")),
        values_(list(job.values, job.value_count, "values")) {
    for (const WeftJobArray& array : arrays_) add(array);
    for (const WeftJobArray& array : arrays_) require_apart(array);
    for (const WeftValue& value : values_) {
      if (number_in(value)) continue;
      if (value.kind != WEFT_VALUE_BYTES) refuse_value(value, "a number or bytes");
      bytes(value.bytes, value.size, value.name);
    }
  }

  std::string label() const override { return options_.file; }
  std::uint64_t size() const override { return job_.items; }
  ItemBytes item_bytes(std::uint64_t /*index*/) const override { return item_bytes_; }
  bool uniform() const override { return true; }
  std::uint64_t shared_bytes() const override { return shared_bytes_; }

  void encode(Batch& batch) const override {
    const BatchSpan span = batch.span();
    batch.dispatch(source_, {.threads = span.count * std::max(job_.threads_per_item, 1U)},
                   options_);
    for (const WeftJobArray& array : arrays_) {
      if (array.role == WEFT_OUTPUT) {
        batch.output_into(array.name, part_of(array, span));
      } else if (array.role == WEFT_IN_OUT) {
        batch.in_out(array.name, part_of(array, span));
      } else {
        batch.input_view<const std::byte>(array.name, part_of(array, span));
      }
    }
    for (const WeftValue& value : values_) {
      if (const std::optional<Number> number = number_in(value)) {
        batch.value(value.name, *number);
      } else {
        batch.value(value.name, bytes(value.bytes, value.size, value.name));
      }
    }
    if (job_.first != nullptr) batch.value(job_.first, span.first);
  }

  void decode(const BatchResult& result) const override {
    for (const WeftJobArray& array : arrays_) {
      if (array.role != WEFT_IN_OUT) continue;
      std::ranges::copy(result.view<std::byte>(array.name), part_of(array, result.span()).begin());
    }
  }

 private:
  void add(const WeftJobArray& array) {
    require_pointer(array.name, "an array's name");
    if (array.role < WEFT_INPUT || array.role > WEFT_TABLE) {
      refuse(formatted("the array '{}' has no WeftRole", array.name));
    }
    const std::uint64_t count = array.role == WEFT_TABLE ? 1 : job_.items;
    constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
    if (array.item_bytes == 0 || count > most / array.item_bytes) {
      refuse(formatted("the array '{}' cannot have {} items of {} bytes", array.name, count,
                       array.item_bytes));
    }
    bytes(array.data, count * array.item_bytes, array.name);
    (array.role == WEFT_TABLE ? shared_bytes_
     : is_written(array)      ? item_bytes_.out
                              : item_bytes_.in) += array.item_bytes;
  }

  // Batches run at once, and again after a failure, so they would see each other's writes.
  void require_apart(const WeftJobArray& array) const {
    if (!is_written(array)) return;
    const auto own = part_of(array, {0, job_.items});
    for (const WeftJobArray& other : arrays_) {
      const auto theirs = part_of(other, {0, job_.items});
      if (&other != &array && jobs::overlap(own, theirs)) {
        refuse(formatted("the array '{}' is written, and overlaps '{}'; use one of WEFT_IN_OUT",
                         array.name, other.name));
      }
    }
  }

  const WeftJob& job_;
  std::string_view source_;
  KernelOptions options_;
  std::span<const WeftJobArray> arrays_;
  std::span<const WeftValue> values_;
  ItemBytes item_bytes_;
  std::uint64_t shared_bytes_ = 0;
};

}  // namespace

WeftStatus weft_executor_create(const WeftExecutorDescription* description,
                                WeftExecutor* executor) {
  return create(__func__, executor, [&] {
    const auto given = description != nullptr ? *description : WeftExecutorDescription{};
    ExecutorConfig config =
        given.config_file != nullptr ? load_config(given.config_file) : load_config();
    for (const WeftDevice device : list(given.devices, given.device_count, "devices")) {
      config.devices.push_back(*find(device));
    }
    if (given.max_batch_items != 0) config.max_batch_items = given.max_batch_items;
    return config;
  });
}

WeftStatus weft_executor_run(WeftExecutor executor, const WeftJob* job, WeftJobReport* report) {
  return guarded(__func__, [&] {
    const DescribedJob described(target(job, "job"));
    std::stop_source stop;
    JobControl control{.stop = stop.get_token()};
    if (job->on_progress != nullptr) {
      control.on_progress = [&](const Progress& progress) {
        if (!job->on_progress(progress.done, job->context)) stop.request_stop();
      };
    }
    const JobSummary summary = find(executor)->execute(described, control);
    if (report == nullptr) return;
    thread_local std::string lines;
    lines = summary.text();
    *report = {summary.milliseconds, summary.fallbacks.size(), lines.c_str()};
  });
}

WeftStatus weft_executor_release(WeftExecutor executor) { return release(__func__, executor); }
