#include "compiler/emit/llvm/code.hpp"

#include <utility>

#include "base/format.hpp"

namespace weft::simd {
namespace {

using Kind = Instruction::Kind;

// Inlining can multiply a kernel's size at each level of calls.
constexpr std::uint32_t most_results = 1 << 19;

std::string scalar_literal(Element element, std::uint64_t bits) {
  const Form form{element};
  if (element == Element::i1) return (bits & 1) != 0 ? "true" : "false";
  bits &= ~std::uint64_t{0} >> (64 - 8 * form.element_bytes());
  if (!form.is_float()) return std::to_string(bits);
  return formatted("bitcast (i{} {} to {})", 8 * form.element_bytes(), bits, form.text());
}

}  // namespace

Element integer_element(std::uint64_t bytes) {
  if (bytes <= 2) return bytes == 1 ? Element::i8 : Element::i16;
  return bytes == 4 ? Element::i32 : Element::i64;
}

std::uint64_t Form::element_bytes() const {
  static constexpr std::uint8_t sizes[] = {1, 1, 2, 4, 8, 2, 4, 8, 8};
  return sizes[static_cast<std::size_t>(element)];
}

std::string Form::text() const {
  static constexpr const char* names[] = {"i1",   "i8",    "i16",    "i32", "i64",
                                          "half", "float", "double", "ptr"};
  const char* name = names[static_cast<std::size_t>(element)];
  return lanes == 0 ? name : "<" + std::to_string(lanes) + " x " + name + ">";
}

Operand literal(Form form, std::uint64_t bits) {
  Operand scalar{{form.element}, scalar_literal(form.element, bits)};
  if (form.lanes == 0) return scalar;
  return {form, bits == 0 ? "zeroinitializer" : "splat (" + scalar.typed() + ")"};
}

Operand staircase(Element element, std::uint32_t count, std::uint64_t step) {
  std::string text;
  for (std::uint32_t i = 0; i < count; ++i) {
    text += (i == 0 ? "<" : ", ") + literal({element}, i * step).typed();
  }
  return {{element, count}, text + ">"};
}

Code::Code() : blocks(1) { blocks[0].reached = true; }

Label Code::label() {
  blocks.emplace_back();
  return static_cast<Label>(blocks.size() - 1);
}

void Code::start(Label block) {
  if (blocks[block].reached) current_ = block;
}

void Code::end_with(std::string text, std::vector<Label> successors) {
  statement(std::move(text));
  for (const Label successor : successors) blocks[successor].reached = true;
  blocks[current_].successors = std::move(successors);
  blocks[current_].exit = BasicBlock::Exit::branch;
}

void Code::jump(Label target) { end_with(formatted("br label %b{}", target), {target}); }

void Code::branch(const Operand& condition, Label yes, Label no, bool expected) {
  blocks[no].rare |= expected;
  end_with(formatted("br i1 {}, label %b{}, label %b{}{}", condition.name, yes, no,
                     expected ? ", !prof !1" : ""),
           {yes, no});
}

void Code::barrier() {
  const Label next = label();
  blocks[current_].exit = BasicBlock::Exit::barrier;
  blocks[current_].successors = {next};
  blocks[next].reached = true;
  current_ = next;
}

void Code::append(Instruction instruction) {
  if (!is_open()) fail(ErrorCode::internal, "'{}' follows a branch", instruction.text);
  blocks[current_].instructions.push_back(std::move(instruction));
}

Operand Code::add(Kind kind, Form form, std::string text) {
  if (results + blocks.size() > most_results) {
    fail(ErrorCode::unsupported, "it has over {} instructions once inlined", most_results);
  }
  append({.kind = kind, .result = results, .form = form, .text = std::move(text)});
  return {form, "%v" + std::to_string(results++)};
}

void Code::statement(std::string text) { append({.text = std::move(text)}); }

Slot Code::slot(Form form) {
  slots.push_back(form);
  return static_cast<Slot>(slots.size() - 1);
}

Operand Code::load(Slot slot) {
  Operand value = add(Kind::load, slots[slot],
                      formatted("load {}, ptr %s{}, align 1", slots[slot].text(), slot));
  blocks[current_].instructions.back().slot = slot;
  return value;
}

void Code::store(Slot slot, const Operand& value) {
  append({.kind = Kind::store,
          .slot = slot,
          .text = formatted("store {}, ptr %s{}, align 1", value.typed(), slot)});
}

Operand Code::binary(std::string_view name, const Operand& a, const Operand& b) {
  return add(Kind::pure, a.form, formatted("{} {}, {}", name, a.typed(), b.name));
}

Operand Code::binary(std::string_view name, const Operand& a, std::uint64_t b) {
  return binary(name, a, literal(a.form, b));
}

Operand Code::compare(std::string_view test, const Operand& a, const Operand& b) {
  return add(Kind::pure, a.form.with(Element::i1), formatted("{} {}, {}", test, a.typed(), b.name));
}

Operand Code::compare(std::string_view test, const Operand& a, std::uint64_t b) {
  return compare(test, a, literal(a.form, b));
}

Operand Code::select(const Operand& condition, const Operand& yes, const Operand& no) {
  return add(Kind::pure, yes.form,
             formatted("select {}, {}, {}", condition.typed(), yes.typed(), no.typed()));
}

Operand Code::cast(std::string_view name, const Operand& value, Element to) {
  if (value.form.element == to) return value;
  const Form form = value.form.with(to);
  return add(Kind::pure, form, formatted("{} {} to {}", name, value.typed(), form.text()));
}

Operand Code::resize(const Operand& value, Element to, bool is_signed) {
  return cast(to < value.form.element ? "trunc" : is_signed ? "sext" : "zext", value, to);
}

Operand Code::intrinsic(std::string_view name, Form result,
                        std::initializer_list<Operand> arguments) {
  std::string list;
  for (const Operand& argument : arguments) list += (list.empty() ? "" : ", ") + argument.typed();
  return add(name.starts_with("masked") ? Kind::read : Kind::pure, result,
             formatted("call {} @llvm.{}({})", result.text(), name, list));
}

Operand Code::splat(const Operand& scalar, std::uint32_t lanes) {
  const Form form{scalar.form.element, lanes};
  if (scalar.is_literal()) return {form, "splat (" + scalar.typed() + ")"};
  const std::string type = form.text();
  const Operand first =
      add(Kind::pure, form, formatted("insertelement {} poison, {}, i32 0", type, scalar.typed()));
  return add(Kind::pure, form,
             formatted("shufflevector {}, {} poison, <{} x i32> zeroinitializer", first.typed(),
                       type, lanes));
}

Operand Code::extract(const Operand& vector, const Operand& lane) {
  return add(Kind::pure, {vector.form.element},
             formatted("extractelement {}, {}", vector.typed(), lane.typed()));
}

Operand Code::insert(const Operand& vector, const Operand& scalar, std::uint32_t lane) {
  return add(Kind::pure, vector.form,
             formatted("insertelement {}, {}, i32 {}", vector.typed(), scalar.typed(), lane));
}

Operand Code::shuffle(const Operand& a, const Operand& b, std::span<const std::uint32_t> picks) {
  std::string list;
  for (const std::uint32_t pick : picks) {
    list += (list.empty() ? "i32 " : ", i32 ") + std::to_string(pick);
  }
  return add(
      Kind::pure, {a.form.element, static_cast<std::uint32_t>(picks.size())},
      formatted("shufflevector {}, {}, <{} x i32> <{}>", a.typed(), b.typed(), picks.size(), list));
}

Operand Code::both(const Operand& a, const Operand& b) {
  if (!a || a.name == "true" || a.name == b.name) return b.name == "true" ? Operand{} : b;
  return !b || b.name == "true" ? a : binary("and", a, b);
}

Operand Code::offset(const Operand& base, const Operand& count, Element unit) {
  return add(Kind::pure, count.form.with(Element::pointer),
             formatted("getelementptr {}, {}, {}", Form{unit}.text(), base.typed(), count.typed()));
}

Operand Code::offset(const Operand& base, std::uint64_t bytes) {
  return bytes == 0 ? base : offset(base, literal64(bytes));
}

Operand Code::read(Form form, const Operand& address, bool invariant) {
  return add(Kind::read, form,
             formatted("load {}, ptr {}, align 1{}", form.text(), address.name,
                       invariant ? ", !invariant.load !0" : ""));
}

void Code::write(const Operand& address, const Operand& value) {
  statement(formatted("store {}, ptr {}, align 1", value.typed(), address.name));
}

std::size_t Code::size() const {
  std::size_t count = 0;
  for (const BasicBlock& block : blocks) count += block.instructions.size();
  return count;
}

std::vector<Operand> either(Code& code, const Operand& condition,
                            const std::function<std::vector<Operand>()>& usual,
                            const std::function<std::vector<Operand>()>& rare) {
  if (!condition || condition.name == "true") return usual();
  if (condition.name == "false") return rare();
  const Label first = code.label(), second = code.label(), end = code.label();
  code.branch(condition, first, second, true);
  std::vector<Slot> slots;
  for (const Label side : {first, second}) {
    code.start(side);
    const std::vector<Operand> results = side == first ? usual() : rare();
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (side == first) slots.push_back(code.slot(results[i].form));
      code.store(slots[i], results[i]);
    }
    code.jump(end);
  }
  code.start(end);
  std::vector<Operand> results;
  results.reserve(slots.size());
  for (const Slot slot : slots) results.push_back(code.load(slot));
  return results;
}

}  // namespace weft::simd
