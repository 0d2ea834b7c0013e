#include <algorithm>

#include "base/suggest.hpp"
#include "compiler/zsl/parser.hpp"

// Calls, with the table that gives each of ZSL's functions its counterpart in WGSL.

namespace weft::zsl {
namespace {

enum class Form : std::uint8_t {
  real,     // All arguments become f32 of one width, which is also the result.
  number,   // The same, in the arguments' common scalar.
  measure,  // As `real`, with one f32 for a result.
  lane,     // (value, lane) -> value
  vote,     // bool -> bool
  ballot,   // (bool, which 32 lanes = 0) -> u32
  select,   // (if false, if true, condition)
  atomic,   // (array, index, values...) -> the old element
  input,    // () -> a built-in value, whose width stands in place of the count of arguments
};

struct Builtin {
  std::string_view name;
  Form form;
  std::uint32_t count;      // Of arguments; for an atomic, of values.
  std::string_view wgsl{};  // Empty if it is the same.
};

using enum Form;

// clang-format off
constexpr Builtin builtins[] = {
    {"abs", number, 1}, {"min", number, 2}, {"max", number, 2}, {"clamp", number, 3},
    {"sign", real, 1}, {"floor", real, 1}, {"ceil", real, 1}, {"round", real, 1},
    {"trunc", real, 1}, {"fract", real, 1}, {"sqrt", real, 1}, {"rsqrt", real, 1, "inverseSqrt"},
    {"exp", real, 1}, {"exp2", real, 1}, {"log", real, 1}, {"log2", real, 1}, {"pow", real, 2},
    {"sin", real, 1}, {"cos", real, 1}, {"tan", real, 1}, {"tanh", real, 1}, {"asin", real, 1},
    {"acos", real, 1}, {"atan", real, 1}, {"atan2", real, 2}, {"erf", real, 1}, {"fma", real, 3},
    {"mix", real, 3}, {"step", real, 2}, {"smoothstep", real, 3}, {"normalize", real, 1},
    {"cross", real, 2}, {"reflect", real, 2}, {"length", measure, 1}, {"distance", measure, 2},
    {"dot", measure, 2}, {"select", Form::select, 3},

    {"atomic_add", atomic, 1, "atomicAdd"}, {"atomic_sub", atomic, 1, "atomicSub"},
    {"atomic_min", atomic, 1, "atomicMin"}, {"atomic_max", atomic, 1, "atomicMax"},
    {"atomic_and", atomic, 1, "atomicAnd"}, {"atomic_or", atomic, 1, "atomicOr"},
    {"atomic_xor", atomic, 1, "atomicXor"}, {"atomic_exchange", atomic, 1, "atomicExchange"},
    {"atomic_compare_exchange", atomic, 2, "atomicCompareExchangeWeak"},

    {"global_id", input, 3, "global_invocation_id"}, {"local_id", input, 3, "local_invocation_id"},
    {"group_id", input, 3, "workgroup_id"}, {"num_groups", input, 3, "num_workgroups"},
    {"local_index", input, 1, "local_invocation_index"},
    {"subgroup_lane", input, 1, "subgroup_invocation_id"}, {"subgroup_size", input, 1},
    {"subgroup_id", input, 1}, {"num_subgroups", input, 1},

    {"subgroup_reduce_add", number, 1, "subgroupAdd"},
    {"subgroup_reduce_mul", number, 1, "subgroupMul"},
    {"subgroup_reduce_min", number, 1, "subgroupMin"},
    {"subgroup_reduce_max", number, 1, "subgroupMax"},
    {"subgroup_reduce_and", number, 1, "subgroupAnd"},
    {"subgroup_reduce_or", number, 1, "subgroupOr"},
    {"subgroup_reduce_xor", number, 1, "subgroupXor"},
    {"subgroup_scan_inclusive_add", number, 1, "subgroupInclusiveAdd"},
    {"subgroup_scan_exclusive_add", number, 1, "subgroupExclusiveAdd"},
    {"subgroup_broadcast_first", number, 1, "subgroupBroadcastFirst"},
    {"subgroup_broadcast", lane, 2, "subgroupShuffle"},
    {"subgroup_shuffle", lane, 2, "subgroupShuffle"},
    {"subgroup_shuffle_xor", lane, 2, "subgroupShuffleXor"},
    {"subgroup_shuffle_up", lane, 2, "subgroupShuffleUp"},
    {"subgroup_shuffle_down", lane, 2, "subgroupShuffleDown"},
    {"subgroup_any", vote, 1, "subgroupAny"}, {"subgroup_all", vote, 1, "subgroupAll"},
    {"subgroup_ballot", ballot, 1, "subgroupBallot"},

    {"workgroup_reduce_add", number, 1, "workgroupAdd"},
    {"workgroup_reduce_mul", number, 1, "workgroupMul"},
    {"workgroup_reduce_min", number, 1, "workgroupMin"},
    {"workgroup_reduce_max", number, 1, "workgroupMax"},
    {"workgroup_reduce_and", number, 1, "workgroupAnd"},
    {"workgroup_reduce_or", number, 1, "workgroupOr"},
    {"workgroup_reduce_xor", number, 1, "workgroupXor"},
    {"workgroup_scan_inclusive_add", number, 1, "workgroupInclusiveAdd"},
    {"workgroup_scan_exclusive_add", number, 1, "workgroupExclusiveAdd"},
    {"workgroup_any", vote, 1, "workgroupAny"}, {"workgroup_all", vote, 1, "workgroupAll"},
};
// clang-format on

// Brings `values` to one scalar and one width.
Type unify(Tree& tree, std::span<Typed> values, Scalar least, std::string_view function) {
  Type type{least};
  for (const Typed& value : values) {
    type = {common_scalar(type.scalar, value.type.scalar), std::max(type.width, value.type.width)};
  }
  const std::string role = formatted("an argument of '{}'", function);
  for (Typed& value : values) {
    const bool spreads = value.type.is_scalar() && type.width > 1;
    value.node = tree.converted(value, spreads ? Type{type.scalar} : type, role);
    if (spreads) value.node = Tree::call(tree.type(type, value.location), {value.node});
  }
  return type;
}

Typed apply(Tree& tree, const Builtin& builtin, Word callee, std::vector<Typed> values) {
  const Form form = builtin.form;
  const Location where = callee.location;
  const auto convert = [&](std::size_t index, Scalar to, std::string_view role) {
    return values[index].node = tree.converted(values[index], {to}, role);
  };
  Type type{Scalar::boolean};
  if (form == vote || form == ballot) {
    convert(0, Scalar::boolean, "a vote");
  } else {
    const std::size_t alike = values.size() - (form == lane || form == Form::select ? 1 : 0);
    const Scalar least = form == real || form == measure ? Scalar::f32 : Scalar::u32;
    type = unify(tree, std::span(values).first(alike), least, builtin.name);
  }
  if (form == lane) convert(1, Scalar::u32, "a lane");
  if (form == Form::select) convert(2, Scalar::boolean, "a condition");
  std::vector<Expression*> operands(builtin.count);
  std::ranges::transform(std::span(values).first(builtin.count), operands.begin(), &Typed::node);
  Expression* node = tree.call(callee, std::move(operands));
  if (form != ballot) return {node, form == measure ? Type{Scalar::f32} : type, where};
  Expression* word = values.size() > 1 ? convert(1, Scalar::u32, "an index") : tree.u32(0, where);
  return {tree.index(node, word), {Scalar::u32}, where};
}

}  // namespace

Typed Parser::call(Word name) {
  if (const auto found = functions_.find(name.text); found != functions_.end()) {
    return call_function(name, found->second);
  }
  if (name.text == "dot_f32") return dot_f32(name);
  if (name.text == "isnan" || name.text == "isinf" || name.text == "isfinite") {
    return classify(name);
  }
  const Builtin* builtin = std::ranges::find(builtins, name.text, &Builtin::name);
  if (builtin == std::end(builtins)) {
    std::vector<std::string_view> names = {"dot_f32", "isnan", "isinf", "isfinite", "barrier"};
    for (const Builtin& known : builtins) names.push_back(known.name);
    for (const auto& [known, function] : functions_) names.push_back(known);
    reporter_.fail(name.location, "unknown function '{}'{}", name.text,
                   name.text == body_.function->name ? "; ZSL has no recursion"
                                                     : did_you_mean(name.text, names));
  }
  const std::string_view counterpart = builtin->wgsl.empty() ? name.text : builtin->wgsl;
  if (builtin->form == Form::atomic) return atomic(name, counterpart, builtin->count);
  if (builtin->form == input) {
    arguments(name, 0, 0);
    return builtin_input(name, counterpart, {Scalar::u32, builtin->count});
  }
  divergent_subgroups_ |= body_.may_diverge && name.text.starts_with("subgroup_");
  const std::size_t most = builtin->count + (builtin->form == ballot ? 1 : 0);
  return apply(tree_, *builtin, {counterpart, name.location},
               arguments(name, builtin->count, most));
}

// Reads up to and with the closing bracket.
std::vector<Typed> Parser::arguments(Word name, std::size_t least, std::size_t most) {
  std::vector<Typed> values;
  while (!accept(")")) {
    values.push_back(expression());
    if (!accept(",") && !at(")")) expected("',' or ')'");
  }
  if (values.size() < least || values.size() > most) {
    reporter_.fail(name.location, "'{}' is given {} arguments than it takes", name.text,
                   values.size() < least ? "fewer" : "more");
  }
  return values;
}

Typed Parser::call_function(Word name, const Function& function) {
  std::vector<Expression*> operands;
  for (const Variable& parameter : function.parameters) {
    if (at(")") || (!operands.empty() && !accept(","))) {
      expected(formatted("{} arguments for '{}'", function.parameters.size(), name.text));
    }
    const std::string role = formatted("the argument '{}'", parameter.declaration->name);
    if (parameter.kind != Variable::Kind::out) {
      operands.push_back(tree_.exactly(expression(), parameter.type, role));
      continue;
    }
    const Variable* local = find(peek().text);
    if (local == nullptr || local->kind > Variable::Kind::out) {
      expected(formatted("a local that is already declared, as {} is 'out'", role));
    }
    if (local->kind == Variable::Kind::local) local->declaration->kind = Declaration::Kind::var;
    const Typed place = variable(advance());
    operands.push_back(
        tree_.unary(Symbol::and_, tree_.exactly(place, parameter.type, role), place.location));
  }
  accept(",");
  if (!accept(")")) expected(formatted("')' after {} arguments", operands.size()));
  return {Tree::call(tree_.mention(function.declaration, name.location), std::move(operands)),
          function.result, name.location};
}

Typed Parser::construct(Word name, const Type& type) {
  expect("(");
  std::vector<Expression*> operands;
  for (const Typed& value : arguments(name, 1, type.is_scalar() ? 1 : 16)) {
    if (value.type == no_value) reporter_.fail(value.location, "this gives no value");
    operands.push_back(type.is_scalar() ? value.node : tree_.cast(value, type.scalar).node);
  }
  return {Tree::call(tree_.type(type, name.location), std::move(operands)), type, name.location};
}

// By the bits, which no compiler can reason away.
Typed Parser::classify(Word name) {
  const Location where = name.location;
  Expression* value = tree_.converted(arguments(name, 1, 1)[0], {Scalar::f32}, "the argument");
  Expression* bits =
      Tree::call(tree_.word({"bitcast", where}, {tree_.type({Scalar::u32}, where)}), {value});
  Expression* size = tree_.binary(Symbol::and_, bits, tree_.u32(0x7fffffff, where), where);
  const Symbol relation = name.text == "isnan"   ? Symbol::greater
                          : name.text == "isinf" ? Symbol::equal_equal
                                                 : Symbol::less;
  return {
      tree_.binary(relation, size, tree_.u32(0x7f800000, where), where), {Scalar::boolean}, where};
}

const Variable& Parser::array_argument(Word function) {
  const Variable* array = find(peek().text);
  if (array == nullptr || !array->is_array()) {
    expected(formatted("a buffer or a shared array for '{}'", function.text));
  }
  advance();
  expect(",");
  return *array;
}

Typed Parser::atomic(Word name, std::string_view builtin, std::size_t values) {
  const Word given{peek().text, peek().location};
  const Variable array = array_argument(name);
  if (!array.is_mutable) {
    reporter_.fail(given.location, "'{}' is read-only; declare it 'device mut buffer'", given.text);
  }
  const bool takes_reals =
      builtin == "atomicAdd" || builtin == "atomicSub" || builtin == "atomicExchange";
  if (!array.is_atomic || (array.type.scalar == Scalar::f32 && !takes_reals)) {
    reporter_.fail(given.location, "'{}' does not take elements of {}", name.text,
                   array.type.name());
  }
  const std::vector<Typed> rest = arguments(name, values + 1, values + 1);
  Expression* index = tree_.converted(rest[0], {Scalar::u32}, "an index");
  std::vector<Expression*> operands = {element(array, index, given.location)};
  for (const Typed& value : std::span(rest).subspan(1)) {
    operands.push_back(tree_.exactly(value, array.type, formatted("the value of '{}'", name.text)));
  }
  if (array.kind == Variable::Kind::buffer) body_.stored.insert(array.declaration);
  body_.loaded.insert(array.declaration);
  Expression* old = tree_.call({builtin, name.location}, std::move(operands));
  if (values == 2) old = tree_.member(old, {"old_value", name.location});
  return {old, array.type, name.location};
}

Typed Parser::dot_f32(Word name) {
  const Variable* first = find(peek().text);
  if (first != nullptr && first->is_array() && peek(1).text == ",") return dot_of_arrays(name);
  std::vector<Typed> pair = arguments(name, 2, 2);
  const Location where = name.location;
  const bool is_scalar = unify(tree_, pair, Scalar::f32, name.text).is_scalar();
  return {is_scalar ? tree_.binary(Symbol::star, pair[0].node, pair[1].node, where)
                    : tree_.call({"dot", where}, {pair[0].node, pair[1].node}),
          {Scalar::f32},
          where};
}

// `dot_f32(a, a_first, b, b_first, count)` becomes a call of a function that is made for it.
Typed Parser::dot_of_arrays(Word name) {
  using Kind = Declaration::Kind;
  const Location where = name.location;
  Declaration* function = tree_.declaration(Kind::function, name);
  std::vector<Expression*> operands;
  const auto parameter = [&](std::string_view role) {
    operands.push_back(tree_.converted(expression(), {Scalar::u32}, role));
    Declaration* made = function->members.emplace_back(tree_.declaration(Kind::parameter, name));
    made->type = tree_.type({Scalar::u32}, where);
    expect(operands.size() < 3 ? "," : ")");
    return tree_.mention(made, where);
  };
  const Variable a = array_argument(name);
  Expression* a_first = parameter("an index");
  const Variable b = array_argument(name);
  Expression* b_first = parameter("an index");
  Expression* count = parameter("a count");

  tree_.user = function;
  Declaration* sum = tree_.declaration(Kind::var, name);
  Declaration* counter = tree_.declaration(Kind::var, name);
  sum->type = function->type = tree_.type({Scalar::f32}, where);
  counter->value = tree_.u32(0, where);
  const auto term = [&](const Variable& array, Expression* first) {
    Expression* index = tree_.binary(Symbol::plus, first, tree_.mention(counter, where), where);
    return tree_.converted(load(array, index, where), {Scalar::f32}, "an element for 'dot_f32'");
  };
  Expression* total = tree_.mention(sum, where);
  Expression* product = tree_.binary(Symbol::star, term(a, a_first), term(b, b_first), where);
  Statement* step = tree_.assignment(total, tree_.binary(Symbol::plus, total, product, where));
  function->body = tree_.statement(Statement::Kind::block, where);
  function->body->statements = {tree_.declare(sum), tree_.count_up(counter, count, step),
                                tree_.statement(Statement::Kind::return_, where, total)};
  tree_.user = body_.function;
  return {Tree::call(tree_.mention(tree_.add_global(function), where), std::move(operands)),
          {Scalar::f32},
          where};
}

}  // namespace weft::zsl
