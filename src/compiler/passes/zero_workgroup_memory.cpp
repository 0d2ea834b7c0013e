#include "base/format.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// Far above what any device has; it keeps the counts below in 32 bits.
constexpr std::uint64_t max_workgroup_bytes = 1 << 22;

// The invocations share out the cells of each variable: the places that one path of members
// reaches through every index of the arrays on the way.
class Zeroing {
 public:
  Zeroing(Module& module, Block& block) : builder_(module, &block) {
    builder_.location = module.entry().location;
    invocation_ = scalar_builtin(builder_, BuiltinValue::local_invocation_index);
  }

  void zero(Node* variable) {
    const Type& type = *variable->type->element;
    if (!zero_runs(variable, type)) find_cells(variable, type, 1);
  }
  void finish() { builder_.statement(Op::workgroup_barrier); }

 private:
  struct Step {
    bool is_member;
    std::uint64_t number;  // of the member, or of the array's elements
  };

  // An array of numbers with a wide store for every invocation is zeroed in those.
  bool zero_runs(Node* variable, const Type& type) {
    if (!type.is(Type::Kind::array) || !type.element->is_scalar() ||
        type.scalar == Scalar::boolean || type.size % widest_access != 0 ||
        type.size < widest_access * builder_.module.invocations()) {
      return false;
    }
    Node* zeros = builder_.zero(builder_.types().array(type.element, widest_access / type.stride));
    share_out(type.size / widest_access,
              [&](Term run) { builder_.statement(Op::store_run, {variable, run, zeros}); });
    return true;
  }

  void find_cells(Node* variable, const Type& type, std::uint64_t cells) {
    if (type.is(Type::Kind::array)) {
      path_.push_back({false, type.count});
      find_cells(variable, *type.element, cells * type.count);
      path_.pop_back();
    } else if (type.is(Type::Kind::structure)) {
      for (std::uint64_t i = 0; i < type.count; ++i) {
        path_.push_back({true, i});
        find_cells(variable, *type.part(i), cells);
        path_.pop_back();
      }
    } else {
      share_out(cells, [&](Term cell) { zero_cell(variable, cell, cells); });
    }
  }

  // Each invocation makes the same number of rounds, so that the target's compiler can unroll them.
  void share_out(std::uint64_t cells, const std::function<void(Term)>& zero_one) {
    const std::uint64_t width = builder_.module.invocations();
    const auto round = [&](Term cell) {
      if (cells % width == 0) return zero_one(cell);
      Node* test = builder_.statement(Op::if_, {cell < number(cells)});
      builder_.inside(test->blocks[0], [&] { zero_one(cell); });
    };
    const Term invocation(builder_, invocation_);
    if (cells <= width) return round(invocation);
    build_loop(builder_, builder_.u32(0), (cells + width - 1) / width, 1,
               [&](Node* i) { round(invocation.with(i) * number(width) + invocation); });
  }

  void zero_cell(Node* pointer, Term cell, std::uint64_t cells) {
    std::uint64_t inner = cells;
    for (const Step step : path_) {
      if (step.is_member) {
        pointer = builder_.member(pointer, step.number);
        continue;
      }
      const Term within = inner == cells ? cell : cell.apply(Op::remainder, number(inner));
      inner /= step.number;
      pointer = builder_.element(pointer, inner == 1 ? within : within / number(inner));
    }
    const Type* type = pointer->type->element;
    if (type->is(Type::Kind::atomic)) {
      builder_.op(Op::atomic_store, {pointer, builder_.zero(type->element)});
    } else {
      builder_.store(pointer, builder_.zero(type));
    }
  }

  Term number(std::uint64_t value) {
    return {builder_, builder_.u32(static_cast<std::uint32_t>(value))};
  }

  Builder builder_;
  Node* invocation_;
  std::vector<Step> path_;
};

}  // namespace

void zero_workgroup_memory(Module& module) {
  const std::uint64_t bytes = workgroup_bytes(module);
  if (bytes == 0) return;
  if (bytes > max_workgroup_bytes) {
    fail_at(module.source, module.entry().location,
            formatted("{} bytes of workgroup memory exceed the limit of {}", bytes,
                      max_workgroup_bytes),
            ErrorCode::limit_exceeded);
  }
  Block prologue;
  Zeroing zeroing(module, prologue);
  for (const Global& global : module.globals) {
    if (global.space() == Space::workgroup) zeroing.zero(global.pointer);
  }
  zeroing.finish();
  Block& body = module.entry().body;
  body.insert(body.begin(), prologue.begin(), prologue.end());
}

}  // namespace weft::passes
