#include "compiler/textures/library.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/format.hpp"
#include "compiler/ir/texture_types.hpp"
#include "compiler/textures/words.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::textures {
namespace {

std::string_view text_of(std::string_view name) { return embedded_text(library_files(), name); }

std::string source_for(const TextureInfo& texture) {
  const std::uint32_t format = texture.format == Format::none ? 0 : format_word(texture.format);
  std::string text = formatted(
      "alias Channel = {};\nconst axes = {}u;\nconst is_cube = {};\nconst is_real = {};\n"
      "const is_multisampled = {};\nconst declared_format = {}u;\n",
      name_of(texture.scalar), ir::size_width(texture.dimension), ir::is_cube(texture.dimension),
      texture.scalar == DType::f32, texture.multisampled, format);
  // The front end keeps only what an entry point uses.
  std::string calls =
      "_ = texture_load(vec3(0), 0, 0); _ = texture_layers(); _ = texture_levels();";
  if (texture.access == TextureAccess::read) {
    text += text_of("memory_read.wgsl");
  } else {
    text += text_of(texel_bytes(format) < 4 ? "memory_narrow.wgsl" : "memory_wide.wgsl");
    text += text_of("write.wgsl");
    calls += "texture_store(vec3(0), Texel());";
  }
  if (ir::has_levels(texture)) {
    text.append(text_of("cube.wgsl")).append(text_of("sample.wgsl"));
    calls +=
        "_ = texture_sample(vec4(0), vec3(0), 0, vec3(0), 0, false, 0);"
        "_ = texture_gather(vec4(0), vec3(0), 0, vec3(0), 0, false, 0);"
        "_ = texture_detail(vec3(0), vec3(0), vec3(0));";
  }
  text.append(text_of("view.wgsl")).append(text_of("read.wgsl"));
  return formatted("{}@compute @workgroup_size(1) fn main() {{ {} }}\n", text, calls);
}

}  // namespace

const ir::Module& library_for(const TextureInfo& texture) {
  struct Libraries {
    std::mutex mutex;
    std::map<std::string, std::unique_ptr<const ir::Module>> by_type;
  };
  // Never destroyed, so that a kernel can still be compiled while the program exits.
  static auto* const libraries = new Libraries;
  const std::lock_guard lock(libraries->mutex);
  std::unique_ptr<const ir::Module>& library = libraries->by_type[ir::name_of(texture)];
  if (library == nullptr)
    library = wgsl::translate({.file = "textures", .text = source_for(texture)});
  return *library;
}

}  // namespace weft::textures
