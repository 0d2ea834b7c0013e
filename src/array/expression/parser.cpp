#include "array/expression/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/format.hpp"

namespace weft::expression {
namespace {

constexpr int comparison = 1;

/// The operators that group to the left. A higher number binds more tightly.
constexpr auto precedences = std::to_array<std::pair<std::string_view, int>>({
    {"<", comparison},
    {"<=", comparison},
    {">", comparison},
    {">=", comparison},
    {"==", comparison},
    {"!=", comparison},
    {"|", 2},
    {"^", 3},
    {"&", 4},
    {"<<", 5},
    {">>", 5},
    {"+", 6},
    {"-", 6},
    {"*", 7},
    {"/", 7},
    {"//", 7},
    {"%", 7},
    {"@", 7},
});

/// Python's words that have no element-wise meaning, and what to write instead.
constexpr auto replacements = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"and", "(x) & (y)"},
    {"or", "(x) | (y)"},
    {"not", "~(x)"},
    {"if", "where(condition, x, y)"},
});

int precedence_of(const Token& token) {
  for (const auto& [symbol, precedence] : precedences) {
    if (token.text == symbol) return precedence;
  }
  return 0;
}

class Parser {
 public:
  explicit Parser(const Source& source) : source_(source), tokens_(tokenize(source)) {}

  std::vector<std::vector<Step>> parse_all() {
    std::vector<std::vector<Step>> statements;
    do {
      statement();
      statements.push_back(std::exchange(steps_, {}));
    } while (accept(";"));
    if (peek().kind != Token::Kind::end) unexpected("an operator");
    if (statements.back().back().kind == Step::Kind::bind) unexpected("';' and a result");
    return statements;
  }

 private:
  void statement() {
    binary(comparison);
    if (peek().kind != Token::Kind::symbol || !peek().text.ends_with('=')) return;
    const Token& symbol = take();
    const Step target = steps_.back();
    const bool named = target.kind == Step::Kind::atom && target.token.kind == Token::Kind::name;
    if (!named && target.kind != Step::Kind::subscript) {
      fail_at(source_, symbol.where, "only a name or a subscript can be assigned to");
    }
    const bool binds = named && symbol.text == "=";
    if (named && !binds) {
      emit(Step::Kind::atom, {.kind = Token::Kind::symbol, .text = "...", .where = symbol.where});
    } else {
      steps_.pop_back();
    }
    binary(comparison);
    emit(binds ? Step::Kind::bind : Step::Kind::store, binds ? target.token : symbol,
         binds ? 1 : 3);
  }

  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() { return tokens_[position_++]; }
  bool at(std::string_view symbol) const { return peek().text == symbol; }

  bool accept(std::string_view symbol) {
    if (!at(symbol)) return false;
    ++position_;
    return true;
  }

  void emit(Step::Kind kind, const Token& token, std::size_t count = 0) {
    steps_.push_back({.kind = kind, .token = token, .count = count});
  }

  void refuse_python_word() const {
    for (const auto& [word, replacement] : replacements) {
      if (!at(word)) continue;
      fail_at(source_, peek().where,
              formatted("'{}' does not work on arrays; write {}", word, replacement));
    }
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    refuse_python_word();
    const std::string found = peek().kind == Token::Kind::end ? "the end of the expression"
                                                              : formatted("'{}'", peek().text);
    fail_at(source_, peek().where, formatted("expected {}, found {}", wanted, found));
  }

  /// Parses items that commas separate, and `close` after them. Returns their number.
  template <class Item>
  std::size_t items(std::string_view close, Item item) {
    std::size_t count = 0;
    while (!accept(close)) {
      item();
      ++count;
      if (!accept(",") && !at(close)) unexpected(formatted("',' or '{}'", close));
    }
    return count;
  }

  void binary(int least) {
    unary();
    while (precedence_of(peek()) >= least) {
      const Token& symbol = take();
      binary(precedence_of(symbol) + 1);
      emit(Step::Kind::binary, symbol, 2);
      if (precedence_of(symbol) == comparison && precedence_of(peek()) == comparison) {
        fail_at(source_, peek().where,
                "comparisons do not chain, and '&' binds more tightly: write (x < y) & (y < z)");
      }
    }
  }

  // Every cycle of the grammar passes through here, so this is where nesting is counted.
  void unary() {
    if (depth_++ > max_nesting) {
      fail_at(source_, peek().where,
              formatted("the nesting depth exceeds the limit of {}", max_nesting),
              ErrorCode::limit_exceeded);
    }
    if (at("-") || at("+") || at("~")) {
      const Token& symbol = take();
      unary();
      emit(Step::Kind::unary, symbol, 1);
    } else {
      power();
    }
    --depth_;
  }

  void power() {
    atom();
    while (at("[") || at(".")) {
      if (at("[")) {
        subscript();
      } else {
        member();
      }
    }
    if (!at("**")) return;
    const Token& symbol = take();
    unary();
    emit(Step::Kind::binary, symbol, 2);
  }

  void atom() {
    refuse_python_word();
    if (at("(") || at("[")) {
      brackets();
    } else if (peek().kind == Token::Kind::name && peek(1).text == "(") {
      call(Step::Kind::call, take());
    } else if (at("...") ||
               (peek().kind != Token::Kind::symbol && peek().kind != Token::Kind::end)) {
      emit(Step::Kind::atom, take());
    } else {
      unexpected("a value");
    }
  }

  void brackets() {
    const Token& open = take();
    const bool round = open.text == "(";
    const std::size_t count = items(round ? ")" : "]", [&] { binary(comparison); });
    const bool only_groups = round && count == 1 && tokens_[position_ - 2].text != ",";
    if (!only_groups) emit(round ? Step::Kind::tuple : Step::Kind::list, open, count);
  }

  void member() {
    take();
    if (peek().kind != Token::Kind::name) unexpected("a name");
    const Token& name = take();
    if (at("(")) {
      call(Step::Kind::method, name);
    } else {
      emit(Step::Kind::attribute, name, 1);
    }
  }

  void call(Step::Kind kind, const Token& name) {
    take();
    std::vector<std::string_view> keywords;
    const std::size_t count = items(")", [&] {
      if (peek().kind == Token::Kind::name && peek(1).text == "=") {
        keywords.push_back(take().text);
        take();
      } else if (!keywords.empty() && peek().kind != Token::Kind::end) {
        fail_at(source_, peek().where, "an argument without a keyword follows one with a keyword");
      }
      binary(comparison);
    });
    emit(kind, name, kind == Step::Kind::method ? count + 1 : count);
    steps_.back().keywords = std::move(keywords);
  }

  void subscript() {
    const Token& open = take();
    if (at("]")) unexpected("an index");
    const std::size_t count = items("]", [&] { index(); });
    if (count > 1 || tokens_[position_ - 2].text == ",") emit(Step::Kind::tuple, open, count);
    emit(Step::Kind::subscript, open, 2);
  }

  void index() {
    const Token& first = peek();
    if (at(",")) unexpected("an index");
    slice_part();
    if (!accept(":")) return;
    slice_part();
    if (accept(":")) {
      slice_part();
    } else {
      emit(Step::Kind::omitted, first);
    }
    emit(Step::Kind::slice, first, 3);
  }

  void slice_part() {
    if (at(":") || at(",") || at("]")) {
      emit(Step::Kind::omitted, peek());
    } else {
      binary(comparison);
    }
  }

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  int depth_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<std::vector<Step>> parse(const Source& source) { return Parser(source).parse_all(); }

}  // namespace weft::expression
