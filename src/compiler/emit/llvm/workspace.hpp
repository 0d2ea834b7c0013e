#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "compiler/emit/llvm/code.hpp"

namespace weft::simd {

/// An `unsupported` error if a thread may not have so much scratch memory.
void require_scratch(std::uint64_t bytes);

/// What surrounds a gang's code: the values that a whole dispatch shares, the module's tables and
/// helpers, and the layout of a thread's scratch memory.
class Workspace {
 public:
  /// The parts at the start of scratch memory, each with room for a vector of any type.
  enum class Spot : std::uint8_t { offsets, values, other_values, sink };
  static constexpr std::uint64_t spot_bytes = 256;

  std::string prologue;                         ///< Instructions that run once for each call.
  std::string definitions;                      ///< Of the module, beside its entry point.
  std::uint64_t shared_bytes = 4 * spot_bytes;  ///< Of scratch memory, for the whole workgroup.
  std::uint64_t own_bytes = 4;  ///< For each gang, starting with the place where it resumes.

  /// The result of an instruction in the prologue, which is added only once.
  Operand invariant(Form form, const std::string& instruction);
  /// A load in the prologue, from `offset` bytes past a pointer that is there too.
  Operand invariant_load(Form form, const Operand& pointer, std::uint64_t offset);
  /// The address of constant bytes.
  Operand table(const std::string& bytes);
  /// The address of `spot_bytes` zeros.
  Operand zeros() { return table(std::string(spot_bytes, '\0')); }
  Operand spot(Spot which);
  /// The name of a function that loads or stores, lane by lane, elements of `bytes` bytes. It takes
  /// a base, scratch memory and a bit for each lane, and uses the spots for offsets and values.
  std::string lane_mover(bool stores, std::uint64_t bytes);

  /// Sets memory aside, and gives its offset from `scratch()`.
  std::uint64_t share(std::uint64_t bytes);
  /// Sets memory aside for each gang, and gives its offset from `own()`.
  std::uint64_t reserve(std::uint64_t bytes);
  static Operand scratch() { return {{Element::pointer}, "%scratch"}; }
  static Operand own() { return {{Element::pointer}, "%own"}; }

 private:
  std::map<std::string, std::string> names_;
};

}  // namespace weft::simd
