#include "compiler/language.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace weft {
namespace {

constexpr std::string_view default_file = "kernel.wgsl";

struct Spelling {
  Language language;
  std::string_view extension;
  std::string_view name;
};

constexpr Spelling spellings[] = {
    {Language::wgsl, ".wgsl", "WGSL"},   {Language::zsl, ".zsl", "ZSL"},
    {Language::glsl, ".comp", "GLSL"},   {Language::glsl, ".vert", "GLSL"},
    {Language::glsl, ".frag", "GLSL"},   {Language::glsl, ".glsl", "GLSL"},
    {Language::spirv, ".spv", "SPIR-V"}, {Language::cuda, ".cu", "CUDA"},
    {Language::wgsl, ".wesl", "WGSL"},
};

const Spelling& spelling_of(Language language) {
  const Spelling* found = std::ranges::find(spellings, language, &Spelling::language);
  if (found != std::end(spellings)) return *found;
  fail(ErrorCode::invalid_argument, "{} is not a language", static_cast<int>(language));
}

}  // namespace

Language language_of(std::string_view text, const KernelOptions& options) {
  if (options.language != Language::automatic) return spelling_of(options.language).language;
  if (starts_as_spirv(text)) return Language::spirv;
  for (const Spelling& spelling : spellings) {
    if (options.file.ends_with(spelling.extension) && options.file != default_file) {
      return spelling.language;
    }
  }
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\xEF\xBB\xBF"), text.size()));
  return text.starts_with("#version") ? Language::glsl : Language::wgsl;
}

std::string file_of(const KernelOptions& options, Language language) {
  if (options.file != default_file) return options.file;
  return formatted("kernel{}", spelling_of(language).extension);
}

std::string_view name_of(Language language) { return spelling_of(language).name; }

}  // namespace weft
