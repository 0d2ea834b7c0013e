#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "compiler/ir/module.hpp"
#include "weft/kernel_options.hpp"

namespace weft::wgsl {

/// What a valid source declares.
struct Summary {
  std::vector<std::string> entries;    ///< The compute entry points.
  std::vector<std::string> overrides;  ///< The names of the `override` declarations.
  std::vector<std::string> warnings;   ///< Located messages.
  std::vector<std::string> vertex_entries;
  std::vector<std::string> fragment_entries;
  std::vector<std::string> types;  ///< The names of the `override alias` declarations.
};

/// Checks the whole of `source`, and throws a located error at its first fault. Only the values for
/// an `override const` matter here. Like `translate`, it needs a source that holds its imports
/// (modules.hpp). ZSL differs from WGSL only in its parser.
Summary check(const Source& source, std::span<const Override> overrides = {},
              std::span<const TypeOverride> types = {}, Language language = Language::wgsl);

/// Checks `source` and translates one entry point, which may be left empty if there is only one,
/// or only one of the compute stage.
std::unique_ptr<ir::Module> translate(Source source, std::string_view entry = {},
                                      std::span<const Override> overrides = {},
                                      std::span<const TypeOverride> types = {},
                                      Language language = Language::wgsl);

}  // namespace weft::wgsl
