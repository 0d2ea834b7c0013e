#include "compiler/wgsl/syntax/resolve.hpp"

#include <string>
#include <unordered_map>
#include <utility>

namespace weft::wgsl {
namespace {

class Resolver {
 public:
  explicit Resolver(const Reporter& reporter) : reporter_(reporter) {}

  void run(Program& program) {
    for (const Declaration* global : program.globals) declare(*global);
    for (Declaration* global : program.globals) {
      global_ = global;
      visit_head(*global);
      for (Declaration* member : global->members) visit_head(*member);
      if (global->body == nullptr) continue;
      scoped([&] {
        for (const Declaration* parameter : global->members) declare(*parameter);
        visit_contents(*global->body);
      });
    }
  }

 private:
  struct Meaning {
    const Declaration* declaration = nullptr;
    std::size_t depth = 0;
  };

  void declare(const Declaration& declaration) {
    if (declaration.name.empty()) return;
    Meaning& meaning = names_[declaration.name];
    if (meaning.declaration != nullptr && meaning.depth == depth_) {
      reporter_.fail(declaration.location, "'{}' is already declared, on line {}", declaration.name,
                     meaning.declaration->location.line);
    }
    shadowed_.emplace_back(&meaning, meaning);
    meaning = {&declaration, depth_};
  }

  template <class Visit>
  void scoped(Visit&& visit_inside) {
    const std::size_t outer = shadowed_.size();
    ++depth_;
    visit_inside();
    --depth_;
    for (; shadowed_.size() > outer; shadowed_.pop_back()) {
      *shadowed_.back().first = shadowed_.back().second;
    }
  }

  void visit(Expression* expression) {
    for (; expression != nullptr && expression->is_link(); expression = expression->operands[0]) {
      if (expression->operands.size() > 1) visit(expression->operands[1]);
    }
    if (expression == nullptr) return;
    visit(expression->template_arguments);
    visit(expression->operands);
    if (expression->name.empty()) return;
    const auto found = names_.find(expression->name);
    if (found == names_.end() || found->second.declaration == nullptr) return;
    expression->target = found->second.declaration;
    if (expression->target->is_global) global_->uses.push_back(expression);
  }

  void visit(const std::vector<Expression*>& expressions) {
    for (Expression* expression : expressions) visit(expression);
  }

  void visit_head(Declaration& declaration) {
    for (const Attribute& attribute : declaration.attributes) visit(attribute.arguments);
    for (const Attribute& attribute : declaration.result_attributes) visit(attribute.arguments);
    visit(declaration.template_arguments);
    visit(declaration.type);
    visit(declaration.value);
  }

  void visit_contents(const Statement& block) {
    for (Statement* statement : block.statements) visit(statement);
  }

  void visit(Statement* statement) {
    if (statement == nullptr) return;
    if (statement->declaration != nullptr) {
      visit_head(*statement->declaration);
      declare(*statement->declaration);
      return;
    }
    scoped([&] {
      visit(statement->initial);
      visit(statement->target);
      visit(statement->value);
      visit_contents(*statement);
      for (const Clause& clause : statement->clauses) {
        visit(clause.tests);
        visit(clause.body);
      }
      if (statement->kind == Statement::Kind::loop) {
        visit_contents(*statement->body);  // Its names reach into `continuing`.
      } else {
        visit(statement->body);
      }
      visit(statement->continuing);
    });
  }

  const Reporter& reporter_;
  Declaration* global_ = nullptr;
  std::unordered_map<std::string_view, Meaning> names_;
  std::vector<std::pair<Meaning*, Meaning>> shadowed_;
  std::size_t depth_ = 0;
};

struct Visit {
  const Declaration* declaration;
  std::size_t next_use = 0;
};

[[noreturn]] void refuse_cycle(const Reporter& reporter, const std::vector<Visit>& path,
                               const Expression& use) {
  constexpr std::size_t most_shown = 8;
  std::size_t first = 0;
  while (path[first].declaration != use.target) ++first;
  std::string cycle;
  for (std::size_t i = first; i < path.size() && i <= first + most_shown; ++i) {
    cycle += formatted("{} -> ", i < first + most_shown ? path[i].declaration->name : "...");
  }
  const bool is_function = use.target->kind == Declaration::Kind::function;
  reporter.fail(use.location, "'{}' depends on itself ({}{}){}", use.name, cycle, use.name,
                is_function ? ", and WGSL has no recursion" : "");
}

std::vector<const Declaration*> dependency_order(const Reporter& reporter, const Program& program) {
  enum class State : std::uint8_t { unseen, open, done };
  std::vector<State> states(program.declarations.size());
  std::vector<const Declaration*> order;
  std::vector<Visit> path;
  const auto open = [&](const Declaration* declaration) {
    if (states[declaration->number] != State::unseen) return;
    states[declaration->number] = State::open;
    path.push_back({declaration});
  };
  for (const Declaration* root : program.globals) {
    for (open(root); !path.empty();) {
      Visit& top = path.back();
      if (top.next_use == top.declaration->uses.size()) {
        states[top.declaration->number] = State::done;
        order.push_back(top.declaration);
        path.pop_back();
        continue;
      }
      const Expression& use = *top.declaration->uses[top.next_use++];
      if (states[use.target->number] == State::open) refuse_cycle(reporter, path, use);
      open(use.target);
    }
  }
  return order;
}

}  // namespace

std::vector<const Declaration*> resolve(const Reporter& reporter, Program& program) {
  Resolver(reporter).run(program);
  return dependency_order(reporter, program);
}

std::vector<bool> reachable_from(const Program& program, const Declaration& root,
                                 const std::vector<bool>& leaves) {
  std::vector<bool> reached(program.declarations.size());
  reached[root.number] = true;
  std::vector<const Declaration*> pending{&root};
  while (!pending.empty()) {
    const Declaration* next = pending.back();
    pending.pop_back();
    if (!leaves.empty() && leaves[next->number]) continue;
    for (const Expression* use : next->uses) {
      if (!reached[use->target->number]) pending.push_back(use->target);
      reached[use->target->number] = true;
    }
  }
  return reached;
}

}  // namespace weft::wgsl
