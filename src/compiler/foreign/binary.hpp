#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "compiler/foreign/tools.hpp"

namespace weft::foreign {

using Id = std::uint32_t;

struct Instruction {
  spv::Op op = spv::OpNop;
  Id type = 0;    ///< 0 if it has none.
  Id result = 0;  ///< 0 if it has none.
  Words operands;
  std::vector<std::uint16_t> ids;  ///< Which operands are ids, if it was read from a module.

  /// The string that starts at operand `first`.
  std::string text(std::size_t first) const;
};
using Instructions = std::list<Instruction>;

/// A valid SPIR-V module, taken apart so that it can be searched and edited. Names and decorations
/// are those that it was read with.
class Binary {
 public:
  static constexpr std::uint32_t whole = ~0U;  ///< In place of a member's number.

  Binary(const Words& words, std::string name);
  Binary(const Binary&) = delete;
  Binary& operator=(const Binary&) = delete;

  std::string file;
  std::uint32_t version = 0;
  Instructions preamble;  ///< From the capabilities to the names.
  Instructions annotations;
  Instructions globals;  ///< Types, constants and variables.
  Instructions code;

  Words words() const;

  /// The instruction that defines `id`.
  const Instruction& operator[](Id id) const;
  /// The type that a variable or pointer points to.
  const Instruction& target_of(const Instruction& pointer) const {
    return (*this)[(*this)[pointer.type].operands.at(1)];
  }
  /// Empty if it has none.
  std::string name_of(Id id, std::uint32_t member = whole) const;
  /// The decoration's first literal, or 0 if it has none; nothing if it is absent.
  std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                          std::uint32_t member = whole) const;
  /// The value of an integer constant; an error for anything else.
  std::uint64_t value_of(Id id) const;
  /// Refuses a valid module; `what` is a plural or a name.
  [[noreturn]] void unsupported(std::string_view what) const;

  Id new_id() { return bound_++; }
  /// Appends a global, and gives its id.
  Id add(spv::Op op, Id type, Words operands);
  /// `add`, unless there is such a global already.
  Id find_or_add(spv::Op op, Id type, const Words& operands);
  Id u32_type() { return find_or_add(spv::OpTypeInt, 0, {32, 0}); }
  Id u32(std::uint32_t value) { return find_or_add(spv::OpConstant, u32_type(), {value}); }

 private:
  void take(Instruction instruction);

  std::uint32_t generator_ = 0;
  Id bound_ = 0;
  std::unordered_map<Id, const Instruction*> definitions_;
  std::map<std::pair<Id, std::uint32_t>, std::string> names_;
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
};

}  // namespace weft::foreign
