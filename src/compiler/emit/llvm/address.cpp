#include "compiler/emit/llvm/address.hpp"

#include <algorithm>

namespace weft::simd {
namespace {

using ir::Scalar;

// The index of a lane that makes an access is from 0 to 2^31 - 1. That of the first lane, and its
// root, are then too near that range to have wrapped as signed numbers.
void add_base(Code& code, const Pattern& index, std::uint64_t stride, Operand& base,
              std::uint64_t& offset) {
  if (index.root) offset += index.addend * stride;
  const Operand count = code.cast("sext", index.root ? index.root : index.base, Element::i64);
  base = code.offset(base, code.binary("mul", count, stride));
}

}  // namespace

void Address::advance(const Gang& gang, std::uint64_t bytes) {
  offset += interleaved ? bytes * gang.width : bytes;
}

void Address::advance(Gang& gang, const Value& index, std::uint64_t stride, bool is_long) {
  if (interleaved) stride *= gang.width;
  const bool is_wide = is_long || bit_width(index.scalar) == 64;
  const Value count = gang.convert(index, is_wide ? Scalar::i64 : Scalar::i32);
  settled = false;
  if (count.constant) {
    offset += *count.constant * stride;
  } else if (count.is_uniform()) {
    add_base(gang.code, count.pattern, stride, base, offset);
  } else {
    terms.push_back({count, stride});
  }
}

Progression progression_of(Gang& gang, const Address& address) {
  Progression progression{.first = address.base};
  std::uint64_t offset = address.offset;
  for (const auto& [index, stride] : address.terms) {
    if (!index.pattern.base) return {};
    add_base(gang.code, index.pattern, stride, progression.first, offset);
    progression.step += index.pattern.stride * stride;
    progression.holds = gang.code.both(progression.holds, index.pattern.holds);
  }
  progression.first = gang.code.offset(progression.first, offset);
  return progression;
}

Operand distances(Gang& gang, const Address& address, std::uint64_t unit) {
  const auto is_wide = [&](const Address::Term& term) {
    return address.large &&
           (term.index.scalar == Scalar::i64 || term.stride != unit || address.terms.size() > 1);
  };
  const Element element = std::ranges::any_of(address.terms, is_wide) ? Element::i64 : Element::i32;
  Code& code = gang.code;
  Operand sum;
  for (const auto& [index, stride] : address.terms) {
    Operand part = code.resize(gang.vector(index), element, true);
    if (stride != unit) part = code.binary("mul", part, stride / unit);
    sum = sum ? code.binary("add", sum, part) : part;
  }
  return sum ? sum : literal({element, gang.width}, 0);
}

}  // namespace weft::simd
