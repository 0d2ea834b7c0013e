#include "compiler/passes/expand_buffer_views.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "compiler/ir/buffer_view.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

constexpr std::uint64_t widest_cell = 4;
constexpr std::uint64_t max_unrolled_elements = 4;
// Structures can nest so that their scalars grow exponentially with the source.
constexpr std::uint64_t max_moved_scalars = 1 << 17;
constexpr std::uint32_t last_u32 = 0xffffffff;

// Whether the elements of a value are moved in a loop.
bool is_long(const Type& type) {
  return type.is(Type::Kind::array) && type.count > max_unrolled_elements;
}

// What a pointer into a buffer points at.
struct View {
  Node* buffer = nullptr;
  const Type* type = nullptr;
  Node* offset = nullptr;  // in bytes
  Node* length = nullptr;  // of the runtime-sized array that ends the view, or of a buffer's bytes
  Node* valid = nullptr;
};

const Type& cells_of(const Node& buffer) { return *buffer.type->element->members[0].type; }

// Builds the arithmetic on views, and the accesses through them.
class Viewer {
 public:
  explicit Viewer(Builder& builder) : builder_(builder) {}

  View whole(Node* buffer) const {
    const Type& cells = cells_of(*buffer);
    Term length = u32(cells.size);
    if (cells.is_runtime_array()) {
      const Term count(builder_, builder_.append(Op::array_length, &length.type(),
                                                 {builder_.member(buffer, 0)}));
      length = count.min(u32(last_u32 / cells.stride)) * u32(cells.stride);
    }
    return {buffer, nullptr, u32(0), length, builder_.boolean(true)};
  }

  // `range` has an offset and a size.
  View within(const View& outer, const Type& type, Term range) const {
    const Term offset = range.part(0);
    const Term size = range.part(1);
    const Term room = range.with(outer.length);
    const Term valid = offset.apply(Op::less_equal, room) &
                       size.apply(Op::less_equal, room - offset) &
                       u32(least_view_size(type)).apply(Op::less_equal, size);
    Term length = size;
    if (!is_buffer(type) && ends_in_runtime_array(type)) {
      length = (size - u32(type.size)) / u32(least_view_size(type) - type.size);
    }
    return {outer.buffer, &type, offset, valid.choose(length, u32(0)), valid};
  }

  View part(View view, std::uint64_t number) const {
    view.offset = Term(builder_, view.offset) + u32(view.type->offset_of(number));
    view.type = view.type->part(number);
    return view;
  }

  View element(View view, Term index) const {
    const Scalar word = bit_width(index.type().scalar) == 64 ? Scalar::u64 : Scalar::u32;
    const Term count = view.type->count == 0 ? index.with(view.length) : u32(view.type->count);
    view.valid = index.with(view.valid) & (index.as(word) < count.as(word));
    view.offset = index.with(view.offset) + index.as(Scalar::u32) * u32(view.type->stride);
    view.type = view.type->element;
    return view;
  }

  Node* load(const View& view) const {
    const Type& type = *view.type;
    if (type.is_scalar()) return load_scalar(view);
    if (is_long(type)) {
      Node* copy = builder_.variable(&type);
      build_loop(builder_, u32(0), type.count, 1, [&](Node* i) {
        Node* value = load(element(view, {builder_, i}));
        builder_.store(builder_.element(copy, i), value);
      });
      return builder_.load(copy);
    }
    std::vector<Node*> parts(type.count);
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = load(part(view, i));
    return builder_.construct(&type, std::move(parts));
  }

  void store(const View& view, Node* value) const {
    const Type& type = *view.type;
    if (type.is_scalar()) return store_scalar(view, value);
    if (is_long(type)) {
      return build_loop(builder_, u32(0), type.count, 1, [&](Node* i) {
        Node* one = builder_.index(value, i);
        store(element(view, {builder_, i}), one);
      });
    }
    for (std::uint64_t i = 0; i < type.count; ++i) {
      Node* one = builder_.extract(value, i);
      store(part(view, i), one);
    }
  }

 private:
  Term u32(std::uint64_t value) const {
    return {builder_, builder_.u32(static_cast<std::uint32_t>(value))};
  }

  // The cell that starts `byte` bytes into the view.
  Node* cell(const View& view, std::uint64_t byte) const {
    const Term offset = Term(builder_, view.offset) + u32(byte);
    const Term number = offset / u32(cells_of(*view.buffer).stride);
    Node* index = offset.with(view.valid).choose(number, u32(last_u32));
    return builder_.element(builder_.member(view.buffer, 0), index);
  }

