#include "interpreter/interpreter.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "base/format.hpp"
#include "compiler/passes/expand_collectives.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/tiles.hpp"
#include "interpreter/machine.hpp"
#include "interpreter/translator.hpp"

namespace weft::interpreter {

struct Program::State {
  std::unique_ptr<ir::Module> module;
  Code code;
  bool strict = false;
};

Program::Program(std::unique_ptr<ir::Module> module, const Options& options) {
  const std::uint32_t width = options.subgroup_size;
  if (width < 4 || width > 128 || !std::has_single_bit(width)) {
    fail(ErrorCode::invalid_argument,
         "interpreter: subgroup_size must be a power of two from 4 to 128, not {}", width);
  }
  // No other pass runs, so that a comparison with any other device tests them all.
  passes::expand_derived(*module);
  passes::expand_collectives(*module, 0);
  passes::expand_tiles(*module, {.lanes = width});
  Code code = Translator::translate(*module, width);
  state_ = std::make_shared<const State>(State{std::move(module), std::move(code), options.strict});
}

void Program::run(std::span<const std::span<std::byte>> bindings,
                  const std::array<std::uint32_t, 3>& groups) const {
  const ir::Module& module = *state_->module;
  const auto wanted = static_cast<std::size_t>(
      std::count_if(module.globals.begin(), module.globals.end(),
                    [](const ir::Global& global) { return global.is_binding(); }));
  if (bindings.size() != wanted) {
    fail(ErrorCode::invalid_argument, "{}: the kernel takes {} bindings, and was given {}",
         module.source.file, wanted, bindings.size());
  }
  if (groups[0] == 0 || groups[1] == 0 || groups[2] == 0) return;
  try {
    Machine(state_->code, state_->strict, bindings, groups).run();
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::out_of_memory, "{}: the host has too little memory to interpret the kernel",
         module.source.file);
  }
}

}  // namespace weft::interpreter
