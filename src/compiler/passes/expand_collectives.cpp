#include "compiler/passes/expand_collectives.hpp"

#include <bit>
#include <limits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/ir/collectives.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/rewrite.hpp"

// Every expansion starts its use of the scratch array with a barrier, so that it cannot overtake a
// slow invocation that still reads the result of the one before. Operands are combined in a fixed
// order, so floats come out the same on each run.

namespace weft::passes {
namespace {

using namespace ir;

enum class Shape : std::uint8_t { reduction, exclusive, inclusive };

struct Recipe {
  Shape shape;
  Op combine;
  Op in_subgroup;  // The reduction or the inclusive scan; a shuffle if there is no such scan.
};

// In the order of `Op`, from `workgroup_add`.
constexpr Recipe recipes[] = {
    {Shape::reduction, Op::add, Op::subgroup_add},
    {Shape::reduction, Op::multiply, Op::subgroup_mul},
    {Shape::reduction, Op::min, Op::subgroup_min},
    {Shape::reduction, Op::max, Op::subgroup_max},
    {Shape::reduction, Op::bit_and, Op::subgroup_and},
    {Shape::reduction, Op::bit_or, Op::subgroup_or},
    {Shape::reduction, Op::bit_xor, Op::subgroup_xor},
    {Shape::reduction, Op::bit_and, Op::subgroup_all},
    {Shape::reduction, Op::bit_or, Op::subgroup_any},
    {Shape::exclusive, Op::add, Op::subgroup_inclusive_add},
    {Shape::inclusive, Op::add, Op::subgroup_inclusive_add},
    {Shape::exclusive, Op::multiply, Op::subgroup_inclusive_mul},
    {Shape::inclusive, Op::multiply, Op::subgroup_inclusive_mul},
    {Shape::exclusive, Op::min, Op::subgroup_shuffle_up},
    {Shape::inclusive, Op::min, Op::subgroup_shuffle_up},
    {Shape::exclusive, Op::max, Op::subgroup_shuffle_up},
    {Shape::inclusive, Op::max, Op::subgroup_shuffle_up},
};

constexpr std::size_t number_of(Op op) {
  return static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::workgroup_add);
}
static_assert(std::size(recipes) == number_of(Op::workgroup_inclusive_max) + 1);

// One workgroup array for each type.
class Scratch {
 public:
  Node* array(Module& module, const Type* element, std::uint64_t count) {
    Node*& pointer = arrays_[element];
    if (pointer == nullptr) {
      pointer =
          module.add_global("__collective", Space::workgroup, module.types.array(element, count));
    }
    return pointer;
  }

 private:
  std::unordered_map<const Type*, Node*> arrays_;
};

class Expansion {
 public:
  Expansion(Builder& builder, Scratch& scratch, Op op)
      : builder_(builder),
        scratch_(scratch),
        recipe_(recipes[number_of(op)]),
        invocations_(builder.module.invocations()),
        invocation_(scalar_builtin(builder, BuiltinValue::local_invocation_index)) {}

  // A vector goes by components, so that the array stays small.
  Node* through_memory(Term value) {
    if (value.type().is_scalar()) return scan_in_memory(value);
    std::vector<Node*> parts(value.type().width());
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = scan_in_memory(value.part(i));
    return builder_.construct(&value.type(), std::move(parts));
  }

