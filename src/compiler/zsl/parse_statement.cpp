#include <utility>

#include "compiler/zsl/parser.hpp"

namespace weft::zsl {
namespace {

using Kind = Statement::Kind;

// The operator that a compound assignment applies.
Symbol operator_of(const wgsl::Token& sign) {
  return wgsl::punctuation_of(sign.text.substr(0, sign.text.size() - 1));
}

}  // namespace

Statement* Parser::block(bool is_body) {
  const wgsl::Nesting nesting(reporter_, wgsl::limits::block_nesting, block_depth_,
                              peek().location);
  Statement* result = tree_.statement(Kind::block, peek().location);
  expect("{");
  const std::size_t outer = bound_.size();
  const bool diverged = std::exchange(body_.may_diverge, body_.may_diverge || !is_body);
  while (!accept("}")) {
    if (peek().symbol == Symbol::end) {
      reporter_.fail(result->location, "this '{{' is never closed by '}}'");
    }
    if (accept(";")) continue;
    result->statements.push_back(statement(is_body && !body_.results.empty()));
  }
  body_.may_diverge = diverged || body_.has_returned;
  unbind_to(outer);
  return result;
}

Statement* Parser::statement(bool may_be_tail) {
  const Location where = peek().location;
  if (at_assignment()) return assignment();
  if (accept("let")) return let_statement();
  if (accept("if")) return if_statement();
  if (accept("for")) return for_statement();
  if (find(peek().text) == nullptr) {
    if (accept("shared")) return shared_statement();
    if (accept("break")) return tree_.statement(Kind::break_, where);
    if (accept("continue")) return tree_.statement(Kind::continue_, where);
    if (accept("return")) return return_statement(where);
    if (accept("while")) {
      body_.may_diverge = true;
      Statement* loop = tree_.statement(Kind::for_, where, condition());
      loop->body = block();
      return loop;
    }
  }
  if (accept("barrier")) {
    expect("(");
    expect(")");
    Statement* both = body_.barriers.emplace_back(tree_.statement(Kind::block, where));
    for (const std::string_view name : {"workgroupBarrier", "storageBarrier"}) {
      both->statements.push_back(tree_.statement(Kind::call, where, tree_.call({name, where}, {})));
    }
    return both;
  }
  const bool is_effect =
      peek().text.starts_with("atomic_") ||
      (functions_.contains(peek().text) && functions_[peek().text].result == no_value);
  if (may_be_tail && !is_effect) {
    Statement* tail = return_statement(where);
    if (!at("}")) expected("'}' after the result");
    return tail;
  }
  const Typed value = expression();
  if (at("=")) reporter_.fail(where, "only a local or an element of an array can be assigned to");
  if (value.type == no_value) return tree_.statement(Kind::call, where, value.node);
  return tree_.assignment(nullptr, value.node);
}

// A local is WGSL's `let`, which passes see through, until something assigns to it.
Statement* Parser::let_statement() {
  if (peek(1).symbol == Symbol::identifier) accept("mut");
  const Word name = identifier();
  const std::optional<Type> stated = accept(":") ? std::optional(type()) : std::nullopt;
  expect("=");
  const Typed value = expression();
  if (value.type == no_value) reporter_.fail(value.location, "this gives no value");
  const Variable local{Variable::Kind::local, tree_.declaration(Declaration::Kind::let, name),
                       stated.value_or(value.type)};
  local.declaration->value =
      tree_.converted(value, local.type, formatted("the value of '{}'", name.text));
  bind(local);
  return tree_.declare(local.declaration);
}

Statement* Parser::shared_statement() {
  const Word name = identifier();
  if (body_.stage != "compute") reporter_.fail(name.location, "only a kernel has shared memory");
  expect(":");
  expect("array");
  expect("<");
  const Type element = type(true);
  expect(",");
  const Location where = peek().location;
  const Variable array =
      array_variable(Variable::Kind::shared, name, element, tree_.u32(integer(), where));
  close_angle();
  array.declaration->template_arguments = {tree_.word({"workgroup", name.location})};
  bind(array);
  return tree_.statement(Kind::block, name.location);
}

Expression* Parser::condition() {
  return tree_.converted(expression(), {Scalar::boolean}, "a condition");
}

Statement* Parser::if_statement() {
  Statement* result = tree_.statement(Kind::if_, peek().location);
  const bool diverged = body_.may_diverge;
  for (bool has_condition = true;; has_condition = accept("if")) {
    wgsl::Clause clause{.location = peek().location};
    if (has_condition) clause.tests = {condition()};
    body_.may_diverge = true;
    clause.body = block();
    result->clauses.push_back(std::move(clause));
    if (!has_condition || !accept("else")) break;
  }
  body_.may_diverge = diverged || body_.has_returned;
  return result;
}

// Both ends of the range are worked out once, before the loop.
Statement* Parser::for_statement() {
  const Word name = identifier();
  expect("in");
  Declaration* first = tree_.declaration(Declaration::Kind::let, name);
  Declaration* end = tree_.declaration(Declaration::Kind::let, name);
  const Typed from = expression();
  // A range that is written with a negative start counts in i32.
  const Type counted{from.is_literal ? from.type.scalar : Scalar::u32};
  first->value = tree_.converted(from, counted, "the start of a range");
  expect("..");
  end->value = tree_.converted(expression(), counted, "the end of a range");
  Declaration* counter = tree_.declaration(Declaration::Kind::var, name);
  counter->value = tree_.mention(first, name.location);
  const std::size_t outer = bound_.size();
  bind({Variable::Kind::local, counter, counted});
  Statement* result = tree_.statement(Kind::block, name.location);
  result->statements = {tree_.declare(first), tree_.declare(end),
                        tree_.count_up(counter, tree_.mention(end, name.location), block())};
  unbind_to(outer);
  return result;
}

Statement* Parser::return_statement(Location where) {
  body_.has_returned = true;
  const std::vector<Type>& results = body_.results;
  if (results.empty()) return tree_.statement(Kind::return_, where);
  if (results.size() > 1 && !accept("(")) {
    expected(formatted("a list of {} results in brackets", results.size()));
  }
  std::vector<Expression*> values;
  for (const Type& result : results) {
    if (!values.empty() && !accept(",")) expected(formatted("{} results", results.size()));
    values.push_back(tree_.converted(expression(), result, "this result"));
  }
  if (results.size() > 1) {
    accept(",");
    if (!accept(")")) expected(formatted("')' after {} results", results.size()));
  }
  if (body_.outputs == nullptr) return tree_.statement(Kind::return_, where, values[0]);
  return tree_.statement(Kind::return_, where,
                         Tree::call(tree_.mention(body_.outputs, where), std::move(values)));
}

// Whether a variable starts here, then any index and component, and then a sign of assignment.
bool Parser::at_assignment() const {
  if (find(peek().text) == nullptr) return false;
  std::size_t next = 1;
  for (std::size_t depth = 0; peek(next).symbol != Symbol::end; ++next) {
    if (peek(next).text == "[") ++depth;
    if (depth == 0) break;
    if (peek(next).text == "]") --depth;
  }
  if (peek(next).text == ".") next += 2;
  return peek(next).symbol == Symbol::equal || is_compound_assignment(peek(next).symbol);
}

Statement* Parser::assignment() {
  const Word name = advance();
  const Variable target = *find(name.text);
  if (target.kind == Variable::Kind::input || target.kind == Variable::Kind::push) {
    reporter_.fail(name.location, "'{}' cannot be assigned to; copy it with 'let'", name.text);
  }
  Statement* result = tree_.statement(Kind::block, name.location);
  Expression* index = target.is_array() ? position() : nullptr;
  Typed current;
  if (!target.is_array()) {
    if (target.kind == Variable::Kind::local) target.declaration->kind = Declaration::Kind::var;
    current = variable(name);
    if (accept(".")) current = swizzle(current, identifier());
  } else if (is_compound_assignment(peek().symbol)) {
    Declaration* once = tree_.declaration(Declaration::Kind::let, name);
    once->value = std::exchange(index, tree_.mention(once, name.location));
    result->statements.push_back(tree_.declare(once));
    current = load(target, index, name.location);
  }
  const wgsl::Token sign = peek();
  if (sign.symbol != Symbol::equal && !is_compound_assignment(sign.symbol)) expected("'='");
  advance();
  Typed value = expression();
  if (sign.symbol != Symbol::equal) {
    value = combine({sign.text, sign.location}, operator_of(sign), current, value);
  }
  const std::string role = formatted("a value for '{}'", name.text);
  result->statements.push_back(
      target.is_array()
          ? store(target, index, value, name)
          : tree_.assignment(current.node, tree_.converted(value, current.type, role)));
  return result;
}

Statement* Parser::store(const Variable& array, Expression* position, const Typed& value,
                         Word name) {
  if (!array.is_mutable) {
    reporter_.fail(name.location, "'{}' is read-only; declare it 'device mut buffer'", name.text);
  }
  const bool is_buffer = array.kind == Variable::Kind::buffer;
  if (is_buffer) body_.stored.insert(array.declaration);
  const std::string role = formatted("an element of '{}'", name.text);
  const Type type = array.loaded();
  Expression* fitted =
      is_buffer ? tree_.exactly(value, type, role) : tree_.converted(value, type, role);
  Expression* stored = tree_.cast({fitted, type, value.location}, array.type.scalar).node;
  Expression* place = element(array, position, name.location);
  if (!array.is_atomic) return tree_.assignment(place, stored);
  return tree_.statement(Kind::call, name.location,
                         tree_.call({"atomicStore", name.location}, {place, stored}));
}

}  // namespace weft::zsl
