#pragma once

#include "hal/commands.hpp"

namespace weft::check {

/// Where a range starts in the host's memory. The handle of an allocation is its address.
inline std::byte* start_of(const hal::Range& range) {
  return reinterpret_cast<std::byte*>(range.handle + range.offset);
}

/// Runs each command as it arrives, on the calling thread.
class Encoder : public hal::Encoder {
 public:
  void dispatch(const hal::Dispatch& dispatch) override;
  void copy(const hal::Range& destination, const hal::Range& source) override;
  void fill(const hal::Range& destination, std::byte value) override;
};

}  // namespace weft::check
