#include "compiler/emit/c/printer.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/format.hpp"
#include "compiler/emit/c/loop_clauses.hpp"

namespace weft::emit {

using namespace ir;

namespace {

// A longer expression gets a line of its own, which keeps lines readable and nesting shallow.
constexpr std::size_t max_inlined_length = 60;

// Whether `block` has a `continue_` of the loop around it.
bool continues(const Block& block) {
  return std::ranges::any_of(block, [](const Node* node) {
    return node->op == Op::continue_ ||
           (node->op != Op::loop && std::ranges::any_of(node->blocks, continues));
  });
}

}  // namespace

std::string comma_separated(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += ", ";
    text += bare(part);
  }
  return text;
}

std::string_view bare(std::string_view expression) {
  if (!expression.starts_with('(')) return expression;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < expression.size(); ++i) {
    if (expression[i] == '(') ++depth;
    if (expression[i] == ')' && --depth == 0) return expression;
  }
  return expression.substr(1, expression.size() - 2);
}

Printer::Printer(const Module& module, PrinterOptions options)
    : module_(module), style_(options), texts_(module.node_count()), uses_(module.node_count()) {
  for (const Function* function : module.functions) {
    count_uses(function->body);
    find_globals(*function);
  }
}

void Printer::count_uses(const Block& block) {
  const auto count = [&](const Node* value) {
    uses_[value->id] = {uses_[value->id].count + 1, &block};
  };
  for (const Node* node : block) {
    for (const Node* operand : node->operands) count(operand);
    if (node->guard != nullptr) count(node->guard);
    for (const Block& nested : node->blocks) count_uses(nested);
  }
}

void Printer::find_globals(const Function& function) {
  std::set<const Node*> used;
  walk(function.body, [&](const Node& node) {
    for (const Node* operand : node.operands) {
      if (operand->op == Op::global) used.insert(operand);
    }
    if (node.op != Op::call) return;
    for (const Global* global : globals_of(*node.callee)) used.insert(global->pointer);
  });
  std::vector<const Global*>& globals = globals_[&function];
  for (const Global& global : module_.globals) {
    if (used.contains(global.pointer)) globals.push_back(&global);
  }
}

std::string Printer::text_of(const Node& value) {
  std::string& text = texts_[value.id];
  if (text.empty() && value.is_constant()) text = constant(value);
  return text;
}

std::string Printer::identifier(const Node& value) {
  return value.name.empty() ? formatted("v{}", ++temporaries_) : names_.claim(value.name);
}

void Printer::locate(Location where) {
  if (where.line == 0 || !style_.line_directives) return;
  if (where.file != source_file_) counted_line_ = 0;
  source_file_ = where.file;
  source_line_ = where.line;
}

void Printer::line(std::string_view text) {
  const bool has_code = !text.empty() && text != "{" && text.front() != '}';
  if (has_code && source_line_ != counted_line_) {
    code_ += formatted("#line {}", source_line_);
    if (counted_line_ == 0)
      code_ += " " + quoted_literal(module_.source.at({.file = source_file_}).file);
    code_ += '\n';
    counted_line_ = source_line_;
  }
  if (!text.empty()) code_.append(2 * depth_, ' ').append(text);
  code_ += '\n';
  if (counted_line_ != 0) ++counted_line_;
}

void Printer::open(std::string_view head) {
  line(head.empty() ? "{" : formatted("{} {{", head));
  ++depth_;
}

void Printer::close() {
  --depth_;
  line("}");
}

void Printer::print(const Block& block) { print(block, block); }

// `nodes` are all or some of `block`'s.
void Printer::print(const Block& nodes, const Block& block) {
  for (const Node* node : nodes) {
    locate(node->location);
    if (print_instead(*node)) continue;
    if (node->op == Op::variable) {
      print_variable(*node);
    } else if (family_of(node->op) == Family::control && node->op != Op::call) {
      print_control(*node);
    } else {
      print_value(*node, block);
    }
  }
}

void Printer::print_variable(const Node& node) {
  const std::string type = type_name(*node.type->element);
  const std::string initial =
      node.operands.empty() ? zero(*node.type->element) : text_of(*node.operands[0]);
  define(node, identifier(node));
  line(formatted("{} {} = {};", type, texts_[node.id], bare(initial)));
}

std::string Printer::expression(const Node& node) {
  std::vector<std::string> operands;
  operands.reserve(node.operands.size());
  for (const Node* operand : node.operands) operands.push_back(text_of(*operand));
  if (node.op == Op::load) return loaded(node, operands[0]);
  return node.op == Op::store ? formatted("{} = {}", bare(operands[0]), bare(operands[1]))
                              : operation(node, operands);
}

void Printer::define_in_place(const Block& nodes) {
  for (const Node* node : nodes) define(*node, expression(*node));
}

