#include "compiler/messages/draft.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/format_string.hpp"

namespace weft::messages {
namespace {

using namespace ir;

// Of an assertion's condition: how many values are shown, and how many are looked at.
constexpr std::size_t most_clues = 8;
constexpr std::size_t most_searched = 64;
constexpr std::size_t most_indices = 8;

class Drafter {
 public:
  explicit Drafter(Builder& builder) : builder_(builder) {}

  Draft take() { return std::move(draft_); }

  void add_text(std::string_view text) { draft_.message.end += text; }

  void add_formatted(std::string_view format, std::span<Node* const> values) {
    const std::optional<FormatString> parsed = parse_format(format);
    if (!parsed || parsed->hexadecimal.size() != values.size()) {
      fail(ErrorCode::internal, "the format \"{}\" does not fit {} values", format, values.size());
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      add_text(parsed->texts[i]);
      add_value(values[i], parsed->hexadecimal[i]);
    }
    add_text(parsed->texts.back());
  }

  // Follows a condition back to the values that have names in the source.
  void add_clues(Node* value) {
    if (value->is_constant() || clues_ == most_clues || searched_.size() == most_searched ||
        !searched_.insert(value).second || value->type->is_pointer()) {
      return;
    }
    if (add_clue(value)) return;
    // `a && b` is a variable that starts as `a`; the values of `b` are out of reach.
    const bool reads_temporary = value->op == Op::load && value->operands[0]->op == Op::variable;
    for (Node* operand : (reads_temporary ? value->operands[0] : value)->operands) {
      add_clues(operand);
    }
  }

 private:
  void add_value(Node* value, bool hexadecimal = false) {
    const Type& type = *value->type;
    if (type.is_scalar()) {
      draft_.message.fields.push_back(
          {std::exchange(draft_.message.end, {}), type.scalar, hexadecimal});
      draft_.scalars.push_back(value);
      return;
    }
    const bool has_members = type.is(Type::Kind::structure);
    const std::string_view brackets = has_members ? "{}" : type.is_vector() ? "()" : "[]";
    add_text(brackets.substr(0, 1));
    for (std::uint64_t i = 0; i < type.count; ++i) {
      if (i != 0) add_text(", ");
      if (has_members) add_text(formatted("{}: ", type.members[i].name));
      add_value(builder_.extract(value, i), hexadecimal);
    }
    add_text(brackets.substr(1));
  }

  // The steps from a named variable to `pointer`, the variable first; none if it has no name.
  static std::vector<Node*> path_to(Node* pointer) {
    std::vector<Node*> path{pointer};
    while (path.back()->op == Op::member || path.back()->op == Op::element) {
      path.push_back(path.back()->operands[0]);
    }
    if (path.back()->name.empty() || path.size() > most_indices) return {};
    std::ranges::reverse(path);
    return path;
  }

  void add_path(const std::vector<Node*>& path) {
    add_text(path[0]->name);
    for (const Node* step : std::span(path).subspan(1)) {
      if (step->op == Op::member) {
        add_text(
            formatted(".{}", step->operands[0]->type->element->members[step->literals[0]].name));
        continue;
      }
      add_text("[");
      add_value(step->operands[1]);
      add_text("]");
    }
  }

  bool add_clue(Node* value) {
    if (!value->type->is_scalar() && !value->type->is_vector()) return false;
    const bool is_length = value->op == Op::array_length;
    const bool reads = value->op == Op::load || value->op == Op::atomic_load || is_length;
    const std::vector<Node*> path = reads ? path_to(value->operands[0]) : std::vector<Node*>();
    if (path.empty() && value->name.empty()) return false;
    // Each mention of a variable is a load of its own.
    if (path.size() == 1 && !is_length && !searched_.insert(path[0]).second) return true;
    add_text(clues_++ == 0 ? ", with " : ", ");
    if (path.empty()) {
      add_text(value->name);
    } else {
      add_text(is_length ? "arrayLength(&" : "");
      add_path(path);
      add_text(is_length ? ")" : "");
    }
    add_text(" = ");
    add_value(value);
    return true;
  }

  Builder& builder_;
  Draft draft_;
  std::unordered_set<const Node*> searched_;
  std::size_t clues_ = 0;
};

}  // namespace

Draft draft_message(Builder& builder, const Node& call) {
  Drafter drafter(builder);
  if (call.op == Op::print) {
    drafter.add_formatted(call.name, call.operands);
    return drafter.take();
  }
  drafter.add_text(call.name.empty() ? "assertion failed" : "assertion failed: ");
  drafter.add_formatted(call.name, std::span(call.operands).subspan(1));
  drafter.add_clues(call.operands[0]);
  Draft draft = drafter.take();
  draft.message.location = call.location;
  return draft;
}

}  // namespace weft::messages
