// In libweft.so, this takes the place of tools.cpp and glsl.cpp of compiler/foreign.

#include <filesystem>

#include "base/library.hpp"
#include "spirv_module/exports.hpp"

namespace weft::foreign {
namespace {

const ModuleExports& loaded() {
  static const ModuleExports* const exports = [] {
    const std::filesystem::path own = Library(WEFT_LIBRARY_NAME).path_of("weft_version");
    decltype(&weft_spirv_exports) entry = nullptr;
    Library(own.parent_path() / WEFT_MODULE_PATH).bind(entry, "weft_spirv_exports");
    return entry();
  }();
  return *exports;
}

}  // namespace

void validate(const Words& words, const std::string& file, int minor) {
  loaded().validate(words, file, minor);
}

Words freeze(const Words& words, const std::string& file) { return loaded().freeze(words, file); }

std::string capability_name(std::uint32_t capability) {
  return loaded().capability_name(capability);
}

CompiledGlsl compile_glsl(const Source& source, std::span<const std::string> defines) {
  return loaded().compile_glsl(source, defines);
}

}  // namespace weft::foreign
