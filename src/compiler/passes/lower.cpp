#include "compiler/passes/lower.hpp"

#include "compiler/ir/validate.hpp"
#include "compiler/messages/record.hpp"
#include "compiler/passes/expand_collectives.hpp"
#include "compiler/passes/passes.hpp"

namespace weft::passes {

void lower(ir::Module& module, const LowerOptions& options) {
  const auto run = [&](const auto& pass) {
    pass(module);
    if (options.validate) ir::validate(module);
  };
  run(messages::drop_messages);
  if (options.split_grid) run(offset_grid);
  run(expand_derived);
  run(specialize_pointers);
  run([&](ir::Module& same) { expand_tiles(same, options.tiles, options.unchecked); });
  run(preserve_padding);
  run(zero_workgroup_memory);
  run([&](ir::Module& same) { expand_collectives(same, options.subgroup_size); });
  run(scalarize);
  run(share_values);
  run([&](ir::Module& same) { check_bounds(same, options.long_arrays, options.unchecked); });
  run(define_arithmetic);
  if (options.unrolls) run(unroll_loops);
  run(share_values);
  run(remove_dead_code);
}

}  // namespace weft::passes
