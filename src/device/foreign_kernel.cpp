#include "device/foreign_kernel.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "compiler/foreign/cuda_declarations.hpp"
#include "compiler/foreign/front_end.hpp"
#include "compiler/language.hpp"
#include "compiler/sources.hpp"
#include "device/features.hpp"
#include "device/values.hpp"
#include "hal/native.hpp"

#if WEFT_WITH_CUDA
#include "backends/cuda/native.hpp"
#endif

namespace weft::detail {
namespace {

const foreign::CudaKernel* find_kernel(const std::vector<foreign::CudaKernel>& kernels,
                                       const Source& source, std::string_view entry) {
  if (entry.empty() && kernels.size() == 1) return kernels.data();
  std::string names;
  for (const foreign::CudaKernel& kernel : kernels) {
    if (kernel.name == entry.substr(0, entry.find('<'))) return &kernel;
    names += (names.empty() ? "" : ", ") + kernel.name;
  }
  if (!entry.empty()) return nullptr;  // A macro may yet define it.
  if (kernels.empty()) fail_at(source, {1, 1}, "there is no kernel: mark one with __global__");
  fail(ErrorCode::invalid_argument, "{} has several entry points; name one of {}", source.file,
       names);
}

/// All that can be told of a CUDA kernel before it is compiled.
Reflection outline_of(const Source& source, const KernelOptions& options) {
  const std::vector<foreign::CudaKernel> kernels = foreign::find_cuda_kernels(source);
  const foreign::CudaKernel* kernel = find_kernel(kernels, source, options.entry);
  Reflection outline{.entry = options.entry.empty() ? kernel->name : options.entry};
  if (kernel != nullptr) {
    for (const std::string& name : kernel->parameters) outline.bindings.push_back({.name = name});
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    outline.workgroup_size[axis] = std::max(options.block_size[axis], 1U);
  }
  for (const auto& [name, value] : options.overrides) {
    std::uint32_t bytes = 0;
    if (name != foreign::shared_bytes_override ||
        !store_number(value, DType::u32, reinterpret_cast<std::byte*>(&bytes))) {
      fail(ErrorCode::invalid_argument,
           "{}: cannot set '{}' to {}: the one override of CUDA is '{}', a count of bytes",
           source.file, name, text_of(value), foreign::shared_bytes_override);
    }
    outline.workgroup_bytes = bytes;
  }
  return outline;
}

void require_declared(const Reflection& kernel, const Source& source, const std::string& name) {
  if (std::ranges::count(kernel.bindings, name, &BindingInfo::name) > 0 ||
      std::ranges::count(kernel.unused, name) > 0) {
    return;
  }
  fail(ErrorCode::invalid_argument, "{}: '{}' is listed as unchecked, but {} has no such variable",
       source.file, name, kernel.entry);
}

}  // namespace

void require_language(const AdapterInfo& adapter, const Source& source, Language language) {
  const Backend own = backend_of(language);
  if (!is_foreign(language) || adapter.backend == own) return;
  fail(ErrorCode::unsupported,
       "'{}' is {}, which runs only on {}, and the device is {}; WGSL and ZSL run on every device",
       source.file, name_of(language), name_of(own), adapter.id);
}

FreshKernel compile_foreign(DeviceState& device, const Source& source, const KernelOptions& options,
                            const std::optional<TableSizes>& tables, bool split_grid) {
  using Form = hal::NativeCode::Form;
  const Language language = language_of(source.text, options);
  foreign::Module module = language == Language::cuda
                               ? foreign::Module{.reflection = outline_of(source, options)}
                               : foreign::load_module(source, language, options);
  Reflection& kernel = module.reflection;
  require_supported(kernel, device.info);
  for (const std::string& name : options.unchecked) require_declared(kernel, source, name);
  if (has_tables(kernel)) {
    if (!tables) return {{kernel}};
    kernel = with_sizes(std::move(kernel), *tables);
  }
  const hal::NativeCode code{language == Language::cuda ? Form::cuda : Form::spirv,
                             source,
                             options,
                             kernel,
                             split_grid,
                             module.words};
  Queue& queue = device.queue;
  hal::Compiled compiled = queue.guarded([&] { return queue.driver().compile_native(code); });
  if (compiled.program == nullptr) {
    fail(ErrorCode::unsupported, "{} does not take {}", device.info.id, name_of(language));
  }
  return {{flatten_tables(std::move(kernel)), std::move(compiled.code)},
          std::move(compiled.program)};
}

std::vector<Parameter> foreign_signature(const Reflection& reflection) {
  constexpr std::uint64_t most_value_bytes = 4096;
  std::vector<Parameter> parameters = signature_of(reflection, ~std::uint64_t{0});
  for (Parameter& parameter : parameters) {
    parameter.takes_buffer = parameter.info->kind != BindingKind::immediate;
    parameter.needs_buffer = parameter.takes_buffer &&
                             (parameter.needs_buffer || parameter.fixed_bytes > most_value_bytes);
  }
  return parameters;
}

void check_cuda_source(std::string_view text, const KernelOptions& options) {
#if WEFT_WITH_CUDA
  cuda::check_native(cuda::Nvrtc(), whole_source(text, options), options);
#else
  fail(ErrorCode::unsupported, "cannot check the {} bytes of '{}': CUDA is not built in",
       text.size(), options.file);
#endif
}

}  // namespace weft::detail
