#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "array/choice/costs.hpp"

namespace weft::arrays {

/// Chooses between the CPU and the GPU for data in the host's memory.
///
/// An upload pays only if the data is used often enough, and opening the GPU only if there is
/// enough work; neither is known beforehand. So work stays on the CPU until the time lost there
/// would have paid for the move, which costs at most twice what knowing the future would.
class Chooser {
 public:
  /// The two devices. The functions are called no sooner than is needed.
  struct Machine {
    Device cpu;
    unsigned cpu_threads = 1;
    std::function<Device()> open_gpu;  ///< Gives `cpu` if no GPU can be opened.
    std::function<bool()> gpu_is_open;
    std::function<Link(const Device&)> measure = measure_link;
  };

  struct Choice {
    enum class Cause : std::uint8_t { times, opening, too_large, no_gpu };
    Device device;
    Cause cause = Cause::times;
    Estimate times;
    double lost = 0;  ///< By keeping this data on the CPU, this work included.
  };

  explicit Chooser(Machine machine) : machine_(std::move(machine)) {}

  const Device& cpu() const { return machine_.cpu; }
  /// The device for `demand`, on data for which the CPU has `lost` so many seconds before.
  Choice choose(const Demand& demand, double lost);
  /// The reason for the last `choice`, as a phrase.
  std::string reason(const Choice& choice) const;

 private:
  Choice weigh(const Demand& demand, double lost) const;

  Machine machine_;
  Device gpu_;
  std::optional<Link> link_;
  double missed_ = 0;  ///< The time that an open GPU would have saved, uploads counted.
};

}  // namespace weft::arrays