  Node* through_subgroups(Term value, std::uint32_t width) {
    const Term lane = invocation_ & number(width - 1);
    const Term own = recipe_.in_subgroup == Op::subgroup_shuffle_up
                         ? scan_by_shuffles(value, lane, width)
                         : value.apply(recipe_.in_subgroup);
    const Term within = recipe_.shape != Shape::exclusive
                            ? own
                            : lane.equals(number(0)).choose(identity(own), shifted_up(own, 1));
    barrier();
    const std::uint32_t subgroups = (invocations_ + width - 1) / width;
    if (subgroups == 1) return within;

    // A scan has no use for the total of the last subgroup, which may lack a last lane.
    const bool scans = recipe_.shape != Shape::reduction;
    const Term subgroup = invocation_ >> number(std::countr_zero(width));
    Node* totals = scratch_.array(builder_.module, &value.type(), subgroups);
    Node* publishes = builder_.statement(Op::if_, {lane.equals(number(scans ? width - 1 : 0))});
    builder_.inside(publishes->blocks[0],
                    [&] { builder_.store(builder_.element(totals, subgroup), own); });
    barrier();
    Node* sum = builder_.variable(&value.type(), read(totals, number(0)));
    build_loop(builder_, number(1), scans ? subgroups - 1 : subgroups, 1, [&](Node* other) {
      const Term before = term(builder_.load(sum));
      const Term after = before.apply(recipe_.combine, read(totals, other));
      builder_.store(sum, scans ? (term(other) < subgroup).choose(after, before) : after);
    });
    const Term earlier = term(builder_.load(sum));
    if (!scans) return earlier;
    return subgroup.equals(number(0)).choose(within, earlier.apply(recipe_.combine, within));
  }

 private:
  Term term(Node* node) const { return {builder_, node}; }
  Term number(std::uint32_t value) const { return term(builder_.u32(value)); }
  void barrier() const { builder_.statement(Op::workgroup_barrier); }
  Term read(Node* array, Node* index) const {
    return term(builder_.load(builder_.element(array, index)));
  }
  Term shifted_up(Term value, std::uint32_t distance) const {
    return term(builder_.op(Op::subgroup_shuffle_up, {value, number(distance)}));
  }

  Term identity(Term like) const {
    if (recipe_.combine == Op::add || recipe_.combine == Op::multiply) {
      return like.integer(recipe_.combine == Op::add ? 0 : 1);
    }
    const Scalar scalar = like.type().scalar;
    const bool is_greatest = recipe_.combine == Op::min;
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (is_float(scalar)) return like.real(is_greatest ? infinity : -infinity);
    const auto greatest = static_cast<std::int64_t>(
        is_signed(scalar) ? (std::uint64_t{1} << (bit_width(scalar) - 1)) - 1 : ~std::uint64_t{0});
    return like.integer(is_greatest ? greatest : ~greatest);
  }

  Term scan_by_shuffles(Term value, Term lane, std::uint32_t width) const {
    for (std::uint32_t distance = 1; distance < width; distance *= 2) {
      const Term longer = shifted_up(value, distance).apply(recipe_.combine, value);
      value = (lane < number(distance)).choose(value, longer);
    }
    return value;
  }

  // Each round doubles the stretch that a cell covers, so the last cell ends with the whole.
  Term scan_in_memory(Term value) {
    Node* cells = scratch_.array(builder_.module, &value.type(), invocations_);
    Node* own = builder_.element(cells, invocation_);
    barrier();
    builder_.store(own, value);
    barrier();
    build_loop(builder_, number(0), std::bit_width(invocations_ - 1), 1, [&](Node* round) {
      const Term distance = number(1) << term(round);
      const Term shorter = term(builder_.load(own));
      const Term before = read(cells, invocation_ - distance.min(invocation_));
      barrier();
      builder_.store(
          own, (invocation_ < distance).choose(shorter, before.apply(recipe_.combine, shorter)));
      barrier();
    });
    if (recipe_.shape == Shape::reduction) return read(cells, number(invocations_ - 1));
    if (recipe_.shape == Shape::inclusive) return term(builder_.load(own));
    const Term previous = read(cells, invocation_ - number(1).min(invocation_));
    return invocation_.equals(number(0)).choose(identity(value), previous);
  }

  Builder& builder_;
  Scratch& scratch_;
  Recipe recipe_;
  std::uint32_t invocations_;
  Term invocation_;
};

}  // namespace

void expand_collectives(Module& module, std::uint32_t subgroup_size) {
  if (collective_bytes(module) == 0) return;
  Scratch scratch;
  rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    if (!is_workgroup_collective(node.op)) return &node;
    Expansion expansion(builder, scratch, node.op);
    const Term value(builder, node.operands[0]);
    return subgroup_size < 4 ? expansion.through_memory(value)
                             : expansion.through_subgroups(value, subgroup_size);
  });
}

}  // namespace weft::passes
