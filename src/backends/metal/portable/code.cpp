#include "backends/metal/portable/code.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "compiler/reflect.hpp"

namespace weft::metal {

AdapterInfo abilities(Subgroups subgroups, std::uint64_t threads, std::uint64_t threadgroup_bytes) {
  const bool emulates = subgroups == Subgroups::emulated;
  const auto most =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(threads, emulates ? 512 : 1024));
  // Emulated subgroups take up to 16 bytes for each invocation, and a flag.
  const std::uint64_t reserved = emulates ? 16 * (most + 1) : 0;
  return {.backend = Backend::metal,
          .compute_units = 32,  // Metal does not say.
          .subgroup_size = subgroup_size,
          .subnormals = false,
          .limits = {.workgroup_bytes = threadgroup_bytes - reserved,
                     .workgroup_invocations = most,
                     .workgroup_size = {most, most, most},
                     // A grid's invocations along an axis are counted in 32 bits.
                     .dispatch_groups = {(1U << 22) - 1, 65535, 65535}},
          .features = {.f16 = true,
                       .bf16 = true,
                       .int8 = true,
                       .int16 = true,
                       .int64 = true,
                       .subgroups = true,
                       .atomic_f32 = true}};
}

hal::Traits traits_of(std::string_view name) {
  return {.needs_barriers = true,
          .has_variants = true,
          .has_indirect = true,
          .argument_bytes = most_value_bytes,
          .code_identity = formatted("metal 3.2, {}", name)};
}

std::string Code::to_bytes() const {
  const emit::MslInterface& interface = signature.interface;
  ByteWriter writer;
  writer(text, entry, workgroup_size, fast_math, interface.block_slot, interface.block_size,
         interface.arguments.size());
  for (std::size_t i = 0; i < interface.arguments.size(); ++i) {
    writer(interface.arguments[i], bool{signature.writes[i]});
  }
  return writer.take();
}

Code Code::from_bytes(std::string_view bytes) {
  Code code;
  emit::MslInterface& interface = code.signature.interface;
  std::size_t count = 0;
  ByteReader reader(bytes);
  reader(code.text, code.entry, code.workgroup_size, code.fast_math, interface.block_slot,
         interface.block_size, count);
  while (interface.arguments.size() < count) {
    bool writes = false;
    reader(interface.arguments.emplace_back(), writes);
    code.signature.writes.push_back(writes);
  }
  return code;
}

Code translate(ir::Module& module, const hal::ProgramOptions& options, Subgroups subgroups,
               bool draws_points) {
  const hal::Variant& variant = options.variant;
  const bool is_kernel = module.stage == ShaderStage::compute;
  emit::MslOptions how{.unchecked = options.unchecked,
                       .fast_math = options.fast_math,
                       .portable_math = is_kernel && !options.fast_math,
                       .long_arrays = variant.long_arrays,
                       .split_grid = variant.split_grid,
                       .aliased = variant.aliased,
                       .subgroup_size = is_kernel ? subgroup_size : 0,
                       .emulates_subgroups = is_kernel && subgroups == Subgroups::emulated,
                       .draws_points = draws_points};
  std::vector<bool> writes;
  for (const BindingInfo& binding : reflect(module).bindings) {
    how.in_buffer.push_back(variant.in_buffer(writes.size()));
    writes.push_back(binding.writes);
  }
  emit::MslSource source = emit::msl(module, how);
  if (source.interface.block_size > most_value_bytes) {
    fail(ErrorCode::limit_exceeded, "the arguments of '{}' take {} bytes, and Metal's limit is {}",
         module.entry().name, source.interface.block_size, most_value_bytes);
  }
  writes.resize(source.interface.arguments.size());
  return {.text = std::move(source.text),
          .entry = std::move(source.entry),
          .signature = {std::move(source.interface), std::move(writes)},
          .workgroup_size = module.workgroup_size,
          .fast_math = options.fast_math};
}

}  // namespace weft::metal
