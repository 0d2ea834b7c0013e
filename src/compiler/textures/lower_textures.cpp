#include "compiler/textures/lower_textures.hpp"

#include <algorithm>
#include <deque>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "compiler/ir/importer.hpp"
#include "compiler/ir/texture.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/textures/library.hpp"

namespace weft::passes {
namespace {

using namespace ir;
using enum TextureArgument;

/// The globals that stand for one texture.
struct PlainTexture {
  const Module* library = nullptr;
  Node* words = nullptr;
  Node* view = nullptr;
  Importer* importer = nullptr;
};

/// Builds the calls to the library that one operation becomes.
class Operation {
 public:
  Operation(Builder& builder, const Node& node, const PlainTexture& plain)
      : builder_(builder), node_(node), call_(node), plain_(plain) {}

  Node* filter(Node* modes) {
    Node* place = triple(coordinates, Scalar::f32);
    Node* choice = node_.op == Op::texture_gather ? or_zero(component, Scalar::u32) : call_[level];
    if (choice == nullptr) {
      choice = call("texture_detail", {place, triple(ddx, Scalar::f32), triple(ddy, Scalar::f32)});
    }
    return narrowed(
        call(node_.op == Op::texture_gather ? "texture_gather" : "texture_sample",
             {modes, place, or_zero(layer, Scalar::u32), triple(offset, Scalar::i32), choice,
              builder_.boolean(call_.has(reference)), or_zero(reference, Scalar::f32)}));
  }

  Node* access(bool strict) {
    Node* place = triple(coordinates, Scalar::u32, call_[layer]);
    const std::vector address = {place, or_zero(level, Scalar::u32), or_zero(sample, Scalar::u32)};
    if (strict) require(call("texel_exists", address));
    if (node_.op == Op::texture_load) return narrowed(call("texture_load", address));
    call("texture_store", {place, call_[texel]});
    return nullptr;
  }

  Node* query() {
    switch (node_.op) {
      case Op::texture_size: return narrowed(call("texture_size", {or_zero(level, Scalar::u32)}));
      case Op::texture_layers: return call("texture_layers", {});
      case Op::texture_levels: return call("texture_levels", {});
      default: return call("texture_samples", {});
    }
  }

 private:
  Node* call(std::string_view name, std::vector<Node*> arguments) {
    const Function& original =
        **std::ranges::find(plain_.library->functions, name, &Function::name);
    return builder_.call(plain_.importer->copy(original), std::move(arguments));
  }

  Node* or_zero(TextureArgument which, Scalar scalar) {
    return call_.has(which) ? call_[which] : builder_.zero(builder_.types().scalar(scalar));
  }

  /// An operand as three components, padded with zeros or ending in `last`.
  Node* triple(TextureArgument which, Scalar scalar, Node* last = nullptr) {
    Node* value = or_zero(which, scalar);
    std::vector<Node*> parts(3, builder_.zero(builder_.types().scalar(scalar)));
    for (std::uint32_t i = 0; i < value->type->width(); ++i) {
      parts[i] = value->type->is_vector() ? builder_.extract(value, i) : value;
    }
    if (last != nullptr) parts[2] = last;
    return builder_.construct(builder_.types().vector(scalar, 3), std::move(parts));
  }

  /// As many components of `value` as the operation gives.
  Node* narrowed(Node* value) {
    if (value->type == node_.type) return value;
    std::vector<Node*> parts(node_.type->width());
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = builder_.extract(value, i);
    return parts.size() == 1 ? parts[0] : builder_.construct(node_.type, std::move(parts));
  }

  void require(Node* exists) {
    std::string format = "texel {}";
    std::vector operands = {exists, builder_.convert(call_[coordinates], Scalar::i32)};
    for (const TextureArgument part : {layer, level, sample}) {
      if (!call_.has(part)) continue;
      format += formatted(" of {} {{}}", name_of(part));
      operands.push_back(builder_.convert(call_[part], Scalar::i32));
    }
    builder_.statement(Op::assert_, std::move(operands))->name =
        formatted("{} is out of bounds in '{}'", format, plain_.words->name);
  }

  Builder& builder_;
  const Node& node_;
  TextureCall call_;
  const PlainTexture& plain_;
};

class Lowering {
 public:
  Lowering(Module& module, bool strict) : module_(module), strict_(strict) {}

  void run() {
    replace_globals();
    rewrite(module_, [&](Builder& builder, Node& node) { return lower(builder, node); });
    for (const Importer& importer : importers_) {
      const std::vector<Function*>& imported = importer.functions();
      module_.functions.insert(module_.functions.begin(), imported.begin(), imported.end());
    }
  }

 private:
  Node* new_global(const Node& handle, const Type* type, std::string_view suffix = "") {
    Node* global = module_.new_node(Op::global, type);
    global->name = formatted("{}{}", handle.name, suffix);
    global->location = handle.location;
    return global;
  }

  void replace_globals() {
    std::vector<Global> views;
    Types& types = module_.types;
    for (Global& global : module_.globals) {
      if (global.space() != Space::handle) continue;
      const Node& handle = *global.pointer;
      const Type& type = *global.type();
      if (type.is(Type::Kind::binding_array)) {
        fail_at(module_.source, handle.location,
                formatted("'{}' is an array of textures or samplers, which only SPIR-V has",
                          handle.name),
                ErrorCode::unsupported);
      }
      if (type.is(Type::Kind::sampler)) {
        global.pointer = samplers_[&handle] = new_global(
            handle, types.pointer(Space::uniform, types.vector(Scalar::u32, 4), Access::read));
        continue;
      }
      const Module& library = textures::library_for(type.texture);
      Importer importer(module_);
      global.pointer = new_global(handle, importer.copy(*library.globals[0].pointer->type));
      Node* view = new_global(handle, importer.copy(*library.globals[1].pointer->type), "_view");
      views.push_back({.pointer = view});
      textures_[&handle] = {&library, global.pointer, view};
    }
    module_.globals.insert(module_.globals.end(), views.begin(), views.end());
  }

  Node* lower(Builder& builder, Node& node) {
    if (node.op == Op::texture_barrier) node.op = Op::storage_barrier;
    if (family_of(node.op) != Family::texture) return &node;
    PlainTexture& plain = textures_.at(node.operands[0]);
    // With a copy of the library for each operation, the checker finds a race on the right line.
    if (plain.importer == nullptr || strict_) {
      plain.importer = &importers_.emplace_back(module_, node.location);
      plain.importer->redirect(*plain.library->globals[0].pointer, plain.words);
      plain.importer->redirect(*plain.library->globals[1].pointer, plain.view);
    }
    Operation operation(builder, node, plain);
    if (node.op > Op::texture_store) return operation.query();
    if (node.op > Op::texture_gather) return operation.access(strict_);
    return operation.filter(builder.load(samplers_.at(TextureCall(node)[sampler])));
  }

  Module& module_;
  bool strict_;
  std::unordered_map<const Node*, PlainTexture> textures_;
  std::unordered_map<const Node*, Node*> samplers_;
  std::deque<Importer> importers_;
};

}  // namespace

void lower_textures(Module& module, bool strict) {
  if (std::ranges::count(module.globals, Space::handle, &Global::space) == 0) return;
  specialize_pointers(module);
  Lowering(module, strict).run();
}

}  // namespace weft::passes
