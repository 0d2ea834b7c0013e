#include "array/choice/chooser.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace weft::arrays {
namespace {

/// About what starting a driver and making a context takes.
constexpr double opening_seconds = 0.3;

std::string text_of(double seconds) { return formatted("{:.3g} ms", 1e3 * seconds); }

}  // namespace

Chooser::Choice Chooser::weigh(const Demand& demand, double lost) const {
  const Estimate times = estimate(demand, link_.value_or(best_link), machine_.cpu_threads);
  return {
      .device = machine_.cpu, .times = times, .lost = std::max(0.0, lost + times.cpu - times.gpu)};
}

Chooser::Choice Chooser::choose(const Demand& demand, double lost) {
  Choice choice = weigh(demand, lost);
  const auto stay = [&](Choice::Cause cause) {
    choice.cause = cause;
    return choice;
  };
  if (gpu_ == machine_.cpu) return stay(Choice::Cause::no_gpu);
  if (choice.lost <= choice.times.upload) return choice;
  if (!link_) {
    // Each time, only what was not counted the time before.
    missed_ += std::max(0.0, choice.lost - std::max(lost, choice.times.upload));
    if (missed_ < opening_seconds && !machine_.gpu_is_open()) return stay(Choice::Cause::opening);
    gpu_ = machine_.open_gpu();
    if (gpu_ == machine_.cpu) return stay(Choice::Cause::no_gpu);
    try {
      link_ = machine_.measure(gpu_);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
      return stay(Choice::Cause::too_large);
    }
    choice = weigh(demand, lost);
    if (choice.lost <= choice.times.upload) return choice;
  }
  const auto free_bytes = static_cast<double>(gpu_.info().memory_bytes) -
                          static_cast<double>(gpu_.statistics().bytes_in_use);
  if (demand.bytes > free_bytes) return stay(Choice::Cause::too_large);
  choice.device = gpu_;
  return choice;
}

std::string Chooser::reason(const Choice& choice) const {
  if (choice.cause == Choice::Cause::no_gpu) return "no GPU can be opened";
  if (choice.cause == Choice::Cause::too_large) return "the data does not fit in the GPU's memory";
  const auto& [cpu, gpu, upload] = choice.times;
  std::string text = formatted("the CPU should take about {}, and the GPU {} {}", text_of(cpu),
                               link_ ? "about" : "at least", text_of(gpu + upload));
  text += link_ ? formatted(" with transfers, measured at {:.3g} GB/s up and {:.3g} GB/s down",
                            1e-9 * link_->upload_rate, 1e-9 * link_->readback_rate)
                : " with transfers";
  if (choice.cause == Choice::Cause::opening) {
    text += formatted(", after about {} to open it", text_of(opening_seconds));
  } else if (choice.device != machine_.cpu && cpu < gpu + upload) {
    text += "; but the data is used again and again, and is uploaded only once";
  }
  return text;
}

}  // namespace weft::arrays
