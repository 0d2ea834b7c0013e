#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/dtype.hpp"
#include "weft/shader_interface.hpp"

namespace weft {

/// How a WGSL type lies in memory. Vectors and matrices are described as arrays of their
/// components and columns, and an atomic as its scalar.
struct Layout {
  /// The shape of the type.
  enum class Kind : std::uint8_t { scalar, array, structure };

  Kind kind = Kind::scalar;
  std::string type;           ///< The WGSL spelling, such as "array<vec3<f32>>".
  std::string name;           ///< The member's name, inside a structure.
  std::uint64_t offset = 0;   ///< The member's byte offset, inside a structure.
  std::uint64_t size = 0;     ///< Bytes, not counting any elements of a runtime-sized array.
  std::uint64_t align = 1;    ///< The alignment that WGSL gives the type.
  DType scalar = DType::u32;  ///< The type of a scalar.
  std::uint64_t count = 0;    ///< An array's length; 0 where the bound buffer decides it.
  std::uint64_t stride = 0;   ///< The bytes from one element of an array to the next.
  std::vector<Layout> parts;  ///< A structure's members, or an array's one element type.
};

/// How a kernel declares a variable that the host supplies.
enum class BindingKind : std::uint8_t { storage, uniform, immediate, texture, sampler };

/// A variable that the host supplies to a kernel.
struct BindingInfo {
  std::string name;
  BindingKind kind = BindingKind::storage;
  Layout layout;
  std::optional<std::uint32_t> group;    ///< From `@group`, where it is given.
  std::optional<std::uint32_t> binding;  ///< From `@binding`, where it is given.
  bool reads = false;                    ///< Whether the entry point can read it.
  bool writes = false;                   ///< Whether the entry point can write it.
  std::uint64_t alignment = 1;           ///< What a bound slice's byte offset must divide by.
  TextureInfo texture;                   ///< Of a texture.
  bool compares = false;                 ///< Whether a sampler is a `sampler_comparison`.
  /// The size of a `binding_array`, or 0 if it has none. The rest then describes one element.
  std::optional<std::uint32_t> array_count;
  bool with_sampler = false;  ///< Whether a texture takes its sampler too, as GLSL's `sampler2D`.
};

/// What a kernel needs beyond core WGSL, or what a device offers.
struct Features {
  bool f16 = false;
  bool bf16 = false;
  bool f64 = false;
  bool int8 = false;
  bool int16 = false;
  bool int64 = false;
  bool subgroups = false;
  bool atomic_int64 = false;
  bool atomic_f32 = false;
  bool atomic_f64 = false;
};

/// Another name that an argument can have, such as that of a block or a member in GLSL.
struct Alias {
  std::string name;
  std::string target;  ///< A variable or one of its members, such as "params.scale".
};

/// What one entry point takes and needs.
struct Reflection {
  std::string entry;  ///< The entry point's name.
  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  std::uint64_t workgroup_bytes = 0;  ///< The workgroup memory that it uses.
  std::vector<BindingInfo> bindings;  ///< The variables that it uses, in declaration order.
  std::vector<std::string> unused;    ///< Variables of the source that it does not use.
  Features features;
  ShaderStage stage = ShaderStage::compute;
  std::vector<StageVariable> inputs;   ///< Of a vertex or fragment stage, in declaration order.
  std::vector<StageVariable> outputs;  ///< Of a vertex or fragment stage, in declaration order.
  std::vector<Alias> aliases;
};

}  // namespace weft
