#pragma once

#include <array>
#include <unordered_map>

#include "compiler/emit/spirv/encoder.hpp"
#include "compiler/emit/spirv/spirv.hpp"

namespace weft::spirv {

/// Declares the IR's types and constants. bf16 is held as the bits in a u16.
class TypeTable {
 public:
  TypeTable(Encoder& encoder, const emit::SpirvOptions& options)
      : encoder_(encoder), options_(options) {}

  Id scalar(ir::Scalar scalar);
  /// A vector, or the scalar itself if `width` is 1.
  Id vector(ir::Scalar component, std::uint64_t width);
  /// Whether `scalar` has been declared.
  bool uses(ir::Scalar scalar) const { return scalars_[static_cast<std::size_t>(scalar)] != 0; }

  /// The type of a value, or of memory that the host does not see, which must have no layout.
  Id plain(const ir::Type& type) { return find(type, false); }
  /// The type with its offsets and strides, for memory that the host sees.
  Id laid_out(const ir::Type& type) { return find(type, true); }
  /// A new block whose one member is laid out as `type`.
  Id block_of(const ir::Type& type);

  /// The scalar that holds an atomic: an integer, unless the device can add such floats there.
  ir::Scalar atomic_word(ir::Scalar scalar, bool in_storage) const;

  Id constant(ir::Scalar type, ir::Bits bits);
  Id constant(const ir::Node& node);
  Id u32(std::uint64_t value) { return constant(ir::Scalar::u32, value); }
  Id zero(const ir::Type& type);

 private:
  Id find(const ir::Type& type, bool has_layout);
  Id declare(const ir::Type& type, bool has_layout);
  Id declare_array(const ir::Type& type, bool has_layout);
  Id declare_structure(const ir::Type& type, bool has_layout);
  void place_member(Id structure, std::uint32_t number, const ir::Type& type, std::uint64_t offset);
  Id constant(const ir::Type& type, const ir::Bits* leaves);

  Encoder& encoder_;
  const emit::SpirvOptions& options_;
  std::array<Id, static_cast<std::size_t>(ir::Scalar::abstract_int)> scalars_{};
  std::array<std::unordered_map<const ir::Type*, Id>, 2> known_;  // without and with layout
};

}  // namespace weft::spirv
