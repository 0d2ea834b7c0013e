#pragma once

#include <vector>

#include "backends/check/commands.hpp"
#include "backends/cpu/program.hpp"

namespace weft::cpu {

/// Runs each command to its end as it arrives, on the thread pool if it is large.
class Encoder final : public check::Encoder {
 public:
  void dispatch(const hal::Dispatch& dispatch) override;
  void copy(const hal::Range& destination, const hal::Range& source) override;
  void fill(const hal::Range& destination, std::byte value) override;

 private:
  std::vector<Binding> bindings_;
};

}  // namespace weft::cpu
