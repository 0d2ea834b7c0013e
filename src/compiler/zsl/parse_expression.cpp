#include <algorithm>
#include <utility>

#include "base/suggest.hpp"
#include "compiler/zsl/lexer.hpp"
#include "compiler/zsl/parser.hpp"

namespace weft::zsl {
namespace {

// Rust's order, loosest first.
enum Precedence : std::uint8_t {
  none,
  either,
  both,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product
};

Precedence precedence_of(Symbol symbol) {
  switch (symbol) {
    case Symbol::or_or: return either;
    case Symbol::and_and: return both;
    case Symbol::or_: return bit_or;
    case Symbol::xor_: return bit_xor;
    case Symbol::and_: return bit_and;
    case Symbol::shift_left:
    case Symbol::shift_right: return shift;
    case Symbol::plus:
    case Symbol::minus: return sum;
    case Symbol::star:
    case Symbol::slash:
    case Symbol::percent: return product;
    default: return is_comparison(symbol) ? comparison : none;
  }
}

// The scalar in which an operator works; nothing if it does not take these operands.
std::optional<Scalar> scalar_for(Precedence level, const Typed& left, const Typed& right) {
  const Scalar a = left.type.scalar, b = right.type.scalar;
  if (left.type == no_value || right.type == no_value) return std::nullopt;
  if (a == Scalar::boolean || b == Scalar::boolean) {
    return a == b && level < shift ? std::optional(a) : std::nullopt;
  }
  if (level <= both) return std::nullopt;
  if (level == comparison || level >= sum) return common_scalar(a, b);
  if (a == Scalar::f32 || b == Scalar::f32) return std::nullopt;
  if (level == shift || a == b || right.is_literal) return a;
  return left.is_literal ? b : Scalar::u32;
}

}  // namespace

Typed Parser::expression(int least_precedence) {
  Typed left = unary();
  for (bool compared = false; precedence_of(peek().symbol) > least_precedence;) {
    const Symbol symbol = peek().symbol;
    const Precedence level = precedence_of(symbol);
    const Word sign = advance();
    if (std::exchange(compared, level == comparison) && compared) {
      reporter_.fail(sign.location, "comparisons do not chain; join them with '&&'");
    }
    const bool diverged = std::exchange(body_.may_diverge, body_.may_diverge || level <= both);
    left = combine(sign, symbol, left, expression(level));
    body_.may_diverge = diverged;
  }
  return left;
}

Typed Parser::combine(Word sign, Symbol symbol, Typed left, Typed right) {
  const Precedence level = precedence_of(symbol);
  const std::optional<Scalar> scalar = scalar_for(level, left, right);
  if (!scalar) {
    reporter_.fail(sign.location, "the operator '{}' does not take {} and {}", sign.text,
                   left.type.name(), right.type.name());
  }
  left = tree_.cast(left, *scalar);
  right = tree_.cast(right, level == shift ? Scalar::u32 : *scalar);
  const bool takes_right = right.type.is_vector() || left.type.is_scalar();
  Type type = takes_right ? right.type : left.type;
  type.scalar = level == comparison ? Scalar::boolean : *scalar;
  return {tree_.binary(symbol, left.node, right.node, sign.location), type, left.location};
}

Typed Parser::unary() {
  const Location where = peek().location;
  const wgsl::Nesting nesting(reporter_, wgsl::limits::expression_nesting, expression_depth_,
                              where);
  if (!at("-") && !at("!")) return postfix(primary());
  const bool negates = advance().text == "-";
  Typed operand = unary();
  const bool was_literal = operand.is_literal;
  if (was_literal && negates) operand = tree_.cast(operand, Scalar::i32);
  const Scalar scalar = operand.type.scalar;
  const Symbol symbol = negates                     ? Symbol::minus
                        : scalar == Scalar::boolean ? Symbol::bang
                                                    : Symbol::tilde;
  Expression* node = negates && scalar == Scalar::u32
                         ? tree_.binary(symbol, tree_.u32(0, where), operand.node, where)
                         : tree_.unary(symbol, operand.node, where);
  return {node, operand.type, where, was_literal};
}

Typed Parser::postfix(Typed base) {
  while (at(".") || (at("[") && base.type.width > 1)) {
    const Type whole = base.type;
    if (at("[")) {
      base = {tree_.index(base.node, position()),
              {whole.scalar, whole.is_matrix ? whole.width : 1},
              base.location};
      continue;
    }
    advance();
    const Word name = identifier();
    if (name.text != "extend") {
      base = swizzle(base, name);
      continue;
    }
    if (!whole.is_vector() || whole.width == 4) {
      reporter_.fail(name.location, "{} cannot be extended", whole.name());
    }
    expect("(");
    Expression* last = tree_.converted(arguments(name, 1, 1)[0], {whole.scalar}, "a component");
    const Type wider{whole.scalar, whole.width + 1};
    base = {Tree::call(tree_.type(wider, name.location), {base.node, last}), wider, base.location};
  }
  return base;
}

Typed Parser::swizzle(const Typed& base, Word letters) {
  const auto fits = [&](std::string_view names) {
    return letters.text.find_first_not_of(names.substr(0, base.type.width)) == std::string::npos;
  };
  if (!base.type.is_vector() || letters.text.size() > 4 || !(fits("xyzw") || fits("rgba"))) {
    reporter_.fail(letters.location, "{} has no component '{}'", base.type.name(), letters.text);
  }
  return {tree_.member(base.node, letters),
          {base.type.scalar, static_cast<std::uint32_t>(letters.text.size())},
          base.location};
}

Typed Parser::primary() {
  if (peek().symbol == Symbol::number) return number();
  if (at("(")) {
    const Location where = advance().location;
    Typed inner = expression();
    expect(")");
    inner.location = where;
    return inner;
  }
  if (peek().symbol != Symbol::identifier) expected("an expression");
  const Word name = advance();
  // A variable may end one line, and a list of results start the next.
  if (find(name.text) != nullptr && !(at("(") && peek().location.line == name.location.line)) {
    return variable(name);
  }
  if (name.text == "true" || name.text == "false") {
    return {tree_.literal({Scalar::boolean, name.text == "true" ? 1U : 0U}, name.location),
            {Scalar::boolean},
            name.location};
  }
  if (const std::optional<Type> type = type_named(name, false)) return construct(name, *type);
  if (!accept("(")) refuse_unknown(name);
  return call(name);
}

Typed Parser::number() {
  const wgsl::Literal value = zsl::parse_number(reporter_, peek());
  const Word word = advance();
  Expression* node = tree_.literal(value, word.location);
  if (value.scalar != Scalar::f32) return {node, {value.scalar}, word.location, true};
  // Through a `let`, so that `1.0 / 0.0` is infinity, and not WGSL's fault of a constant.
  Declaration*& real = body_.reals[value.bits];
  if (real == nullptr) {
    real = tree_.declaration(Declaration::Kind::let, word);
    real->value = node;
    body_.prologue.push_back(tree_.declare(real));
  }
  return {tree_.mention(real, word.location), {Scalar::f32}, word.location};
}

Typed Parser::variable(Word name) {
  const Variable found = *find(name.text);
  const Location where = name.location;
  if (found.is_array() && at(".") && peek(1).text == "len") {
    position_ += 2;
    expect("(");
    expect(")");
    if (found.kind == Variable::Kind::shared) {
      return {found.declaration->type->template_arguments[1], {Scalar::u32}, where};
    }
    Expression* pointer = tree_.unary(Symbol::and_, tree_.mention(found.declaration, where), where);
    return {tree_.call({"arrayLength", where}, {pointer}), {Scalar::u32}, where};
  }
  if (found.is_array()) return load(found, position(), where);
  Expression* node = tree_.mention(found.declaration, where);
  if (found.kind == Variable::Kind::out) node = tree_.unary(Symbol::star, node, where);
  if (found.kind != Variable::Kind::push) {
    if (at("[") && found.type.is_scalar()) {
      reporter_.fail(where, "'{}' is {}, and cannot be indexed", name.text, found.type.name());
    }
    return {node, found.type, where};
  }
  expect(".");
  const Word field = identifier();
  std::vector<std::string_view> names;
  for (const auto& [known, type] : *found.fields) {
    if (known == field.text) return {tree_.member(node, field), type, where};
    names.push_back(known);
  }
  reporter_.fail(field.location, "'{}' has no field '{}'{}", name.text, field.text,
                 did_you_mean(field.text, names));
}

Expression* Parser::position() {
  expect("[");
  Expression* index = tree_.converted(expression(), {Scalar::u32}, "an index");
  expect("]");
  return index;
}

// The element itself, or a pointer to it if it is atomic.
Expression* Parser::element(const Variable& array, Expression* position, Location where) {
  Expression* place = tree_.index(tree_.mention(array.declaration, where), position);
  return array.is_atomic ? tree_.unary(Symbol::and_, place, where) : place;
}

Typed Parser::load(const Variable& array, Expression* position, Location where) {
  body_.loaded.insert(array.declaration);
  Expression* node = element(array, position, where);
  if (array.is_atomic) node = tree_.call({"atomicLoad", where}, {node});
  return tree_.cast({node, array.type, where}, array.loaded().scalar);
}

}  // namespace weft::zsl
