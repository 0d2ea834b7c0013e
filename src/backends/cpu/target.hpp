#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/emit/llvm/llvm.hpp"

namespace weft::cpu {

/// A level of a processor's features. Code for it runs on every processor that reaches it.
struct Target {
  std::string_view name;  ///< As `WEFT_CPU_TARGET` spells it.
  std::string_view triple;
  emit::VectorTarget vectors;
};

/// The level that `WEFT_CPU_TARGET` names, or else this processor's highest; null if it reaches
/// none. It is an error to name one that it does not reach.
const Target* host_target();

/// The processor's own name for itself.
std::string processor_name();

/// For its lifetime, gives the calling thread IEEE 754's default rounding, subnormals and no traps,
/// whatever the program has set.
class DefaultArithmetic {
 public:
  DefaultArithmetic();
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic();

 private:
  std::uint64_t before_ = 0;
};

}  // namespace weft::cpu
