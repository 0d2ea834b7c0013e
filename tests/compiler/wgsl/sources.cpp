#include "compiler/wgsl/sources.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/interpreter.hpp"

namespace weft::wgsl::test {
namespace {

constexpr std::size_t most_shown = 1000;

std::string place_of(std::string_view before) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return formatted("test.wgsl:{}:{}: error: ", 1 + std::count(before.begin(), before.end(), '\n'),
                   1 + std::count_if(line.begin(), line.end(), starts_character));
}

}  // namespace

std::string kernel(std::string_view statements, std::string_view declarations) {
  return formatted(
      "{}\nvar<storage> src: array<i32>;\nvar<storage, read_write> dst: array<i32>;\n"
      "@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) me: u32) {{\n{}\n}}",
      declarations, statements);
}

testing::AssertionResult is_accepted(const std::string& source) {
  try {
    for (const std::string& entry : check({"test.wgsl", source}).entries) {
      ir::validate(*translate({"test.wgsl", source}, entry));
    }
  } catch (const Error& error) {
    return testing::AssertionFailure() << error.what() << "\nin " << source.substr(0, most_shown);
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult is_refused(const Refusal& refusal) {
  std::string source = refusal.source;
  std::string start = "test.wgsl:";
  if (const std::size_t mark = source.find('$'); mark != std::string::npos) {
    start = place_of(source.substr(0, mark));
    source.erase(mark, 1);
  }
  try {
    check({"test.wgsl", source});
  } catch (const Error& error) {
    const std::string_view text = error.what();
    if (error.code() == refusal.code && text.starts_with(start) &&
        text.find(refusal.message) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "wanted " << start << refusal.message << "\ngot " << text;
  }
  return testing::AssertionFailure() << "accepted " << source.substr(0, most_shown);
}

void expect_accepted(std::initializer_list<std::string> sources) {
  for (const std::string& source : sources) EXPECT_TRUE(is_accepted(source));
}

void expect_refused(std::initializer_list<Refusal> refusals) {
  for (const Refusal& refusal : refusals) EXPECT_TRUE(is_refused(refusal));
}

std::vector<std::int32_t> run(const std::string& source, std::vector<std::int32_t> src,
                              std::size_t count, std::span<const Override> overrides) {
  std::unique_ptr<ir::Module> module = translate({"test.wgsl", source}, {}, overrides);
  ir::validate(*module);
  std::vector<std::int32_t> dst(count);
  std::vector<std::span<std::byte>> bindings;
  for (const ir::Global& global : module->globals) {
    if (!global.is_binding()) continue;
    bindings.push_back(
        std::as_writable_bytes(std::span(global.pointer->name == "src" ? src : dst)));
  }
  interpreter::Program(std::move(module), {.strict = true}).run(bindings, {1, 1, 1});
  return dst;
}

std::string repeated(std::string_view piece, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    for (const char character : piece) {
      text += character == '#' ? std::to_string(i) : std::string(1, character);
    }
  }
  return text;
}

}  // namespace weft::wgsl::test
