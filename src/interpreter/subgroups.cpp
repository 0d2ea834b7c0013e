#include "interpreter/subgroups.hpp"

#include <array>
#include <span>

#include "compiler/ir/subgroups.hpp"

namespace weft::interpreter {
namespace {

using ir::Op;

// The active lanes of one subgroup, lowest first.
using Members = std::span<const std::uint16_t>;

template <class Visit>
void for_each_subgroup(const LaneSet& active, std::size_t size, Visit visit) {
  std::array<std::uint16_t, max_lanes> lanes;
  std::size_t count = 0;
  active.for_each([&](std::size_t lane) {
    if (count != 0 && (lane ^ lanes[0]) >= size) {
      visit(Members(lanes.data(), count));
      count = 0;
    }
    lanes[count++] = static_cast<std::uint16_t>(lane);
  });
  visit(Members(lanes.data(), count));
}

void combine(const Step& step, Members members, LaneValues values, Bits identity, Bits* result) {
  const bool exclusive = ir::is_exclusive_scan(step.op);
  Bits total = identity;
  for (const std::size_t lane : members) {
    const Bits before = total;
    const Bits value = values[lane];
    if (lane == members[0]) {
      total = value;
    } else {
      step.function(&total, &before, &value, &value, 1);
    }
    result[lane] = exclusive ? before : total;
  }
  if (exclusive || ir::is_inclusive_scan(step.op)) return;
  for (const std::size_t lane : members) result[lane] = total;
}

Bits ballot_word(Members members, LaneValues votes, std::size_t size, std::size_t word) {
  Bits bits = 0;
  for (const std::size_t lane : members) {
    const std::size_t id = lane & (size - 1);
    if (id / 32 == word && votes[lane] != 0) bits |= Bits{1} << (id % 32);
  }
  return bits;
}

// The invocation of its subgroup that number `id` takes a value from; it may be out of range.
std::uint64_t source_of(Op op, std::uint64_t id, Bits operand) {
  switch (op) {
    case Op::subgroup_shuffle_xor: return id ^ operand;
    case Op::subgroup_shuffle_up: return id - operand;
    case Op::subgroup_shuffle_down: return id + operand;
    case Op::quad_broadcast: return operand < 4 ? id / 4 * 4 + operand : ~std::uint64_t{0};
    case Op::quad_swap_x: return id ^ 1;
    case Op::quad_swap_y: return id ^ 2;
    case Op::quad_swap_diagonal: return id ^ 3;
    default: return operand;
  }
}

}  // namespace

void run_subgroup_step(const Step& step, std::uint32_t size, const LaneSet& active,
                       RegisterFile& registers) {
  const LaneValues values = registers.read(step.a);
  const LaneValues operands = step.b == no_register ? values : registers.read(step.b);
  Bits* const result = registers.overwrite(step.result);
  for_each_subgroup(active, size, [&](Members members) {
    const auto give_all = [&](Bits value) {
      for (const std::size_t lane : members) result[lane] = value;
    };
    if (step.function != nullptr) {
      combine(step, members, values, registers.read(step.c)[0], result);
    } else if (step.op == Op::subgroup_ballot) {
      give_all(ballot_word(members, values, size, step.detail));
    } else if (step.op == Op::subgroup_broadcast_first) {
      give_all(values[members[0]]);
    } else if (step.op == Op::subgroup_elect) {
      give_all(0);
      result[members[0]] = 1;
    } else {
      const std::size_t first = members[0] & ~(size - 1);
      for (const std::size_t lane : members) {
        const std::uint64_t id = source_of(step.op, lane - first, operands[lane]);
        result[lane] = id < size && active.contains(first + id) ? values[first + id] : 0;
      }
    }
  });
}

}  // namespace weft::interpreter
