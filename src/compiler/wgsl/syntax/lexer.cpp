#include "compiler/wgsl/syntax/lexer.hpp"

#include <utility>

#include "compiler/wgsl/syntax/literal.hpp"
#include "compiler/wgsl/syntax/unicode.hpp"

namespace weft::wgsl {
namespace {

class Lexer {
 public:
  Lexer(const Reporter& reporter, std::string_view text, Location start)
      : reporter_(reporter), rest_(text), here_(start) {}

  std::vector<Token> run() {
    reporter_.require_within(limits::source_size, rest_.size(), here_);
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    tokens_.reserve(rest_.size() / 4);
    for (skip_blanks(); !rest_.empty(); skip_blanks()) {
      const Location start = here_;
      reporter_.require_within(limits::tokens, tokens_.size() + 1, start);
      const std::string_view before = rest_;
      const Symbol symbol = scan();
      track_templates(symbol);
      tokens_.push_back({symbol, start, scanned_since(before)});
    }
    tokens_.push_back({Symbol::end, here_, {}});
    return std::move(tokens_);
  }

 private:
  // A `<` that opens a template list if a `>` comes at the same depth of brackets.
  struct Candidate {
    std::size_t token;
    std::size_t depth;
  };

  Character peek() const {
    const Character character = decode_utf8(rest_);
    if (character.length == 0) reporter_.fail(here_, "the source is not valid UTF-8");
    if (character.code == 0) reporter_.fail(here_, "the source holds a null character");
    return character;
  }

  void skip_ascii(std::size_t count) {
    rest_.remove_prefix(count);
    here_.column += static_cast<std::uint32_t>(count);
  }

  void skip_character() {
    if (rest_[0] >= ' ' && rest_[0] <= '~') return skip_ascii(1);
    if (const std::size_t length = line_break_length(rest_); length != 0) {
      rest_.remove_prefix(length);
      here_ = {here_.line + 1, 1, here_.file};
      return;
    }
    rest_.remove_prefix(peek().length);
    ++here_.column;
  }

  bool at_blank() const {
    if (rest_[0] > ' ' && rest_[0] <= '~') return false;
    return rest_[0] == ' ' || rest_[0] == '\t' || line_break_length(rest_) != 0 ||
           rest_.starts_with("\xE2\x80\x8E") || rest_.starts_with("\xE2\x80\x8F");
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      if (at_blank()) {
        skip_character();
      } else if (rest_.starts_with("//")) {
        const std::uint32_t line = here_.line;
        while (!rest_.empty() && here_.line == line) skip_character();
      } else if (rest_.starts_with("/*")) {
        skip_block_comment();
      } else {
        return;
      }
    }
  }

  void skip_block_comment() {
    const Location start = here_;
    std::size_t depth = 0;
    do {
      if (rest_.empty()) reporter_.fail(start, "this comment is never closed by '*/'");
      if (rest_.starts_with("/*")) {
        ++depth;
        skip_ascii(2);
      } else if (rest_.starts_with("*/")) {
        --depth;
        skip_ascii(2);
      } else {
        skip_character();
      }
    } while (depth > 0);
  }

  Symbol scan() {
    const Character first = peek();
    if (starts_name(first.code)) return scan_word();
    if (first.code == '"') return scan_string();
    if (const std::size_t length = number_length(rest_); length != 0) {
      skip_ascii(length);
      return Symbol::number;
    }
    if (first.code == '>' && !candidates_.empty() && candidates_.back().depth == depth_) {
      skip_ascii(1);
      return Symbol::template_close;
    }
    const Symbol symbol = punctuation_of(rest_);
    if (symbol == Symbol::end) {
      if (first.code > ' ' && first.code <= '~') {
        reporter_.fail(here_, "unexpected character '{}'", rest_[0]);
      }
      reporter_.fail(here_, "unexpected character U+{:04X}", static_cast<unsigned>(first.code));
    }
    skip_ascii(spelling_of(symbol).size());
    return symbol;
  }

  std::string_view scanned_since(std::string_view before) const {
    return before.substr(0, before.size() - rest_.size());
  }

  Symbol scan_word() {
    const std::string_view before = rest_;
    while (!rest_.empty() && continues_name(peek().code)) skip_character();
    return keyword_of(scanned_since(before));
  }

  Symbol scan_string() {
    const Location start = here_;
    skip_ascii(1);
    for (bool is_escaped = false; is_escaped || !rest_.starts_with('"'); skip_character()) {
      if (rest_.empty() || line_break_length(rest_) != 0) {
        reporter_.fail(start, "this string is not closed by '\"' on its line");
      }
      is_escaped = !is_escaped && rest_[0] == '\\';
    }
    skip_ascii(1);
    return Symbol::string;
  }

  void drop_candidates_here() {
    while (!candidates_.empty() && candidates_.back().depth >= depth_) candidates_.pop_back();
  }

  // The specification's template list discovery, a token at a time.
  void track_templates(Symbol symbol) {
    switch (symbol) {
      case Symbol::less: {
        const Symbol previous = tokens_.empty() ? Symbol::end : tokens_.back().symbol;
        if (previous == Symbol::identifier || previous == Symbol::var) {
          candidates_.push_back({tokens_.size(), depth_});
        }
        return;
      }
      case Symbol::template_close:
        tokens_[candidates_.back().token].symbol = Symbol::template_open;
        candidates_.pop_back();
        return;
      case Symbol::left_paren:
      case Symbol::left_bracket: ++depth_; return;
      case Symbol::right_paren:
      case Symbol::right_bracket:
        drop_candidates_here();
        if (depth_ > 0) --depth_;
        return;
      case Symbol::and_and:
      case Symbol::or_or: drop_candidates_here(); return;
      case Symbol::equal:
      case Symbol::semicolon:
      case Symbol::left_brace:
      case Symbol::colon: break;
      default:
        if (!is_compound_assignment(symbol)) return;
    }
    depth_ = 0;
    candidates_.clear();
  }

  const Reporter& reporter_;
  std::string_view rest_;
  Location here_;
  std::vector<Token> tokens_;
  std::vector<Candidate> candidates_;
  std::size_t depth_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const Reporter& reporter, std::string_view text, Location start) {
  return Lexer(reporter, text, start).run();
}

}  // namespace weft::wgsl
