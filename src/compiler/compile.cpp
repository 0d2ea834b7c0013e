#include "weft/compile.hpp"

#include <utility>

#include "base/format.hpp"
#include "compiler/emit/cuda/cuda.hpp"
#include "compiler/ir/dump.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/reflect.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft {
namespace {

std::unique_ptr<ir::Module> translate(std::string_view source, const KernelOptions& options) {
  return wgsl::translate({options.file, std::string(source)}, options.entry, options.overrides);
}

}  // namespace

SourceInfo check_source(std::string_view source, std::string_view file) {
  wgsl::Summary summary = wgsl::check({std::string(file), std::string(source)});
  return {std::move(summary.entries), std::move(summary.overrides), std::move(summary.warnings)};
}

Reflection reflect_source(std::string_view source, const KernelOptions& options) {
  return reflect(*translate(source, options));
}

std::string compile_source(std::string_view source, Target target, const KernelOptions& options) {
  const std::unique_ptr<ir::Module> module = translate(source, options);
  reflect(*module);  // refuses types too intricate for the passes to take apart
  passes::lower(*module, {.unchecked = options.unchecked});
  switch (target) {
    case Target::ir: return ir::dump(*module);
    case Target::cuda: return emit::cuda(*module).text;
  }
  fail(ErrorCode::invalid_argument, "compile_source: {} is not a target", static_cast<int>(target));
}

}  // namespace weft
