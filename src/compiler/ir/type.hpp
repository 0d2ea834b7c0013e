#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "weft/dtype.hpp"
#include "weft/shader_interface.hpp"

namespace weft::ir {

/// The scalar types, in `DType`'s order. The abstract ones exist only inside a front end, where
/// they are held as an i64 and an f64.
enum class Scalar : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f16,
  bf16,
  f32,
  f64,
  abstract_int,
  abstract_float
};

/// Whether `scalar` is a float type, the abstract one included.
constexpr bool is_float(Scalar scalar) {
  return scalar >= Scalar::f16 && scalar != Scalar::abstract_int;
}
/// Whether `scalar` is one of the two 16-bit float types.
constexpr bool is_half(Scalar scalar) { return scalar == Scalar::f16 || scalar == Scalar::bf16; }
/// Whether `scalar` is an integer type, the abstract one included.
constexpr bool is_integer(Scalar scalar) { return scalar != Scalar::boolean && !is_float(scalar); }
/// Whether `scalar` is a signed integer type, the abstract one included.
constexpr bool is_signed(Scalar scalar) {
  return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 ||
         scalar == Scalar::i64 || scalar == Scalar::abstract_int;
}
/// Whether `scalar` is one of the two abstract types.
constexpr bool is_abstract(Scalar scalar) { return scalar >= Scalar::abstract_int; }
/// The bits that a value of the type has; 1 for a boolean.
std::uint32_t bit_width(Scalar scalar);
/// The integer type of the given width.
Scalar integer_of(std::uint32_t bits, bool is_signed);
/// The WGSL spelling.
std::string_view name_of(Scalar scalar);

/// Where a variable lives. `private_` is WGSL's `private`. Textures and samplers live in `handle`,
/// and are never loaded: what WGSL calls a value of such a type is a pointer to its variable.
enum class Space : std::uint8_t {
  function,
  private_,
  workgroup,
  uniform,
  storage,
  immediate,
  handle
};
/// What may be done through a pointer.
enum class Access : std::uint8_t { read, write, read_write };
/// The WGSL spelling.
std::string_view name_of(Space space);
/// The WGSL spelling.
std::string_view name_of(Access access);

/// The place of a subgroup matrix in a product.
enum class MatrixUse : std::uint8_t { left, right, result };

struct Type;

/// A member of a structure.
struct Member {
  std::string name;
  const Type* type = nullptr;
  std::optional<std::uint64_t> size;   ///< From `@size`.
  std::optional<std::uint64_t> align;  ///< From `@align`.
  std::uint64_t offset = 0;            ///< Filled in by `Types::structure`.
};

/// A type, with WGSL's memory layout. Types are interned: equal types have equal addresses.
struct Type {
  enum class Kind : std::uint8_t {
    none,
    scalar,
    vector,
    matrix,
    array,
    structure,
    atomic,
    subgroup_matrix,  ///< `element` is an array of its rows, and `count` its `MatrixUse`.
    pointer,
    texture,
    sampler,
    binding_array,  ///< Of textures, samplers or buffers; `count` is 0 if it has no size.
  };

  Kind kind = Kind::none;
  Scalar scalar = Scalar::boolean;  ///< Of a scalar, vector, matrix or atomic.
  /// A vector's or atomic's scalar, a matrix's column, an array's element, a pointer's target.
  const Type* element = nullptr;
  std::uint64_t count = 0;  ///< Components, columns, elements (0 if runtime-sized) or members.
  Space space = Space::function;       ///< Of a pointer.
  Access access = Access::read_write;  ///< Of a pointer.
  std::string name;                    ///< Of a structure, texture or sampler.
  std::vector<Member> members;         ///< Of a structure.
  TextureInfo texture;                 ///< Of a texture.
  bool compares = false;               ///< Of a sampler.

  std::uint64_t size = 0;    ///< Bytes (a bool has 4), without any runtime-sized array's elements.
  std::uint64_t align = 1;   ///< In bytes.
  std::uint64_t stride = 0;  ///< Bytes between components, columns or elements.
  std::uint64_t leaves = 0;  ///< The scalars in one value, at any depth.

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_vector() const { return kind == Kind::vector; }
  bool is_matrix() const { return kind == Kind::matrix; }
  bool is_pointer() const { return kind == Kind::pointer; }
  /// Whether this stands for a texture, a sampler or a binding array of those.
  bool is_handle() const { return is_pointer() && space == Space::handle; }
  bool is_runtime_array() const { return kind == Kind::array && count == 0; }
  /// A vector's components; 1 for anything else.
  std::uint32_t width() const { return is_vector() ? static_cast<std::uint32_t>(count) : 1; }
  /// The type of a composite's part number `index`.
  const Type* part(std::uint64_t index) const;
  /// The byte offset of that part.
  std::uint64_t offset_of(std::uint64_t index) const;
  /// How many scalars come before that part.
  std::uint64_t first_leaf_of(std::uint64_t index) const;
};

/// Whether `type` is a runtime-sized array, or a structure whose last member is one.
inline bool ends_in_runtime_array(const Type& type) {
  return (type.members.empty() ? type : *type.members.back().type).is_runtime_array();
}

/// The WGSL spelling, such as "array<vec3<f32>, 4>".
std::string name_of(const Type& type);

/// Makes and owns types. Sizes saturate rather than wrap, so a front end can limit them afterwards.
class Types {
 public:
  Types();
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  /// The type of an instruction without a result.
  const Type* none() const { return &types_.front(); }
  const Type* scalar(Scalar scalar) const { return &types_[1 + static_cast<std::size_t>(scalar)]; }
  /// A vector, or the scalar itself if `width` is 1.
  const Type* vector(Scalar scalar, std::uint64_t width);
  const Type* matrix(Scalar scalar, std::uint64_t columns, std::uint64_t rows);
  /// An array; runtime-sized if `count` is 0.
  const Type* array(const Type* element, std::uint64_t count);
  const Type* atomic(Scalar scalar);
  const Type* subgroup_matrix(MatrixUse use, Scalar scalar, std::uint64_t columns,
                              std::uint64_t rows);
  const Type* pointer(Space space, const Type* target, Access access = Access::read_write);
  const Type* texture(const TextureInfo& info);
  const Type* sampler(bool compares);
  /// A binding array; without a size if `count` is 0.
  const Type* binding_array(const Type* element, std::uint64_t count);
  /// A new structure, laid out by WGSL's rules and distinct from every other.
  const Type* structure(std::string name, std::vector<Member> members);
  /// The structure that a built-in function returns: the same type each time for one `name`.
  const Type* result_structure(const std::string& name, std::vector<Member> members);
  /// A scalar, vector, matrix or array of those, with the same shape as `type` and other scalars.
  const Type* with_scalar(const Type* type, Scalar scalar);

 private:
  const Type* intern(Type type);

  std::deque<Type> types_;
  std::map<std::tuple<Type::Kind, const Type*, std::uint64_t, Space, Access>, const Type*> derived_;
  std::map<std::string, const Type*> results_;
};

}  // namespace weft::ir
