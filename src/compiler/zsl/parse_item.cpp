#include <array>

#include "compiler/zsl/parser.hpp"

// Push blocks, functions and entry points. An entry point's buffers, push block and shared arrays
// become module-scope variables.

namespace weft::zsl {
namespace {

using Kind = Declaration::Kind;

// A parameter whose type says which built-in value it is.
struct Input {
  std::string_view name;
  std::string_view builtin;
  Type type;
};

constexpr Input inputs[] = {
    {"global_id", "global_invocation_id", {Scalar::u32, 3}},
    {"local_id", "local_invocation_id", {Scalar::u32, 3}},
    {"group_id", "workgroup_id", {Scalar::u32, 3}},
    {"vertex_index", "vertex_index", {Scalar::u32}},
    {"instance_index", "instance_index", {Scalar::u32}},
    {"position", "position", {Scalar::f32, 4}},
};

constexpr std::array<std::string_view, 17> output_names = {
    "out0", "out1",  "out2",  "out3",  "out4",  "out5",  "out6",  "out7", "out8",
    "out9", "out10", "out11", "out12", "out13", "out14", "out15", "out16"};

}  // namespace

void Parser::item() {
  wgsl::Attributes attributes;
  while (at("@")) {
    const Location where = advance().location;
    expect("workgroup_size");
    expect("(");
    attributes = {{.name = "workgroup_size", .location = where}};
    do {
      const Location here = peek().location;
      attributes[0].arguments.push_back(tree_.u32(integer(), here));
    } while (accept(",") && !at(")"));
    expect(")");
  }
  const bool is_entry = at("kernel") || at("vertex") || at("fragment");
  if (!attributes.empty() && !at("kernel")) expected("'kernel' after @workgroup_size");
  if (!is_entry && !at("push") && !at("fn")) {
    expected("'push', 'fn', 'kernel', 'vertex' or 'fragment'");
  }
  const wgsl::Token& name = peek(1);
  if (const auto [earlier, is_new] = items_.try_emplace(name.text, name.location); !is_new) {
    reporter_.fail(name.location, "'{}' is already declared, on line {}", name.text,
                   earlier->second.line);
  }
  has_entry_point_ |= is_entry;
  if (is_entry) return entry_point(attributes);
  if (advance().text == "push") return push_block();
  function();
}

void Parser::push_block() {
  Push push{tree_.declaration(Kind::structure, identifier())};
  expect("{");
  while (!accept("}")) {
    Declaration* member = tree_.declaration(Kind::member, identifier());
    expect(":");
    const Location where = peek().location;
    push.fields.emplace_back(member->name, type());
    member->type = tree_.type(push.fields.back().second, where);
    push.declaration->members.push_back(member);
    reporter_.require_within(wgsl::limits::members, push.fields.size(), member->location);
    accept(",");
  }
  if (!push.fields.empty()) tree_.add_global(push.declaration);
  pushes_[push.declaration->name] = push;
}

Declaration* Parser::begin_function(std::string_view stage) {
  body_ = {.function = tree_.declaration(Kind::function, identifier()), .stage = stage};
  body_.may_diverge = stage.empty();
  tree_.user = body_.function;
  // An array is atomic or not as a whole, so that must be known before its first use.
  std::size_t depth = 0;
  for (std::size_t i = 0; peek(i).symbol != Symbol::end; ++i) {
    if (peek(i).text == "{") ++depth;
    if (peek(i).text == "}" && depth-- <= 1) break;
    if (peek(i).text.starts_with("atomic_") && peek(i + 1).text == "(" &&
        !functions_.contains(peek(i).text)) {
      body_.atomic_names.insert(peek(i + 2).text);
    }
  }
  expect("(");
  return body_.function;
}

void Parser::end_function() {
  Declaration* function = body_.function;
  reporter_.require_within(wgsl::limits::parameters, function->members.size(), function->location);
  function->body = block(true);
  std::vector<Statement*>& statements = function->body->statements;
  statements.insert(statements.begin(), body_.prologue.begin(), body_.prologue.end());
  // A barrier orders buffers too, which costs only the kernels that read what they write.
  bool rereads = body_.stage.empty();
  for (const Declaration* buffer : body_.stored) rereads |= body_.loaded.contains(buffer);
  for (Statement* barrier : body_.barriers) {
    if (!rereads) barrier->statements.pop_back();
  }
  unbind_to(0);
  tree_.add_global(function);
}

void Parser::function() {
  Function result{begin_function({})};
  while (!accept(")")) {
    const bool is_out = peek(1).text != ":" && accept("out");
    const Word name = identifier();
    expect(":");
    Declaration* parameter = tree_.declaration(Kind::parameter, name);
    Variable variable{is_out ? Variable::Kind::out : Variable::Kind::local, parameter, type()};
    parameter->type = tree_.type(variable.type, name.location);
    if (is_out) {
      parameter->type = tree_.word({"ptr", name.location},
                                   {tree_.word({"function", name.location}), parameter->type});
    } else {  // A copy, which the body may assign to.
      variable.declaration = tree_.declaration(Kind::let, name);
      variable.declaration->value = tree_.mention(parameter, name.location);
      body_.prologue.push_back(tree_.declare(variable.declaration));
    }
    result.declaration->members.push_back(parameter);
    result.parameters.push_back(variable);
    bind(variable);
    accept(",");
  }
  if (accept("->")) {
    const Location where = peek().location;
    body_.results = {result.result = type()};
    result.declaration->type = tree_.type(result.result, where);
  }
  end_function();
  functions_[result.declaration->name] = result;
}

void Parser::entry_point(const wgsl::Attributes& attributes) {
  const Word keyword = advance();
  const bool is_kernel = keyword.text == "kernel";
  Declaration* function = begin_function(is_kernel ? "compute" : keyword.text);
  function->attributes = attributes;
  if (is_kernel && attributes.empty()) {
    function->attributes = {{"workgroup_size", keyword.location, {tree_.u32(1, keyword.location)}}};
  }
  function->attributes.push_back({body_.stage, keyword.location});
  while (!accept(")")) {
    entry_parameter();
    accept(",");
  }
  if (!is_kernel) stage_results();
  end_function();
}

void Parser::entry_parameter() {
  std::optional<std::uint32_t> number;
  if (accept("@")) {
    expect("location");
    expect("(");
    number = integer();
    expect(")");
  }
  const Word name = identifier();
  const Location where = name.location;
  expect(":");
  if (number) {
    const Variable input{Variable::Kind::input, tree_.declaration(Kind::parameter, name), type()};
    input.declaration->type = tree_.type(input.type, where);
    input.declaration->attributes = location(*number, input.type, body_.stage == "fragment", where);
    body_.function->members.push_back(input.declaration);
    return bind(input);
  }
  if (accept("device")) {
    const bool is_mutable = accept("mut");
    expect("buffer");
    expect("<");
    Variable buffer = array_variable(Variable::Kind::buffer, name, type(true), nullptr);
    close_angle();
    buffer.is_mutable = is_mutable;
    buffer.declaration->template_arguments = {
        tree_.word({"storage", where}), tree_.word({is_mutable ? "read_write" : "read", where})};
    return bind(buffer);
  }
  if (const auto found = pushes_.find(peek().text); found != pushes_.end()) {
    const Push& push = found->second;
    Declaration* variable = tree_.declaration(Kind::var, name);
    variable->template_arguments = {tree_.word({"immediate", where})};
    tree_.user = variable;
    variable->type = tree_.mention(push.declaration, advance().location);
    tree_.user = body_.function;
    if (!push.fields.empty()) tree_.add_global(variable);
    return bind({Variable::Kind::push, variable, no_value, &push.fields});
  }
  for (const Input& input : inputs) {
    if (!at(input.name)) continue;
    Declaration* value = tree_.declaration(Kind::let, name);
    value->value = builtin_input({name.text, advance().location}, input.builtin, input.type).node;
    body_.prologue.push_back(tree_.declare(value));
    return bind({Variable::Kind::input, value, input.type});
  }
  expected("'device buffer<...>', 'global_id' or the name of a push block");
}

Variable Parser::array_variable(Variable::Kind kind, Word name, const Type& element,
                                Expression* count) {
  Variable array{kind, tree_.declaration(Kind::var, name), element};
  array.is_atomic = body_.atomic_names.contains(name.text) && element == array.loaded() &&
                    element.is_scalar() && element.is_number();
  std::vector<Expression*> parts = {tree_.type(element, name.location)};
  if (array.is_atomic) parts[0] = tree_.word({"atomic", name.location}, {parts[0]});
  if (count != nullptr) parts.push_back(count);
  array.declaration->type = tree_.word({"array", name.location}, std::move(parts));
  tree_.add_global(array.declaration);
  return array;
}

Typed Parser::builtin_input(Word name, std::string_view builtin, const Type& type) {
  if (body_.stage.empty()) {
    reporter_.fail(name.location, "'{}' is only for an entry point; pass its value in", name.text);
  }
  Declaration*& parameter = body_.builtins[builtin];
  if (parameter == nullptr) {
    parameter = tree_.declaration(Kind::parameter, name);
    parameter->type = tree_.type(type, name.location);
    parameter->attributes = {{"builtin", name.location, {}, {{builtin, name.location}}}};
    body_.function->members.push_back(parameter);
  }
  return {tree_.mention(parameter, name.location), type, name.location};
}

// An integer that is `passed` from the vertex to the fragment stage cannot be interpolated.
wgsl::Attributes Parser::location(std::uint32_t number, const Type& type, bool passed,
                                  Location where) {
  wgsl::Attributes attributes = {{"location", where, {tree_.u32(number, where)}}};
  if (passed && type.scalar != Scalar::f32) {
    attributes.push_back({"interpolate", where, {}, {{"flat", where}}});
  }
  return attributes;
}

// A vertex's first result is its position. The others, and a fragment's, are numbered from 0.
void Parser::stage_results() {
  expect("->");
  const bool is_vertex = body_.stage == "vertex";
  const bool is_list = accept("(");
  body_.outputs = tree_.declaration(Kind::structure, {"Outputs", peek().location});
  std::uint32_t next = 0;
  do {
    const Location where = peek().location;
    const std::size_t index = body_.results.size();
    const bool is_position = is_vertex && index == 0;
    if (accept("@")) {
      expect(is_position ? "builtin" : "location");
      expect("(");
      if (is_position) expect("position");
      if (!is_position) next = integer();
      expect(")");
    }
    reporter_.require_within({"results of a stage", output_names.size()}, index + 1, where);
    const Type result = body_.results.emplace_back(type());
    Declaration* member = tree_.declaration(Kind::member, {output_names[index], where});
    member->type = tree_.type(result, where);
    member->attributes = is_position
                             ? wgsl::Attributes{{"builtin", where, {}, {{"position", where}}}}
                             : location(next++, result, is_vertex, where);
    body_.outputs->members.push_back(member);
  } while (is_list && accept(",") && !at(")"));
  if (is_list) expect(")");
  body_.function->type = tree_.mention(tree_.add_global(body_.outputs), body_.outputs->location);
}

}  // namespace weft::zsl
