#include "compiler/sources.hpp"

#include <utility>

#include "base/format.hpp"
#include "compiler/foreign/includes.hpp"
#include "compiler/language.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "compiler/wgsl/modules.hpp"

namespace weft {

Source whole_source(std::string_view text, const KernelOptions& options) {
  const Language language = language_of(text, options);
  Source source{file_of(options, language), std::string(text)};
  if (language == Language::glsl || language == Language::cuda) {
    return foreign::with_includes(std::move(source));
  }
  if (!options.defines.empty()) {
    fail(ErrorCode::invalid_argument, "{} is {}, which has no macros to define", source.file,
         name_of(language));
  }
  if (language != Language::wgsl) return source;
  return wgsl::with_imports(std::move(source), options.modules);
}

std::unique_ptr<ir::Module> translate_source(const Source& source, const KernelOptions& options) {
  return wgsl::translate(source, options.entry, options.overrides, options.types,
                         language_of(source.text, options));
}

}  // namespace weft
