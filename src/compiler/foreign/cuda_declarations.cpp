#include "compiler/foreign/cuda_declarations.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace weft::foreign {
namespace {

using Tokens = std::span<const std::string_view>;

bool is_word(char c) {
  return (c >= '0' && c <= '9') || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/// The length of what starts `text` and ends at a `close` that no backslash comes before.
std::size_t length_to(std::string_view text, char close) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != close && text[end] != '\n') {
    end += text.substr(end).starts_with("\\\r\n") ? 3 : text[end] == '\\' ? 2 : 1;
  }
  return end + 1;
}

/// Words and single marks, without comments, literals and directives.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t length = 0; length < text.size();) {
    text.remove_prefix(length);
    length = 1;
    if (text.starts_with("//") || text[0] == '#') {
      length = length_to(text, '\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text[0] == '"' || text[0] == '\'') {
      length = length_to(text, text[0]);
    } else if (text[0] > ' ') {
      const bool is_number = text[0] >= '0' && text[0] <= '9';
      while (is_word(text[0]) && length < text.size() &&
             (is_word(text[length]) || (is_number && text[length] == '\''))) {
        ++length;
      }
      tokens.push_back(text.substr(0, length));
    }
  }
  return tokens;
}

/// Takes a list in round brackets from the front, and gives the last word of each of its items that
/// is outside all other brackets and before any `=`.
std::vector<std::string> take_list(Tokens& tokens) {
  std::vector<std::string> names(1);
  bool in_default = false;
  for (int depth = 0, angles = 0; !tokens.empty();) {
    const std::string_view token = tokens.front();
    tokens = tokens.subspan(1);
    if (token == "(" || token == "[" || token == "{") ++depth;
    if ((token == ")" || token == "]" || token == "}") && --depth == 0) break;
    if (depth != 1) continue;
    if (!in_default) angles += token == "<" ? 1 : token == ">" ? -1 : 0;
    if (angles > 0) continue;
    in_default = token == "=" || (in_default && token != ",");
    if (token == ",") names.emplace_back();
    if (!in_default && is_word(token[0])) names.back() = token;
  }
  if (names.size() == 1 && (names[0].empty() || names[0] == "void")) names.clear();
  return names;
}

/// Takes a declaration up to its `{` or `;`. The last list is the parameters: those before it
/// belong to attributes such as `__launch_bounds__`.
CudaKernel take_declaration(Tokens& tokens) {
  CudaKernel kernel;
  for (std::string_view word; !tokens.empty() && tokens[0] != "{" && tokens[0] != ";";) {
    if (tokens[0] == "(") {
      kernel = {std::string(word), take_list(tokens)};
    } else {
      word = tokens[0];
      tokens = tokens.subspan(1);
    }
  }
  return kernel;
}

void find_in(std::string_view text, std::set<std::string>& seen, std::vector<CudaKernel>& kernels) {
  constexpr std::size_t most_prefix = 1024;
  const std::vector<std::string_view> all = tokens_of(text);
  std::string prefix;
  std::vector<std::size_t> outer;  // For each open brace, the length of the prefix outside it.
  for (Tokens tokens = all; !tokens.empty();) {
    const std::string_view token = tokens[0];
    tokens = tokens.subspan(1);
    if (token == "{") {
      outer.push_back(prefix.size());
    } else if (token == "}" && !outer.empty()) {
      prefix.resize(outer.back());
      outer.pop_back();
    } else if (token == "namespace") {
      std::string name;
      for (; !tokens.empty() && (is_word(tokens[0][0]) || tokens[0] == ":");
           tokens = tokens.subspan(1)) {
        name += tokens[0];
      }
      if (tokens.empty() || tokens[0] != "{") continue;
      tokens = tokens.subspan(1);
      outer.push_back(prefix.size());
      if (!name.empty() && prefix.size() + name.size() < most_prefix) prefix += name + "::";
    } else if (token == "__global__") {
      CudaKernel kernel = take_declaration(tokens);
      if (tokens.empty() || tokens[0] != "{" || kernel.name.empty()) continue;
      kernel.name.insert(0, prefix);
      if (seen.insert(kernel.name).second) kernels.push_back(std::move(kernel));
    }
  }
}

}  // namespace

std::vector<CudaKernel> find_cuda_kernels(const Source& source) {
  std::vector<CudaKernel> kernels;
  std::set<std::string> seen;
  find_in(source.text, seen, kernels);
  for (const Source& included : source.imports) find_in(included.text, seen, kernels);
  return kernels;
}

}  // namespace weft::foreign
