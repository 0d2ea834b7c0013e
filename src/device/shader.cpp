#include "weft/shader.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "compiler/foreign/tools.hpp"
#include "compiler/language.hpp"
#include "device/access.hpp"
#include "device/kernel_state.hpp"

namespace weft {

const Shader::Form* Shader::form(Target target, std::string_view entry) const {
  const auto found = std::ranges::find_if(forms, [&](const Form& one) {
    return one.target == target && one.entry == (entry.empty() ? default_entry : entry);
  });
  return found == forms.end() ? nullptr : &*found;
}

const Shader::Form* Shader::form(Backend backend, std::string_view entry) const {
  if (backend == Backend::vulkan) return form(Target::spirv, entry);
  return backend == Backend::cuda ? form(Target::cuda, entry) : nullptr;
}

Kernel Device::kernel(std::span<const std::uint32_t> spirv, const KernelOptions& options) const {
  KernelOptions stated = options;
  stated.language = Language::spirv;
  return kernel(foreign::bytes_of(spirv), stated);
}

Kernel Device::kernel(const Shader& shader, const KernelOptions& options) const {
  detail::DeviceState& device = detail::state_of(*this, "kernel");
  const bool is_compiled = is_foreign(shader.language);
  if (shader.files.empty() || (is_compiled && shader.forms.empty())) {
    fail(ErrorCode::invalid_argument, "kernel: the shader has no source");
  }
  Source source{
      std::string(shader.files[0].name),
      std::string(is_compiled ? foreign::bytes_of(shader.forms[0].words) : shader.files[0].text)};
  for (const auto& [name, text] : shader.files.subspan(1)) {
    source.imports.push_back({std::string(name), std::string(text)});
  }
  if (!options.defines.empty() || !options.modules.empty()) {
    fail(ErrorCode::invalid_argument, "{} is compiled already, and takes no macros or modules",
         source.file);
  }
  KernelOptions merged = options;
  merged.file = source.file;
  merged.language = is_compiled ? Language::spirv : shader.language;
  if (merged.entry.empty()) merged.entry = shader.default_entry;
  for (const auto& [name, value] : shader.constants) {
    if (std::ranges::count(options.overrides, name, &Override::name) > 0) continue;
    merged.overrides.push_back({std::string(name), value});
  }
  const bool is_as_built = options.overrides.empty() && options.unchecked.empty() &&
                           options.types.empty() && !options.fast_math;
  return detail::Access::handle<Kernel>(
      detail::find_kernel(device, std::move(source), merged, is_as_built ? &shader : nullptr));
}

}  // namespace weft
