#include "array/scan/monoid.hpp"

#include <algorithm>
#include <utility>

#include "array/codegen/expression.hpp"
#include "array/codegen/kernel_files.hpp"
#include "array/graph/types.hpp"
#include "array/semiring/source.hpp"
#include "base/bytes.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

std::string plus_function(std::string_view expression) {
  return formatted("fn plus(a: Term, b: Term) -> Term {{ return {}; }}\n", expression);
}

}  // namespace

Monoid::Monoid(Form form, std::string_view name, DType type, Number neutral,
               std::string definitions)
    : form_(form),
      name_(formatted("{}.{}", name, name_of(type))),
      type_(type),
      neutral_(neutral),
      definitions_(std::move(definitions)) {}

Monoid Monoid::of(std::string_view operation, Fold fold, DType type) {
  const std::string_view name = name_of(fold);
  if (fold != Fold::prod) refuse_complex(operation, type);
  if (is_complex(type)) {
    return {Form::complex_product, name, type, 1,
            plus_function("Term(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)")};
  }
  if (fold == Fold::prod) {
    return {is_real(type) ? Form::product : Form::plain, name, type, 1, plus_function("a * b")};
  }
  const bool greatest = fold == Fold::max || (fold == Fold::sum && type == DType::boolean);
  const Semiring semiring = greatest                  ? Semiring::max_plus()
                            : fold == Fold::min       ? Semiring::tropical()
                            : fold == Fold::logsumexp ? Semiring::log()
                                                      : Semiring::probability();
  const Monoid same = of(operation, semiring, type);
  return {same.form_, name, type, same.neutral_, same.definitions_};
}

Monoid Monoid::of(std::string_view operation, const Semiring& semiring, DType type) {
  using enum Semiring::Kind;
  Form form = Form::plain;
  if (semiring.kind() == probability && is_real(type)) form = Form::sum;
  if (semiring.kind() == log || semiring.kind() == negated_log) form = Form::logarithms;
  return {form, semiring.name(), type, weight_in(semiring.zero(), type),
          semiring_source(operation, semiring, type) + plus_function("semiring_plus(a, b)")};
}

Monoid Monoid::winner() const {
  Monoid monoid = *this;
  monoid.form_ = Form::winner;
  monoid.name_ = "winner." + name_;
  return monoid;
}

Monoid Monoid::keeping_signs() const {
  Monoid monoid = *this;
  if (form_ == Form::sum) monoid.neutral_ = -0.0;
  return monoid;
}

Number Monoid::of_nothing() const { return form_ == Form::winner ? Number(-1) : neutral_; }

DType Monoid::term() const { return wide_type(part_type(type_)); }

std::size_t Monoid::value_bytes(IndexType index) const {
  const std::size_t size = size_of(term());
  if (form_ == Form::winner) return 2 * std::max(size, size_of(index.dtype()));
  return form_ == Form::plain || form_ == Form::sum ? size : 2 * size;
}

std::string Monoid::fold_source(IndexType index) const {
  std::string text = definitions_ + alias_line("Bits", size_of(term()) == 8 ? "u64" : "u32");
  if (form_ == Form::complex_product) {
    text += alias_line("Term", memory_name(type_));
    text += "fn neutral_term() -> Term { return Term(1, 0); }\n";
  } else {
    text += alias_line("Term", name_of(term()));
    text += weight_function(name_, "neutral_term", neutral_, type_);
  }
  if (is_real(term())) text += formatted("const LARGEST = {};\n", largest_literal(term()));
  if (form_ == Form::logarithms) return text.append(kernel_file("monoid_log.wgsl"));
  if (form_ == Form::winner) {
    text += alias_line("Word", value_bytes(index) == 16 ? "u64" : "u32");
    text += kernel_file("monoid_winner.wgsl");
  } else {
    text += kernel_file(form_ == Form::product ? "monoid_product.wgsl" : "monoid_plain.wgsl");
  }
  if (form_ != Form::sum) return text.append(kernel_file("carry_plain.wgsl"));
  return text.append(kernel_file("pair.wgsl")).append(kernel_file("carry_sum.wgsl"));
}

Prelude Monoid::source(const Sequence& sequence, IndexType index, std::optional<DType> from,
                       bool finishes) const {
  ByteWriter facts;
  facts("monoid", form_, type_, neutral_.kind(), neutral_.as_unsigned(), neutral_.as_real(),
        definitions_, sequence.facts(), index.wide(), from.has_value(), from.value_or(type_),
        finishes);
  return {facts.take(),
          [=, this, &sequence] { return whole_source(sequence, index, from, finishes); }};
}

std::string Monoid::whole_source(const Sequence& sequence, IndexType index,
                                 std::optional<DType> from, bool finishes) const {
  const bool halves = from == DType::f16 || type_ == DType::f16 || sequence.uses_f16();
  std::string text = halves ? "enable f16;\n" : "";
  text += sequence.source(index, from ? memory_name(*from) : "Value");
  text += alias_line("Result", finishes ? memory_name(result()) : "Value");
  if (from) text += term_function("stored_term", *from);
  text += formatted(
      "fn take_in(stored: Stored, position: Index) -> Value {{ return {}; }}\n"
      "fn give_out(value: Value) -> Result {{ return {}; }}\n",
      from ? "lift(stored_term(stored), position)" : "stored",
      finishes ? "Result(finish(value))" : "value");
  return text + fold_source(index);
}

std::string term_function(std::string_view name, DType type) {
  return formatted("fn {}(x: {}) -> Term {{ return Term(x{}); }}\n", name, memory_name(type),
                   type == DType::boolean ? " != 0" : "");
}

void require_winners(std::string_view operation, const Semiring& semiring) {
  const Semiring::Kind kind = semiring.kind();
  if (kind == Semiring::Kind::tropical || kind == Semiring::Kind::max_plus) return;
  fail(ErrorCode::invalid_argument,
       "{}: no term wins in semiring '{}'; one does in tropical and max_plus", operation,
       semiring.name());
}

}  // namespace weft::arrays
