#include "compiler/foreign/glsl.hpp"

#include "base/format.hpp"

#if WEFT_WITH_GLSL

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "compiler/foreign/includes.hpp"

namespace weft::foreign {
namespace {

constexpr std::size_t most_warnings = 32;

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

EShLanguage stage_of(const Source& source) {
  const auto is = [&](std::string_view extension, std::string_view stage) {
    return source.file.ends_with(extension) ||
           source.file.ends_with(formatted("{}.glsl", extension)) ||
           source.text.find(formatted("#pragma shader_stage({})", stage)) != std::string::npos;
  };
  if (is(".vert", "vertex")) return EShLangVertex;
  return is(".frag", "fragment") ? EShLangFragment : EShLangCompute;
}

// With the first extension, a table of buffers can be declared without a size.
std::string preamble_of(std::span<const std::string> defines) {
  std::string text =
      "#extension GL_EXT_nonuniform_qualifier : enable\n"
      "#extension GL_GOOGLE_include_directive : enable\n";
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    text += formatted("#define {} {}\n", define.substr(0, equals),
                      equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  return text;
}

class Includer final : public glslang::TShader::Includer {
 public:
  explicit Includer(const Source& source) : source_(source) {}

  IncludeResult* includeLocal(const char* name, const char* from, std::size_t depth) override {
    constexpr std::size_t most_depth = 64;
    const auto found = std::ranges::find(source_.imports, included_path(from, name), &Source::file);
    if (found == source_.imports.end() || depth > most_depth) return nullptr;
    const std::string_view text = without_mark(found->text);
    return new IncludeResult(found->file, text.data(), text.size(), nullptr);
  }
  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  const Source& source_;
};

// glslang gives no column, but mostly quotes the token.
std::uint32_t column_of(std::string_view text, std::uint32_t line, std::string_view token) {
  text = without_mark(text);
  for (; line > 1 && !text.empty(); --line) take_line(text);
  const std::string_view shown = take_line(text);
  const auto is_word = [&](std::size_t at) {
    return at < shown.size() &&
           (std::isalnum(static_cast<unsigned char>(shown[at])) != 0 || shown[at] == '_');
  };
  std::size_t at = token.empty() ? shown.npos : shown.find(token);
  while (at != shown.npos && is_word(at) && (is_word(at - 1) || is_word(at + token.size()))) {
    at = shown.find(token, at + 1);
  }
  if (at == shown.npos) at = shown.find_first_not_of(" \t");
  if (at == shown.npos) return 1;
  return 1 + std::ranges::count_if(shown.substr(0, at), [](char c) { return (c & 0xC0) != 0x80; });
}

// An entry of the log is "file:line: 'token' : text", or the text alone.
std::string located(const Source& source, std::string_view label, std::string_view entry) {
  Location where{1, 1};
  for (std::uint32_t index = 0; index <= source.imports.size(); ++index) {
    const Source& file = source.at({.file = index});
    if (!entry.starts_with(file.file + ":")) continue;
    entry.remove_prefix(file.file.size() + 1);
    std::from_chars(entry.data(), entry.data() + entry.size(), where.line);
    entry.remove_prefix(std::min(entry.find_first_not_of("0123456789: "), entry.size()));
    const std::size_t quote = entry.starts_with('\'') ? entry.find("' :") : entry.npos;
    const std::string_view token = quote == entry.npos ? "" : entry.substr(1, quote - 1);
    where.line = std::max(where.line, 1U);
    where = {where.line, column_of(file.text, where.line, token), index};
    if (entry.starts_with("'' :")) entry.remove_prefix(4);
    break;
  }
  while (entry.starts_with(' ')) entry.remove_prefix(1);
  while (entry.ends_with(' ')) entry.remove_suffix(1);
  return located_message(source, where, formatted("{}: {}", label, entry));
}

std::vector<std::string> messages_of(const Source& source, std::string_view log,
                                     std::string_view prefix, std::string_view label) {
  std::vector<std::string> messages;
  while (!log.empty() && messages.size() < most_warnings) {
    const std::string_view line = take_line(log);
    if (line.starts_with(prefix)) {
      messages.push_back(located(source, label, line.substr(prefix.size())));
    }
  }
  return messages;
}

[[noreturn]] void refuse(const Source& source, std::string_view log) {
  const std::vector<std::string> errors = messages_of(source, log, "ERROR: ", "error");
  throw Error(ErrorCode::invalid_source,
              errors.empty() ? located(source, "error", log) : errors.front());
}

// The module's bytes, and then the log.
std::string run_glslang(const Source& source, const std::string& preamble) {
  glslang::InitializeProcess();
  const EShLanguage stage = stage_of(source);
  const std::string_view body = without_mark(source.text);
  const char *text = body.data(), *name = source.file.c_str();
  const int length = static_cast<int>(body.size());
  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  shader.setAutoMapBindings(true);
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  Includer includer(source);
  if (!shader.parse(GetDefaultResources(), 450, false, rules, includer)) {
    refuse(source, shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules) || !program.mapIO()) refuse(source, program.getInfoLog());
  Words words;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words);
  ByteWriter writer;
  writer(bytes_of(words), std::string_view(shader.getInfoLog()));
  return writer.take();
}

}  // namespace

bool has_glslang() { return true; }

CompiledGlsl compile_glsl(const Source& source, std::span<const std::string> defines) {
  const std::string preamble = preamble_of(defines);
  ByteWriter inputs;
  inputs(source.file, source.text, preamble);
  for (const Source& included : source.imports) inputs(included.file, included.text);
  const std::string all = inputs.take();

  // A source is often checked and then built, or built for several tables, and glslang is slow.
  thread_local std::pair<Hash, CompiledGlsl> last;
  const Hash key = hash_of(all);
  if (last.first == key) return last.second;
  std::string module, log;
  const std::string output =
      run_tool("glslang", source.file, all.size(), [&] { return run_glslang(source, preamble); });
  ByteReader{output}(module, log);
  last = {key, {words_of(module, source.file), messages_of(source, log, "WARNING: ", "warning")}};
  return last.second;
}

}  // namespace weft::foreign

#else

bool weft::foreign::has_glslang() { return false; }

weft::foreign::CompiledGlsl weft::foreign::compile_glsl(const Source& source,
                                                        std::span<const std::string> /*defines*/) {
  fail(ErrorCode::unsupported, "cannot compile '{}': this Weft was built without glslang",
       source.file);
}

#endif
