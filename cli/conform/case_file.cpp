#include "cli/conform/case_file.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/hash.hpp"

namespace weft::conformance {
namespace {

using Words = std::vector<std::string_view>;

struct Directive {
  std::string_view key;
  Words words;
};

Words split(std::string_view text, std::string_view separators) {
  Words words;
  for (std::size_t start = text.find_first_not_of(separators); start != text.npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

double parse_real(std::string_view text) {
  Values value{.type = DType::f64};
  value.push_text(text);
  return value.real(0);
}

std::int64_t parse_count(std::string_view text) {
  Values value{.type = DType::u32};
  value.push_text(text);
  return static_cast<std::int64_t>(value.bits(0));
}

std::vector<Directive> read_directives(std::string_view text) {
  std::vector<Directive> directives;
  for (std::string_view line : split(text, "\r\n")) {
    if (!line.starts_with("// ")) break;
    line.remove_prefix(3);
    if (directives.empty() && !line.starts_with("groups:")) continue;
    if (!line.starts_with(' ')) {
      const std::size_t colon = line.find(':');
      if (colon == line.npos) fail(ErrorCode::invalid_argument, "no colon in \"{}\"", line);
      directives.push_back({line.substr(0, colon), {}});
      line.remove_prefix(colon + 1);
    }
    for (const std::string_view word : split(line, " ")) directives.back().words.push_back(word);
  }
  for (const Directive& directive : directives) {
    if (directive.words.empty()) fail(ErrorCode::invalid_argument, "{} is empty", directive.key);
  }
  return directives;
}

DType unsigned_twin(DType type) { return types_named(formatted("u{}", size_of(type) * 8))[0]; }

Values generate(DType type, std::size_t count, std::span<const std::string_view> recipe,
                std::uint64_t seed) {
  if (recipe.empty()) return {.type = type, .bytes = std::vector<std::byte>(count * size_of(type))};
  const std::string_view kind = recipe[0];
  if (kind == "edges") return edge_values(type, count, Edges::once, seed);
  if (kind == "finite") return edge_values(type, count, Edges::finite, seed);
  if (kind == "left") return edge_values(type, count, Edges::left, seed);
  if (kind == "right") return edge_values(type, count, Edges::right, seed);
  if ((kind == "random" || kind == "whole") && recipe.size() == 3) {
    return random_values(type, count, parse_real(recipe[1]), parse_real(recipe[2]), kind == "whole",
                         seed);
  }
  fail(ErrorCode::invalid_argument, "\"{}\" is not a way to make values", kind);
}

Values parse_values(const Directive& directive, DType parameter) {
  const Words head = split(directive.words[0], "[,]");
  const std::string_view type_name = head.at(0);
  const DType type = type_name == "T"      ? parameter
                     : type_name == "Bits" ? unsigned_twin(parameter)
                                           : types_named(type_name)[0];
  const auto rest = std::span(directive.words).subspan(1);
  if (head.size() > 1) {
    std::vector<std::int64_t> shape;
    std::size_t count = 1;
    for (const std::string_view length : std::span(head).subspan(1)) {
      count *= shape.emplace_back(parse_count(length));
    }
    Values values = generate(type, count, rest, hash_of(directive.key).low);
    values.shape = shape;
    return values;
  }
  Values values{.type = type};
  for (const std::string_view word : rest) {
    const Words parts = split(word, "*");
    const std::int64_t repeats = parts.size() == 2 ? parse_count(parts[1]) : 1;
    for (std::int64_t i = 0; i < repeats; ++i) values.push_text(parts.at(0));
  }
  return values;
}

void add_variable(KernelCase& described, const Directive& directive, DType parameter) {
  const Words key = split(directive.key, " ");
  const std::string name(key.at(0));
  Values values = parse_values(directive, parameter);
  if (!name.starts_with("dst")) return described.inputs.push_back({name, std::move(values)});

  std::vector<Output>& outputs = described.outputs;
  if (outputs.empty() || outputs.back().name != name) {
    outputs.push_back({name, values});
    std::ranges::fill(outputs.back().before.bytes, std::byte{});
  }
  if (key.back() == "before") {
    outputs.back().before = std::move(values);
  } else if (values.shape.empty()) {
    outputs.back().expected = std::move(values);
  }
}

void apply(KernelCase& described, const Directive& directive, DType parameter) {
  const auto& [key, words] = directive;
  if (key == "groups") {
    for (std::size_t i = 0; i < words.size(); ++i) described.groups.at(i) = parse_count(words[i]);
  } else if (key == "overrides") {
    for (const std::string_view word : words) {
      const Words parts = split(word, "=");
      const std::string_view value = parts.at(1);
      described.options.overrides.push_back(
          {std::string(parts[0]),
           value.find('.') == value.npos ? Number(parse_count(value)) : Number(parse_real(value))});
    }
  } else if (key == "buffered") {
    described.buffered.assign(words.begin(), words.end());
  } else if (key == "tolerance") {
    described.tolerance.ulps = parse_real(words[0]);
  } else if (key == "scale") {
    described.tolerance.scale = parse_real(words[0]);
  } else if (key == "strays") {
    described.strays = words[0] == "yes";
  } else if (key != "types") {
    add_variable(described, directive, parameter);
  }
}

KernelCase instantiate(const EmbeddedFile& file, const std::vector<Directive>& directives,
                       std::optional<DType> type) {
  KernelCase described{.name = formatted("kernel/{}", file.name.substr(0, file.name.rfind('.'))),
                       .source = std::string(file.text),
                       .options = {.file = std::string(file.name)}};
  if (type) {
    // Nothing is put on a line of its own before the text, so messages give the file's lines.
    if (type == DType::f16) described.source.insert(0, "enable f16; ");
    described.source += formatted("alias T = {};\nalias Bits = {};\n", name_of(*type),
                                  name_of(unsigned_twin(*type)));
    described.name += formatted("<{}>", name_of(*type));
  }
  for (const Directive& directive : directives) {
    apply(described, directive, type.value_or(DType::u32));
  }
  if (described.outputs.empty()) fail(ErrorCode::invalid_argument, "it expects no output");
  return described;
}

}  // namespace

std::vector<KernelCase> parse_case_file(const EmbeddedFile& file) try {
  const std::vector<Directive> directives = read_directives(file.text);
  const auto types = std::ranges::find(directives, "types", &Directive::key);
  if (types == directives.end()) return {instantiate(file, directives, std::nullopt)};
  std::vector<KernelCase> cases;
  for (const std::string_view word : types->words) {
    for (const DType type : types_named(word)) cases.push_back(instantiate(file, directives, type));
  }
  return cases;
} catch (const std::exception& error) {
  fail(ErrorCode::invalid_argument, "conformance case {}: {}", file.name, error.what());
}

}  // namespace weft::conformance
