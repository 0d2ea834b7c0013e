#include "mpi/share.hpp"

#include <map>

#include "base/bytes.hpp"
#include "base/format.hpp"

namespace weft::mpi {
namespace {

/// Writes or reads each field, as `each` does.
template <class Each, class AnyShare>
void visit(Each& each, AnyShare& share) {
  each(share.summary.path, share.summary.items, share.cause);
  for (auto& device : share.summary.devices) {
    each(device.device, device.batches, device.items, device.splits, device.budget_bytes,
         device.peak_bytes);
    for (auto& phase : device.phases) each(phase.milliseconds, phase.bytes);
  }
  for (auto& one : share.summary.fallbacks)
    each(one.span, one.device, one.phase, one.code, one.cause);
}

ExecutionPath combined(ExecutionPath a, ExecutionPath b) {
  constexpr ExecutionPath fallen = ExecutionPath::gpu_with_fallback;
  return a == b ? a : a == fallen || b == fallen ? fallen : ExecutionPath::mixed;
}

}  // namespace

std::string Share::to_bytes() const {
  ByteWriter writer;
  writer(summary.devices.size(), summary.fallbacks.size(), code ? static_cast<int>(*code) : -1);
  visit(writer, *this);
  return writer.take();
}

Share Share::from_bytes(std::string_view bytes) {
  ByteReader reader(bytes);
  std::size_t devices = 0, fallbacks = 0;
  int code = 0;
  reader(devices, fallbacks, code);
  Share share;
  share.summary.devices.resize(devices);
  share.summary.fallbacks.resize(fallbacks);
  if (code >= 0) share.code = static_cast<ErrorCode>(code);
  visit(reader, share);
  return share;
}

Share work(const Executor& executor, const JobBase& job, const std::function<BatchSpan()>& ask,
           const std::function<void(const void* outputs)>& send) {
  const std::shared_ptr<const JobBase> unowned(std::shared_ptr<void>(), &job);
  // The first item of each deal in the job, by its first in the run.
  std::map<std::uint64_t, std::uint64_t> firsts;
  std::uint64_t dealt = 0;
  const auto source = [&]() -> std::optional<detail::Portion> {
    const BatchSpan span = ask();
    if (span.count == 0) return std::nullopt;
    firsts.emplace(dealt, span.first);
    dealt += span.count;
    return detail::Portion{unowned, span};
  };
  const auto deliver = [&](BatchSpan /*span*/, void* outputs) { send(outputs); };
  Share share;
  try {
    share.summary =
        detail::run_flow(executor, {.source = source, .deliver = deliver, .windowed = true}, {});
  } catch (const Error& error) {
    share = {.code = error.code(), .cause = error.what()};
  } catch (const std::exception& error) {
    share = {.code = ErrorCode::invalid_argument, .cause = error.what()};
  }
  for (Fallback& fallback : share.summary.fallbacks) {
    const auto& [in_run, in_job] = *std::prev(firsts.upper_bound(fallback.span.first));
    fallback.span.first += in_job - in_run;
  }
  return share;
}

void merge(JobSummary& total, const Share& share, int rank) {
  const JobSummary& part = share.summary;
  if (part.items > 0) total.path = total.items == 0 ? part.path : combined(total.path, part.path);
  total.items += part.items;
  for (DeviceReport device : part.devices) {
    device.device = formatted("rank {} {}", rank, device.device);
    total.devices.push_back(std::move(device));
  }
  for (Fallback fallback : part.fallbacks) {
    fallback.device = formatted("rank {} {}", rank, fallback.device);
    total.fallbacks.push_back(std::move(fallback));
  }
}

}  // namespace weft::mpi
