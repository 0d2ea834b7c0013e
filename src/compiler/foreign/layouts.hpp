#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "compiler/foreign/binary.hpp"
#include "weft/reflection.hpp"

namespace weft::foreign {

/// Describes a module's types, as their decorations lay them out and with WGSL's spellings.
class Layouts {
 public:
  explicit Layouts(const Binary& binary);

  /// Of a block, a scalar or a vector. A structure ends where one in C with its scalars would.
  Layout of(const Instruction& type) { return of(type, {}, 0); }
  /// The least memory that a value of the type can take.
  std::uint64_t least_size(Id type) const;

 private:
  /// What a member's decorations say of the matrices in it.
  struct Matrices {
    std::uint32_t stride = 0;
    bool by_rows = false;
  };

  Layout of(const Instruction& type, Matrices matrices, std::uint32_t depth);
  Layout sequence(Layout element, std::uint64_t count, std::uint64_t stride) const;
  Layout matrix(const Instruction& type, Matrices matrices) const;
  Layout structure(const Instruction& type, std::uint32_t depth);

  const Binary& binary_;
  std::size_t parts_ = 0;
  std::unordered_map<Id, std::uint64_t> least_sizes_;
};

/// The type of a scalar; an error for anything else.
DType scalar_of(const Binary& binary, const Instruction& type);

/// `name` with `_` for each character that an argument's name gives a meaning to.
std::string plain_name(std::string name);

}  // namespace weft::foreign
