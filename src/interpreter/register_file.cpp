#include "interpreter/register_file.hpp"

#include <algorithm>

namespace weft::interpreter {
namespace {

constexpr std::size_t max_operands = 3;
constexpr std::size_t fill_width = 8;

// Long rows are padded so that one lane of many registers does not fall in one cache set.
std::size_t stride_for(std::size_t lanes) {
  return (lanes + fill_width - 1) / fill_width * fill_width + (lanes >= 64 ? fill_width : 0);
}

}  // namespace

RegisterFile::RegisterFile(const Code& code)
    : lanes_(code.lanes),
      stride_(stride_for(code.lanes)),
      first_spare_row_(code.registers),
      states_(code.registers + code.constants.size()),
      rows_(new Bits[(code.registers + max_operands) * stride_]) {
  for (std::size_t i = 0; i < code.constants.size(); ++i) {
    states_[code.registers + i].value = code.constants[i];
  }
}

std::uint64_t RegisterFile::bytes_per_register(std::uint32_t lanes) {
  return sizeof(State) + stride_for(lanes) * sizeof(Bits);
}

// Fills whole blocks, which compilers turn into vector stores.
void RegisterFile::fill(Bits* row, Bits value, std::size_t begin, std::size_t end) {
  for (Bits* block = row + begin / fill_width * fill_width; block < row + end;
       block += fill_width) {
    block[0] = block[1] = block[2] = block[3] = block[4] = block[5] = block[6] = block[7] = value;
  }
}

void RegisterFile::compute(const Step& step, const LaneSet& lanes) {
  const LaneValues a = read(step.a);
  const LaneValues b = step.count > 1 ? read(step.b) : a;
  const LaneValues c = step.count > 2 ? read(step.c) : a;
  if (!a.varies() && !b.varies() && !c.varies()) {
    State& result = states_[step.result];
    result.varies = false;
    step.function(&result.value, a.values, b.values, c.values, 1);
    return;
  }

  Bits* const result = overwrite(step.result);
  if (lanes.is_sparse()) {
    lanes.for_each([&](std::size_t lane) {
      const Bits operands[] = {a[lane], b[lane], c[lane]};
      step.function(result + lane, operands, operands + 1, operands + 2, 1);
    });
    return;
  }

  const std::size_t begin = lanes.begin();
  const auto as_row = [&](const LaneValues& operand, std::size_t number) -> const Bits* {
    if (operand.varies()) return operand.values + begin;
    Bits* const spare = row(first_spare_row_ + number);
    if (number < step.count) fill(spare, operand[0], begin, lanes.end());
    return spare + begin;
  };
  step.function(result + begin, as_row(a, 0), as_row(b, 1), as_row(c, 2), lanes.end() - begin);
}

void RegisterFile::copy(Register target, Register source, const LaneSet& lanes) {
  const LaneValues from = read(source);
  states_[target].owners = lanes.count();
  if (!from.varies()) return set(target, from[0]);
  Bits* const to = overwrite(target);
  std::copy(from.values + lanes.begin(), from.values + lanes.end(), to + lanes.begin());
}

void RegisterFile::assign(Register target, Register source, const LaneSet& lanes) {
  const State& state = states_[target];
  // Lanes that can see a variable are among its owners, so equal counts mean equal sets.
  if (state.owners == lanes.count()) return copy(target, source, lanes);
  const LaneValues from = read(source);
  if (!from.varies() && !state.varies && from[0] == state.value) return;
  Bits* const to = modify(target);
  lanes.for_each([=](std::size_t lane) { to[lane] = from[lane]; });
}

}  // namespace weft::interpreter