void Printer::print_value(const Node& node, const Block& block) {
  std::string text = expression(node);
  const Uses uses = uses_[node.id];
  const std::string guard = node.guard != nullptr ? text_of(*node.guard) : "";
  if (node.type->is(Type::Kind::none) || (uses.count == 0 && !is_pure(node.op))) {
    return line(guard.empty() ? text + ";" : formatted("if ({}) {};", bare(guard), text));
  }
  // Operands are immutable, so a pure expression means the same wherever it is written.
  const bool reads_well_in_place = is_pure(node.op) && node.name.empty() && uses.count == 1 &&
                                   uses.block == &block && text.size() <= max_inlined_length;
  if (node.type->is_pointer() || reads_well_in_place) return define(node, std::move(text));
  const std::string type = type_name(*node.type);
  if (!guard.empty()) text = formatted("{} ? {} : {}", guard, text, zero(*node.type));
  define(node, identifier(node));
  line(formatted("const {} {} = {};", type, texts_[node.id], bare(text)));
}

void Printer::print_control(const Node& node) {
  if (node.op == Op::break_) return line("break;");
  if (node.op == Op::continue_) return print_continue();
  if (node.op == Op::return_) {
    return line(node.operands.empty() ? "return;"
                                      : formatted("return {};", bare(text_of(*node.operands[0]))));
  }
  before(node);
  if (node.op == Op::if_) print_if(node);
  if (node.op == Op::loop) print_loop(node);
  if (node.op == Op::switch_) print_switch(node);
  after(node);
}

void Printer::print_nested(const Node& owner, std::size_t block) {
  enter(owner, block);
  print(owner.blocks[block]);
}

void Printer::print_if(const Node& node) {
  const std::string condition = text_of(*node.operands[0]);
  const bool inverted = node.blocks[0].empty();
  open(inverted ? formatted("if (!{})", condition) : formatted("if ({})", bare(condition)));
  print_nested(node, inverted ? 1 : 0);
  if (!inverted && !node.blocks[1].empty()) {
    --depth_;
    open("} else");
    print_nested(node, 1);
  }
  close();
}

// The body has braces of its own, so that a jump to the continuing part passes no declaration.
void Printer::print_loop(const Node& node) {
  const bool has_step = style_.loop_clauses && has_simple_step(node);
  const bool has_continuing = !node.blocks[1].empty() && !has_step;
  if (has_continuing && !style_.has_goto && continues(node.blocks[0])) {
    return print_rotated_loop(node);
  }
  std::string condition, step;
  const std::optional<LoopTest> test = style_.loop_clauses ? find_loop_test(node) : std::nullopt;
  if (test) {
    define_in_place(test->steps);
    const std::string value = text_of(*test->condition);
    condition = test->leaves_if ? " !" + value : formatted(" {}", bare(value));
  }
  if (has_step) {
    define_in_place(node.blocks[1]);
    step = " " + text_of(*node.blocks[1].back());
  }
  loops_.push_back({&node, has_continuing});
  open(formatted("for (;{};{})", condition, step));
  if (has_continuing) open("");
  enter(node, 0);
  print(test ? test->rest : node.blocks[0], node.blocks[0]);
  if (has_continuing) {
    close();
    if (loops_.back().jumps_to_label) line(formatted("continuing{}:;", node.id));
    print_nested(node, 1);
  }
  close();
  loops_.pop_back();
}

// The continuing part starts each iteration but the first, so a plain `continue` reaches it.
void Printer::print_rotated_loop(const Node& node) {
  loops_.push_back({&node});
  open(formatted("for (bool again{0} = false;; again{0} = true)", node.id));
  open(formatted("if (again{})", node.id));
  print_nested(node, 1);
  close();
  print_nested(node, 0);
  close();
  loops_.pop_back();
}

void Printer::print_continue() {
  Loop& loop = loops_.back();
  loop.jumps_to_label = style_.has_goto && loop.has_continuing;
  line(loop.jumps_to_label ? formatted("goto continuing{};", loop.node->id) : "continue;");
}

void Printer::print_switch(const Node& node) {
  const Type* type = node.operands[0]->type;
  std::vector<std::string> labels(node.blocks.size());
  for (std::size_t i = 0; i + 1 < node.literals.size(); i += 2) {
    const Node value{.op = Op::constant, .type = type, .literals = {node.literals[i]}};
    labels[node.literals[i + 1]] += formatted("case {}: ", bare(constant(value)));
  }
  labels.back() += "default: ";
  open(formatted("switch ({})", bare(text_of(*node.operands[0]))));
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].empty()) continue;
    labels[i].pop_back();
    open(labels[i]);
    print_nested(node, i);
    if (node.blocks[i].empty() || !is_jump(node.blocks[i].back()->op)) line("break;");
    close();
  }
  close();
}

}  // namespace weft::emit
