#include "compiler/wgsl/syntax/resolve.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>

namespace weft::wgsl {
namespace {

class Resolver {
 public:
  explicit Resolver(const Reporter& reporter) : reporter_(reporter) {}

  // One file: its globals, and what it imports.
  void run(std::span<Declaration* const> globals, std::span<const ImportedName> imported) {
    for (const Declaration* global : globals) declare(*global);
    for (const ImportedName& import : imported) {
      if (!import.by_wildcard) declare(import);
    }
    for (const ImportedName& import : imported) {
      if (import.by_wildcard) declare(import);
    }
    for (Declaration* global : globals) {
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
    bool by_wildcard = false;
    const Declaration* rival = nullptr;  // What another wildcard gives the same name.
  };

  void declare(const ImportedName& import) {
    Meaning& meaning = names_[import.name.text];
    if (meaning.declaration == nullptr) {
      meaning = {.declaration = import.declaration, .by_wildcard = import.by_wildcard};
    } else if (!import.by_wildcard) {
      reporter_.fail(import.name.location, "'{}' is imported, and also declared on line {}",
                     import.name.text, meaning.declaration->location.line);
    } else if (meaning.by_wildcard && meaning.declaration != import.declaration) {
      meaning.rival = import.declaration;
    }
  }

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
    // A name with `::` has its target already.
    if (expression->target == nullptr) expression->target = look_up(*expression);
    if (expression->target != nullptr && expression->target->is_global) {
      global_->uses.push_back(expression);
    }
  }

  const Declaration* look_up(const Expression& expression) const {
    const auto found = expression.name.empty() ? names_.end() : names_.find(expression.name);
    if (found == names_.end()) return nullptr;
    const Meaning& meaning = found->second;
    if (meaning.rival == nullptr) return meaning.declaration;
    reporter_.fail(expression.location, "'{}' is imported from both {} and {}; import one by name",
                   expression.name, reporter_.source.at(meaning.declaration->location).file,
                   reporter_.source.at(meaning.rival->location).file);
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

// The host knows these by their names alone, whichever file they stand in.
void check_host_names(const Reporter& reporter, const Program& program) {
  std::unordered_map<std::string_view, const Declaration*> owners;
  for (const Declaration* global : program.globals) {
    const std::string_view space =
        global->template_arguments.empty() ? "" : global->template_arguments[0]->name;
    const bool is_binding =
        global->kind == Declaration::Kind::var && space != "private" && space != "workgroup";
    if (!is_binding && !global->is_parameter && global->kind != Declaration::Kind::override_)
      continue;
    const auto [owner, is_new] = owners.emplace(global->name, global);
    if (is_new) continue;
    reporter.fail(global->location, "the host cannot tell this '{}' from the one on {}",
                  global->name, reporter.line_of(owner->second->location, global->location));
  }
}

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
  for (std::span<Declaration* const> rest = program.globals; !rest.empty();) {
    const std::uint32_t file = rest[0]->location.file;
    const auto end = std::ranges::find_if(
        rest, [&](const Declaration* global) { return global->location.file != file; });
    std::vector<ImportedName> imported;
    std::ranges::copy_if(program.imported, std::back_inserter(imported),
                         [&](const ImportedName& one) { return one.name.location.file == file; });
    Resolver(reporter).run({rest.begin(), end}, imported);
    rest = {end, rest.end()};
  }
  if (!reporter.source.imports.empty()) check_host_names(reporter, program);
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
