#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/emit/c/names.hpp"
#include "compiler/ir/module.hpp"

namespace weft::emit {

/// Spells the types of values in HLSL. Their layout does not matter: memory is reached as words.
/// All but HLSL's own vectors are structures, since an array cannot be a function's result.
class HlslTypes {
 public:
  explicit HlslTypes(Names& names) : names_(names) {}

  /// The type's name. A structure is declared when it is first named.
  const std::string& name(const ir::Type& type);
  /// A value of a composite type, from expressions for its parts.
  std::string composite(const ir::Type& type, const std::vector<std::string>& parts);
  /// A constant, from the bits of its scalars; zero if `leaves` is null.
  std::string constant(const ir::Type& type, const ir::Bits* leaves);
  /// What follows a value of a composite type, to name its part `number`.
  std::string selector(const ir::Type& type, std::uint64_t number);

  /// The declarations of all that has been named so far.
  const std::string& declarations() const { return declarations_; }

 private:
  struct Declared {
    std::string name;
    std::vector<std::string> members;
    bool has_constructor = false;
  };

  Declared& declare(const ir::Type& type);

  Names& names_;
  std::unordered_map<const ir::Type*, Declared> declared_;
  std::string declarations_;
};

}  // namespace weft::emit
