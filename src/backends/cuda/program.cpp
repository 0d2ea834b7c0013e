#include "backends/cuda/program.hpp"

#include <utility>

#include "base/bytes.hpp"
#include "compiler/emit/cuda/cuda.hpp"
#include "compiler/emit/cuda/tiles.hpp"
#include "compiler/passes/lower.hpp"

namespace weft::cuda {

std::string Code::to_bytes() const {
  ByteWriter writer;
  writer(block, dynamic_shared_bytes, entry, image, takes_lengths);
  return writer.take();
}

Code Code::from_bytes(std::string_view bytes) {
  Code code;
  ByteReader reader(bytes);
  reader(code.block, code.dynamic_shared_bytes, code.entry, code.image, code.takes_lengths);
  return code;
}

Code translate(ir::Module& module, const hal::ProgramOptions& options, Machine machine) {
  const hal::Variant& variant = options.variant;
  const emit::CudaOptions passing{.long_arrays = variant.long_arrays,
                                  .aliased = variant.aliased,
                                  .in_buffer = variant.in_buffers(module),
                                  .hip = machine.hip};
  passes::lower(module, {.long_arrays = variant.long_arrays,
                         .split_grid = variant.split_grid,
                         .unchecked = options.unchecked,
                         .subgroup_size = machine.subgroup_size,
                         .tiles = std::move(machine.tiles)});
  const emit::CudaSource source = emit::cuda(module, passing);
  return {.block = module.workgroup_size,
          .dynamic_shared_bytes = static_cast<std::uint32_t>(source.dynamic_shared_bytes),
          .entry = source.entry,
          .image = source.text};
}

Code translate(ir::Module& module, const hal::ProgramOptions& options, int architecture) {
  return translate(module, options,
                   {.subgroup_size = emit::cuda_warp_size,
                    .tiles = emit::cuda_tile_target(architecture, options.fast_math)});
}

Code compile(const Nvrtc& nvrtc, ir::Module& module, const hal::ProgramOptions& options,
             int architecture) {
  Code code = translate(module, options, architecture);
  code.image = nvrtc.compile(code.image, architecture, options.fast_math);
  return code;
}

Program::Program(const Context& context, const Code& code)
    : context_(context), takes_lengths_(code.takes_lengths) {
  const Current current(context);
  const Api& api = context.api;
  api.check(api.module_load(&module_, code.image.c_str()), "load a kernel");
  Result result = api.module_function(&launch_.function, module_, code.entry.c_str());
  if (result == success && code.dynamic_shared_bytes > 0) {
    result = api.function_set(launch_.function, function_dynamic_shared_bytes,
                              static_cast<int>(code.dynamic_shared_bytes));
  }
  if (result != success) api.module_unload(module_);
  api.check(result, "prepare a kernel");
  launch_.block_x = code.block[0];
  launch_.block_y = code.block[1];
  launch_.block_z = code.block[2];
  launch_.shared_bytes = code.dynamic_shared_bytes;
}

Program::~Program() {
  const Current current(context_);
  context_.api.module_unload(module_);
}

}  // namespace weft::cuda
