#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "interpreter/code.hpp"

namespace weft::interpreter {

/// Registers with consecutive numbers.
struct Range {
  Register first = no_register;
  std::uint32_t count = 0;
};

/// Collects steps over as many registers as are asked for, and in the end packs those into few.
class Assembler {
 public:
  explicit Assembler(Code& code) : code_(code) {}

  /// New registers. They stay together, and live from the first step that names one to the last.
  Range allocate(std::uint64_t count);
  /// Registers that hold `values`.
  Range constants(std::span<const Bits> values);
  Register constant(Bits value);
  Range zeros(std::uint64_t count);

  /// Appends a step and returns its number.
  std::uint32_t emit(const Step& step);
  std::uint32_t next_step() const { return static_cast<std::uint32_t>(code_.steps.size()); }

  /// Renumbers the code's registers, so that those which are never live at once share a place.
  void finish();

  /// Throws `limit_exceeded`.
  [[noreturn]] void refuse(std::string_view what, std::uint64_t limit) const;

 private:
  struct Lifetime {
    std::uint32_t first = ~0U;
    std::uint32_t last = 0;
  };

  std::size_t range_of(Register number) const;
  Range new_constants(std::uint64_t count);
  std::vector<Lifetime> lifetimes();
  std::vector<Register> place(const std::vector<Lifetime>& lifetimes);

  Code& code_;
  std::vector<Range> ranges_;
  Register next_register_ = 0;
  std::unordered_map<Bits, Register> scalars_;
  Range zeros_;
};

}  // namespace weft::interpreter
