#include "array/sort/keys.hpp"

#include <cstdint>

#include "array/codegen/kernel_files.hpp"
#include "array/graph/types.hpp"
#include "base/bytes.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

std::uint64_t infinity_bits(DType type) {
  switch (type) {
    case DType::f16: return 0x7c00;
    case DType::bf16: return 0x7f80;
    case DType::f32: return 0x7f80'0000;
    case DType::f64: return 0x7ff0'0000'0000'0000;
    default: return 0;
  }
}

std::string key_text(const Sequence& sequence, IndexType index, KeyOrder order) {
  const std::size_t bits = 8 * size_of(order.type);
  const auto [sign, infinity] = key_bits(order.type);
  return sequence.source(index, formatted("u{}", bits)) +
         formatted(
             "alias Key = {0};\nconst SIGN = {1}{2};\nconst INFINITY = {3}{2};\n"
             "const FLIP = {4}Key(0);\n{5}",
             bits == 64 ? "u64" : "u32", sign, bits == 64 ? "lu" : "u", infinity,
             order.descending ? "~" : "", kernel_file("sort_order.wgsl"));
}

}  // namespace

KeyBits key_bits(DType type) {
  const bool has_sign = is_real(type) || kind_of(type) == Kind::signed_integer;
  return {has_sign ? std::uint64_t{1} << (8 * size_of(type) - 1) : 0, infinity_bits(type)};
}

Prelude key_source(const Sequence& sequence, IndexType index, KeyOrder order) {
  ByteWriter facts;
  facts("keys", sequence.facts(), index.wide(), order.type, order.descending);
  return {facts.take(), [=, &sequence] { return key_text(sequence, index, order); }};
}

std::string sort_name(bool indices, DType type) {
  return formatted("{}.{}", indices ? "argsort" : "sort", name_of(type));
}

}  // namespace weft::arrays
