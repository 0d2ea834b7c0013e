#include "backends/metal/portable/vertices.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::metal {
namespace {

using namespace ir;

/// How a component lies in memory.
struct Stored {
  Scalar scalar;
  double one = 0;  ///< The integer that a `norm` type has for 1.
};

Stored stored_as(VertexType type) {
  static constexpr Stored types[] = {{Scalar::f32},        {Scalar::f16},     {Scalar::u32},
                                     {Scalar::i32},        {Scalar::u16},     {Scalar::i16},
                                     {Scalar::u8},         {Scalar::i8},      {Scalar::u16, 65535},
                                     {Scalar::i16, 32767}, {Scalar::u8, 255}, {Scalar::i8, 127}};
  return types[static_cast<int>(type) - static_cast<int>(VertexType::f32)];
}

class Puller {
 public:
  Puller(Module& module, std::span<const VertexBuffer> buffers)
      : module_(module), buffers_(buffers), inputs_(std::exchange(module.inputs, {})) {}

  std::vector<PulledArray> run() {
    passes::rewrite(module_, [&](Builder& builder, Node& node) {
      if (node.op != Op::stage_input) return &node;
      const StageVariable& input = inputs_[node.literals[0]];
      return input.location ? pull(builder, input, *node.type) : read(builder, input);
    });
    return std::move(pulled_);
  }

 private:
  // Every built-in input of a vertex stage is a u32.
  Node* read(Builder& builder, const StageVariable& input) {
    std::vector<StageVariable>& inputs = module_.inputs;
    auto found = std::ranges::find(inputs, input.builtin, &StageVariable::builtin);
    if (found == inputs.end()) found = inputs.insert(found, input);
    Node* node = builder.append(Op::stage_input, module_.types.scalar(Scalar::u32));
    node->literals = {static_cast<Bits>(found - inputs.begin())};
    node->name = input.name;
    return node;
  }

  Node* array_for(std::size_t buffer, const Type* component) {
    Node*& array = arrays_[{buffer, component}];
    if (array != nullptr) return array;
    const Type* type = module_.types.array(component, 0);
    array = module_.new_node(Op::global, module_.types.pointer(Space::storage, type, Access::read));
    // No variable of the user's has this name, so none that is unchecked can be taken for it.
    array->name = buffers_[buffer].name + " buffer";
    module_.globals.push_back({.pointer = array});
    pulled_.push_back({buffer, component->size});
    return array;
  }

  Node* pull(Builder& builder, const StageVariable& input, const Type& type) {
    for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
      for (const VertexAttribute& attribute : buffers_[buffer].attributes) {
        if (attribute.name == input.name) return load(builder, buffer, attribute, type);
      }
    }
    fail(ErrorCode::internal, "no vertex buffer has '{}'", input.name);
  }

  Node* load(Builder& builder, std::size_t number, const VertexAttribute& attribute,
             const Type& type) {
    const VertexBuffer& buffer = buffers_[number];
    const Stored stored = stored_as(attribute.type);
    const Type* component = module_.types.scalar(stored.scalar);
    const auto bytes = static_cast<std::uint32_t>(component->size);
    if (*buffer.stride % bytes != 0 || *attribute.offset % bytes != 0) {
      fail(ErrorCode::unsupported, "Metal needs the offset and stride of '{}' to divide by {}",
           attribute.name, bytes);
    }
    const std::string counter = buffer.per_instance ? "instance_index" : "vertex_index";
    const Term element(
        builder,
        read(builder, {.name = counter, .type = "u32", .builtin = counter, .scalar = DType::u32}));
    const Term start = element * element.integer(*buffer.stride / bytes);
    std::vector<Node*> parts(type.width());
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      if (i >= attribute.components) {
        parts[i] = builder.integer(module_.types.scalar(type.scalar), i == 3 ? 1 : 0);
        continue;
      }
      const Term index = start + start.integer(*attribute.offset / bytes + i);
      Term value(builder, builder.load(builder.element(array_for(number, component), index)));
      if (stored.one != 0) {
        value = value.as(Scalar::f32);
        value = (value / value.real(stored.one)).max(value.real(-1));
      }
      parts[i] = value.as(type.scalar);
    }
    return type.is_vector() ? builder.construct(&type, std::move(parts)) : parts[0];
  }

  Module& module_;
  std::span<const VertexBuffer> buffers_;
  std::vector<StageVariable> inputs_;  ///< As they were.
  std::map<std::pair<std::size_t, const Type*>, Node*> arrays_;
  std::vector<PulledArray> pulled_;
};

}  // namespace

std::vector<PulledArray> pull_vertices(Module& module, std::span<const VertexBuffer> buffers) {
  return Puller(module, buffers).run();
}

}  // namespace weft::metal
