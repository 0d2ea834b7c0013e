#include "compiler/emit/hlsl/words.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/emit/hlsl/scalars.hpp"

namespace weft::emit {
namespace {

using namespace ir;
using Form = WordVariable::Form;

// Only integers have atomics.
Scalar cell_of(const Type& type) {
  if (type.is(Type::Kind::atomic)) return type.scalar == Scalar::i32 ? Scalar::i32 : Scalar::u32;
  if (type.is_scalar()) return bit_width(type.scalar) == 32 ? type.scalar : Scalar::u32;
  const Scalar first = cell_of(*type.part(0));
  const auto differs = [&](const Member& member) { return cell_of(*member.type) != first; };
  return type.members.size() > 1 &&
                 std::any_of(type.members.begin() + 1, type.members.end(), differs)
             ? Scalar::u32
             : first;
}

std::uint64_t words_in(const Type& type) { return (type.size + 3) / 4; }

void lay_out(const Type& type, const Bits*& leaves, std::byte* bytes) {
  if (type.is_scalar()) {
    std::memcpy(bytes, leaves++, type.size);
    return;
  }
  for (std::uint64_t i = 0; i < type.count; ++i) {
    lay_out(*type.part(i), leaves, bytes + type.offset_of(i));
  }
}

std::string width_suffix(std::uint64_t words) { return words > 1 ? formatted("{}", words) : ""; }

}  // namespace

WordVariable word_array(Form form, std::string name, const Type& type) {
  return {.form = form, .name = std::move(name), .cell = cell_of(type)};
}

std::string declaration_of(const WordVariable& array, const Type& type) {
  return formatted("{} {}[{}]", hlsl_type(array.cell), array.name, words_in(type));
}

std::string initializer_of(const WordVariable& array, const Type& type, const Node* constant) {
  const bool is_zero = constant == nullptr || constant->literals.empty();
  // Only Microsoft's compilers take this short form.
  if (is_zero && words_in(type) > 16)
    return formatted("({}[{}])0", hlsl_type(array.cell), words_in(type));
  std::vector<std::uint32_t> words(words_in(type));
  if (!is_zero) {
    const Bits* leaves = constant->literals.data();
    lay_out(type, leaves, reinterpret_cast<std::byte*>(words.data()));
  }
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i % 16 == 0 ? "\n  " : " ";
    list.append(bare(hlsl_literal(array.cell, words[i]))) += ',';
  }
  list.back() = '}';
  return "{" + list;
}

void WordPlace::advance(std::uint64_t stride, std::string index) {
  terms_.push_back({stride, std::move(index)});
}

bool WordPlace::steps_by(std::uint64_t unit) const {
  return std::ranges::all_of(terms_, [&](const Term& term) { return term.stride % unit == 0; });
}

std::string WordPlace::position(std::uint64_t unit) const {
  if (!steps_by(unit)) return formatted("({}) / {}u", position(1), unit);
  std::string sum = variable_->start;
  const auto add = [&](const std::string& part) { sum += sum.empty() ? part : " + " + part; };
  for (const auto& [stride, index] : terms_) {
    add(stride == unit ? index : formatted("{}u * {}", stride / unit, index));
  }
  if (offset_ >= unit || sum.empty()) add(formatted("{}u", offset_ / unit));
  return sum;
}

std::string WordPlace::word() const {
  const std::string& name = variable_->name;
  if (variable_->form == Form::buffer) return formatted("{}.Load(({}) & ~3u)", name, position(1));
  if (variable_->form != Form::constants) return formatted("{}[{}]", name, bare(position(4)));
  return steps_by(16) ? formatted("{}[{}].{}", name, bare(position(16)), "xyzw"[offset_ / 4 % 4])
                      : formatted("{}[{}][({}) % 4u]", name, position(16), position(4));
}

WordPlace WordPlace::next_word() const {
  WordPlace next = *this;
  next.advance(4);
  return next;
}

std::string WordPlace::shift() const {
  return steps_by(4) && variable_->start.empty() ? formatted("{}u", offset_ % 4 * 8)
                                                 : formatted("(({}) % 4u * 8u)", position(1));
}

std::string WordPlace::load(const Type& type) const {
  const Scalar scalar = type.scalar;
  const std::uint32_t bits = bit_width(scalar);
  if (scalar == Scalar::boolean) return formatted("({} != 0u)", word());
  if (bits < 32) {
    return hlsl_conversion(Scalar::u32, integer_of(bits, is_signed(scalar)),
                           formatted("{} >> {}", word(), shift()));
  }
  const std::string words =
      variable_->form == Form::buffer
          ? formatted("{}.Load{}({})", variable_->name, width_suffix(type.size / 4), position(1))
      : bits == 64 ? formatted("uint2({}, {})", word(), next_word().word())
                   : word();
  return hlsl_bitcast(bits == 64 ? Scalar::u64 : variable_->cell, scalar, words);
}

std::vector<std::string> WordPlace::store(const Type& type, const std::string& value) const {
  const Scalar scalar = type.scalar;
  const std::uint32_t bits = bit_width(scalar);
  if (scalar == Scalar::boolean) return {formatted("{} = {} ? 1u : 0u;", word(), value)};
  if (bits < 32) return store_field(bits, hlsl_bitcast(scalar, integer_of(bits, false), value));
  const std::string words = hlsl_bitcast(scalar, bits == 64 ? Scalar::u64 : variable_->cell, value);
  if (variable_->form == Form::buffer) {
    return {formatted("{}.Store{}({}, {});", variable_->name, width_suffix(type.size / 4),
                      position(1), bare(words))};
  }
  if (bits == 32) return {formatted("{} = {};", word(), bare(words))};
  return {formatted("{} = {}.x;", word(), words),
          formatted("{} = {}.y;", next_word().word(), words)};
}

// Other invocations may be writing the rest of the word.
std::vector<std::string> WordPlace::store_field(std::uint32_t bits,
                                                const std::string& value) const {
  const std::string others = formatted("~({:#x}u << {})", (1U << bits) - 1, shift());
  const std::string field = formatted("{} << {}", value, shift());
  if (variable_->form == Form::array) {
    return {formatted("{0} = ({0} & {1}) | ({2});", word(), others, field)};
  }
  return {interlocked("And", others), interlocked("Or", field)};
}

std::string WordPlace::interlocked(std::string_view operation, const std::string& arguments) const {
  if (variable_->form != Form::buffer) {
    return formatted("Interlocked{}({}, {});", operation, word(), arguments);
  }
  return formatted("{}.Interlocked{}(({}) & ~3u, {});", variable_->name, operation, position(1),
                   arguments);
}

}  // namespace weft::emit
