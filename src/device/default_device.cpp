#include <atomic>
#include <cstdint>

#include "base/process.hpp"
#include "device/access.hpp"
#include "device/automatic.hpp"

// Which device is the default, and who decided that.

namespace weft {
namespace {

using detail::Access;

std::atomic<detail::DeviceState*> default_state = nullptr;

/// Who decides on the default device. It is `unknown` until `WEFT_DEVICE` has been read.
enum class Decider : std::uint8_t { unknown, user, automatic };
std::atomic<Decider> decider = Decider::unknown;

}  // namespace

Device default_device() {
  if (default_state.load() == nullptr) {
    const Device device = open_device(
        detail::default_is_automatic() ? "auto" : environment("WEFT_DEVICE").value_or("auto"));
    detail::DeviceState* none = nullptr;
    default_state.compare_exchange_strong(none, Access::state(device));
  }
  return Access::handle<Device>(default_state.load());
}

void set_default_device(const Device& device) {
  default_state = device ? Access::state(device) : nullptr;
  decider = device ? Decider::user : Decider::unknown;
}

bool detail::default_is_automatic() {
  Decider found = decider;
  if (found == Decider::unknown) {
    const bool named = environment("WEFT_DEVICE").value_or("auto") != "auto";
    decider.compare_exchange_strong(found, named ? Decider::user : Decider::automatic);
  }
  return decider == Decider::automatic;
}

void detail::make_default_automatic() {
  default_state = nullptr;
  decider = Decider::automatic;
}

bool detail::default_is_open() { return default_state.load() != nullptr; }

}  // namespace weft
