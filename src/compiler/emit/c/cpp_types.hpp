#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/emit/c/names.hpp"
#include "compiler/ir/module.hpp"

namespace weft::emit {

/// Spells types and their values with WGSL's layout, in a dialect of C++ whose prelude defines
/// WGSL's names for scalars and the templates `vec`, `padded` and `array`.
class CppTypes {
 public:
  /// An expression for the scalar with these bits.
  using Literal = std::function<std::string(ir::Scalar, ir::Bits)>;
  /// The name of an atomic, texture or sampler type.
  using Opaque = std::function<std::string(const ir::Type&)>;

  /// Without `opaque`, an atomic is spelled as its scalar.
  CppTypes(Names& names, Literal literal, Opaque opaque = {})
      : names_(names), literal_(std::move(literal)), opaque_(std::move(opaque)) {}
  virtual ~CppTypes() = default;

  /// The type's name. A structure is declared when it is first named.
  const std::string& name(const ir::Type& type);
  /// The type of the slots of an array or matrix: its element's, padded if the stride is larger.
  virtual std::string slot(const ir::Type& sequence);
  /// A value of a composite type, from expressions for its parts.
  std::string composite(const ir::Type& type, std::vector<std::string> parts);
  /// A constant, from the bits of its scalars; zero if `leaves` is null.
  std::string constant(const ir::Type& type, const ir::Bits* leaves);
  /// `constant`, as a variable outside functions takes it.
  virtual std::string initializer(const ir::Type& type, const ir::Bits* leaves) {
    return constant(type, leaves);
  }

  /// Element `index` of `base`, a vector, matrix or array. A runtime-sized array is a pointer.
  static std::string element(const ir::Type& type, const std::string& base, std::string_view index);
  /// Member `number` of the structure `base`. `space` is what qualifies a pointer into `base`, with
  /// a blank after it.
  std::string member(const ir::Type& type, const std::string& base, std::uint64_t number,
                     std::string_view space = "");

  /// The declarations of the structures named so far.
  const std::string& declarations() const { return declarations_; }

 protected:
  /// Makes the name of a type, once.
  virtual std::string spell(const ir::Type& type);
  /// The value of a composite type that has the initializers `list`; zero if that is empty.
  virtual std::string braced(const ir::Type& type, const std::string& list);

  std::string declarations_;

 private:
  struct Field {
    std::string name;
    bool follows_padding = false;
  };

  std::string declare(const ir::Type& type);

  Names& names_;
  Literal literal_;
  Opaque opaque_;
  std::unordered_map<const ir::Type*, std::string> spellings_;
  std::unordered_map<const ir::Type*, std::vector<Field>> fields_;
};

}  // namespace weft::emit