  Node* load_scalar(const View& view) const {
    const Scalar word = integer_of(bit_width(view.type->scalar), false);
    const auto piece = [&](std::uint64_t byte) {
      return Term(builder_, builder_.load(cell(view, byte))).as(word);
    };
    const std::uint64_t step = cells_of(*view.buffer).stride;
    Term bits = piece(0);
    for (std::uint64_t byte = step; byte < view.type->size; byte += step) {
      bits = bits | piece(byte) << u32(8 * byte);
    }
    return builder_.bitcast(bits, view.type);
  }

  void store_scalar(const View& view, Node* value) const {
    const Scalar word = integer_of(bit_width(view.type->scalar), false);
    const Term bits(builder_, builder_.bitcast(value, builder_.types().scalar(word)));
    const Type& cells = cells_of(*view.buffer);
    for (std::uint64_t byte = 0; byte < view.type->size; byte += cells.stride) {
      Node* piece = (byte == 0 ? bits : bits >> u32(8 * byte)).as(cells.scalar);
      builder_.store(cell(view, byte), piece);
    }
  }

  Builder& builder_;
};

class Expansion {
 public:
  explicit Expansion(Module& module) : module_(module) {
    for (const Global& global : module.globals) {
      if (!is_buffer(*global.type())) continue;
      const std::uint64_t sizes = global.type()->size | widest_cell;
      cell_bytes_[global.pointer] = sizes & (~sizes + 1);
    }
  }

  void run() {
    if (cell_bytes_.empty()) return;
    specialize_pointers(module_);
    walk(module_, [&](const Node& node) {
      if (!accesses_memory(node.op)) return;
      const auto found = cell_bytes_.find(root_of(node.operands[0]));
      if (found != cell_bytes_.end())
        measure(node, *node.operands[0]->type->element, found->second);
    });
    for (const Global& global : module_.globals) {
      if (cell_bytes_.contains(global.pointer)) declare_cells(*global.pointer);
    }
    rewrite(module_, [&](Builder& builder, Node& node) { return expand(builder, node); });
  }

 private:
  // Counts the scalars that `access` moves of `type`, and narrows the cells to each.
  void measure(const Node& access, const Type& type, std::uint64_t& cell_bytes) {
    if (!type.is_scalar()) {
      const std::uint64_t parts = is_long(type) ? 1 : type.count;
      for (std::uint64_t i = 0; i < parts; ++i) measure(access, *type.part(i), cell_bytes);
      return;
    }
    cell_bytes = std::min(cell_bytes, type.size);
    if (++moved_scalars_ <= max_moved_scalars) return;
    fail_at(module_.source, access.location,
            formatted("the limit on scalars moved through views of buffers ({}) is exceeded",
                      max_moved_scalars),
            ErrorCode::limit_exceeded);
  }

  void declare_cells(Node& buffer) const {
    Types& types = module_.types;
    const Type& pointer = *buffer.type;
    const auto bytes = static_cast<std::uint32_t>(cell_bytes_.at(&buffer));
    const Type* cells =
        types.array(types.scalar(integer_of(8 * bytes, false)), pointer.element->size / bytes);
    buffer.type = types.pointer(pointer.space,
                                types.structure("buffer", {{std::string(buffer_cells), cells}}),
                                pointer.access);
  }

  Node* expand(Builder& builder, Node& node) {
    const auto is_view = [&](const Node* operand) {
      return views_.contains(operand) || cell_bytes_.contains(operand);
    };
    if (std::ranges::none_of(node.operands, is_view)) return &node;
    if (node.op != Op::member && node.op != Op::element && node.op != Op::array_length &&
        node.op != Op::load && node.op != Op::store && node.op != Op::workgroup_uniform_load) {
      fail_at(module_.source, node.location, "this function does not take a view of a buffer",
              ErrorCode::unsupported);
    }
    const Viewer viewer(builder);
    Node* pointer = node.operands[0];
    const View view = pointer->op == Op::global ? viewer.whole(pointer) : views_.at(pointer);
    switch (node.op) {
      case Op::member: views_[&node] = viewer.part(view, node.literals[0]); return nullptr;
      case Op::element: {
        const Term index(builder, node.operands[1]);
        views_[&node] = index.type().is_vector() ? viewer.within(view, *node.type->element, index)
                                                 : viewer.element(view, index);
        return nullptr;
      }
      case Op::array_length: return builder.convert(view.length, node.type->scalar);
      case Op::load: return viewer.load(view);
      case Op::store: viewer.store(view, node.operands[1]); return nullptr;
      default: {
        builder.statement(Op::workgroup_barrier);
        Node* value = viewer.load(view);
        builder.statement(Op::workgroup_barrier);
        return value;
      }
    }
  }

  Module& module_;
  std::unordered_map<const Node*, std::uint64_t> cell_bytes_;  // of each buffer
  std::unordered_map<const Node*, View> views_;
  std::uint64_t moved_scalars_ = 0;
};

}  // namespace

void expand_buffer_views(Module& module) { Expansion(module).run(); }

}  // namespace weft::passes
