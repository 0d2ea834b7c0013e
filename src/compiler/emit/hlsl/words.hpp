#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::emit {

/// A variable that is reached as 32-bit words, in WGSL's layout.
struct WordVariable {
  enum class Form : std::uint8_t {
    array,      ///< An array of `cell`.
    shared,     ///< The same, in workgroup memory.
    buffer,     ///< A byte address buffer.
    constants,  ///< An array of uint4 in a constant buffer.
  };

  Form form = Form::array;
  std::string name;
  ir::Scalar cell = ir::Scalar::u32;
  std::string start;        ///< An expression for the bytes that come first in a buffer, or empty.
  std::uint64_t first = 0;  ///< The bytes that come first in an array of constants.
  std::string length;       ///< An expression for the length of a runtime-sized array.
};

/// An array for a variable of `type`. Its cells have the type of all the scalars, if they have one.
WordVariable word_array(WordVariable::Form form, std::string name, const ir::Type& type);

/// Such as `float tile[64]`.
std::string declaration_of(const WordVariable& array, const ir::Type& type);

/// What initializes an array with a constant of `type`; zero if `constant` is null.
std::string initializer_of(const WordVariable& array, const ir::Type& type,
                           const ir::Node* constant);

/// A place in a `WordVariable`.
class WordPlace {
 public:
  explicit WordPlace(const WordVariable& variable)
      : variable_(&variable), offset_(variable.first) {}

  const WordVariable& variable() const { return *variable_; }
  /// Moves on by a known number of bytes.
  void advance(std::uint64_t bytes) { offset_ += bytes; }
  /// Moves on by `stride` bytes, as many times as the uint `index` says.
  void advance(std::uint64_t stride, std::string index);

  /// An expression for the scalar, or in a buffer the vector of 32-bit scalars, that is here.
  std::string load(const ir::Type& type) const;
  /// The statements that store such a value.
  std::vector<std::string> store(const ir::Type& type, const std::string& value) const;
  /// A statement that calls `Interlocked` + `operation` on the word that holds this place.
  std::string interlocked(std::string_view operation, const std::string& arguments) const;

 private:
  struct Term {
    std::uint64_t stride;
    std::string index;
  };

  bool steps_by(std::uint64_t unit) const;
  /// The position in units of so many bytes, rounded down.
  std::string position(std::uint64_t unit) const;
  std::string word() const;
  WordPlace next_word() const;
  std::string shift() const;
  std::vector<std::string> store_field(std::uint32_t bits, const std::string& value) const;

  const WordVariable* variable_;
  std::uint64_t offset_;
  std::vector<Term> terms_;
};

}  // namespace weft::emit
