#include "compiler/emit/msl/textures.hpp"

#include <array>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/ir/texture.hpp"

namespace weft::msl {
namespace {

using namespace ir;
using emit::call_of;
using emit::Operands;
using enum TextureArgument;

constexpr std::uint32_t slots_if_unstated = 16;

std::string texture_type(const TextureInfo& info) {
  static constexpr std::string_view shapes[] = {"1d", "2d", "2d_array", "cube", "cube_array", "3d"};
  const std::string_view access = info.kind == TextureKind::storage || info.multisampled
                                      ? name_of(static_cast<Access>(info.access))
                                      : "sample";
  return formatted("metal::{}{}{}<{}, metal::access::{}>",
                   info.kind == TextureKind::depth ? "depth" : "texture",
                   shapes[static_cast<std::size_t>(info.dimension)], info.multisampled ? "_ms" : "",
                   weft::name_of(info.scalar), access);
}

class TextureWriter {
 public:
  TextureWriter(const Node& node, const Operands& operands)
      : node_(node), call_(node), info_(call_.info()) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      texts_[node.literals[i]] = to_native(*node.operands[i]->type, operands[i]);
    }
  }

  std::string write() const {
    switch (node_.op) {
      case Op::texture_sample: return from_native(*node_.type, write_sample());
      case Op::texture_gather: return from_native(*node_.type, write_gather());
      case Op::texture_load:
        return from_native(*node_.type, method("read", given({coordinates, layer, level, sample})));
      case Op::texture_store: return write_store();
      case Op::texture_layers: return method("get_array_size");
      case Op::texture_levels: return method("get_num_mip_levels");
      case Op::texture_samples: return method("get_num_samples");
      default: return write_size();
    }
  }

 private:
  const std::string& text(TextureArgument which) const {
    return texts_[static_cast<std::size_t>(which)];
  }
  std::string method(std::string_view name, const Operands& arguments = {}) const {
    return call_of(formatted("{}.{}", text(texture), name), arguments);
  }

  // A texture of one dimension has one level, and Metal wants that left unsaid.
  bool has(TextureArgument which) const {
    return call_.has(which) && (which != level || info_.dimension != TextureDimension::d1);
  }

  Operands given(std::initializer_list<TextureArgument> wanted) const {
    Operands arguments;
    for (const TextureArgument which : wanted) {
      if (has(which)) arguments.push_back(text(which));
    }
    return arguments;
  }

  Operands filtering_arguments() const {
    Operands arguments = given({sampler, coordinates});
    if (has(layer)) {
      arguments.push_back(call_of("metal::min", {text(layer), method("get_array_size") + " - 1u"}));
    }
    if (has(reference)) arguments.push_back(text(reference));
    return arguments;
  }

  std::string write_sample() const {
    Operands arguments = filtering_arguments();
    if (has(bias)) arguments.push_back(call_of("metal::bias", {text(bias)}));
    if (has(level)) arguments.push_back(call_of("metal::level", {text(level)}));
    if (has(ddx)) {
      const std::string_view shape = is_cube(info_.dimension)                  ? "cube"
                                     : info_.dimension == TextureDimension::d3 ? "3d"
                                                                               : "2d";
      arguments.push_back(call_of(formatted("metal::gradient{}", shape), given({ddx, ddy})));
    }
    if (has(offset)) arguments.push_back(constant_offset());
    return method(has(reference) ? "sample_compare" : "sample", arguments);
  }

  std::string write_gather() const {
    Operands arguments = filtering_arguments();
    if (!is_cube(info_.dimension)) {
      arguments.push_back(has(offset) ? constant_offset() : "metal::int2(0, 0)");
    }
    if (info_.kind != TextureKind::depth) {
      arguments.push_back(formatted("metal::component::{}", "xyzw"[call_[component]->bits()]));
    }
    return method(has(reference) ? "gather_compare" : "gather", arguments);
  }

  std::string constant_offset() const {
    const Node& steps = *call_[offset];
    Operands parts(steps.type->width());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = formatted("{}", decode_integer(Scalar::i32, steps.bits(i)));
    }
    return call_of(native_type(Scalar::i32, steps.type->width()), parts);
  }

  // Without the fence, the invocation need not read back what it wrote.
  std::string write_store() const {
    const std::string store = method("write", given({texel, coordinates, layer}));
    return info_.access == TextureAccess::read_write ? formatted("{}, {}", store, method("fence"))
                                                     : store;
  }

  std::string write_size() const {
    static constexpr std::string_view names[] = {"get_width", "get_height", "get_depth"};
    Operands sizes(size_width(info_.dimension));
    for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = method(names[i], given({level}));
    if (sizes.size() == 1) return sizes[0];
    return formatted("vec<u32, {}>{{{{{}}}}}", sizes.size(), emit::comma_separated(sizes));
  }

  const Node& node_;
  const TextureCall call_;
  const TextureInfo& info_;
  std::array<std::string, texture_argument_count> texts_;
};

}  // namespace

std::string native_type(Scalar scalar, std::uint32_t width) {
  if (width == 1) return std::string(name_of(scalar));
  const std::string_view name = scalar == Scalar::f32   ? "float"
                                : scalar == Scalar::f16 ? "half"
                                : scalar == Scalar::i32 ? "int"
                                                        : "uint";
  return formatted("metal::{}{}", name, width);
}

std::string to_native(const Type& type, const std::string& value) {
  return type.is_vector() ? call_of("to_native", {value}) : value;
}

std::string from_native(const Type& type, const std::string& value) {
  if (!type.is_vector()) return value;
  return call_of(formatted("from_native<{}, {}>", name_of(type.scalar), type.count), {value});
}

std::string handle_type(const Type& type) {
  if (type.is(Type::Kind::binding_array)) {
    return formatted("metal::array<{}, {}>", handle_type(*type.element), handle_slots(type));
  }
  return type.is(Type::Kind::texture) ? texture_type(type.texture) : "metal::sampler";
}

std::uint32_t handle_slots(const Type& type) {
  if (!type.is(Type::Kind::binding_array)) return 1;
  return type.count == 0 ? slots_if_unstated : static_cast<std::uint32_t>(type.count);
}

bool is_sampler(const Type& type) {
  return (type.is(Type::Kind::binding_array) ? *type.element : type).is(Type::Kind::sampler);
}

std::string texture_call(const Node& node, const Operands& operands) {
  return TextureWriter(node, operands).write();
}

// Metal has one precision of derivative, which serves for coarse and fine alike.
std::string derivative(const Node& node, const std::string& operand) {
  static constexpr std::string_view names[] = {"metal::dfdx", "metal::dfdy", "metal::fwidth"};
  const std::string_view name = names[(static_cast<int>(node.op) - static_cast<int>(Op::dpdx)) / 3];
  return from_native(*node.type, call_of(name, {to_native(*node.type, operand)}));
}

}  // namespace weft::msl
