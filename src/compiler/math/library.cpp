#include "compiler/math/library.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "base/format.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::math {

using namespace ir;

namespace {

// The front end keeps only what an entry point uses.
std::string entry_that_uses_everything() {
  std::string calls;
  for (std::size_t number = 0; number < op_count; ++number) {
    const auto op = static_cast<Op>(number);
    if (!has_function(op)) continue;
    const bool is_binary = op == Op::remainder || op == Op::pow || op == Op::hypot ||
                           op == Op::atan2 || op == Op::ldexp;
    calls += formatted("  _ = {}({});\n", name_of(op), is_binary ? "1, 1" : "1");
  }
  return formatted("@compute @workgroup_size(1)\nfn main() {{\n{}}}\n", calls);
}

std::unique_ptr<const Module> translate_library(Scalar real) {
  const std::string_view left_out = real == Scalar::f32 ? "f64.wgsl" : "f32.wgsl";
  std::string text;
  for (const EmbeddedFile& file : library_files()) {
    if (file.name != left_out) text += file.text;
  }
  text += entry_that_uses_everything();
  std::unique_ptr<Module> module = wgsl::translate({.file = "math", .text = std::move(text)});
  passes::lower(*module, {});
  for (Function* function : module->functions) {
    function->name = formatted("{}_{}", function->name, name_of(real));
  }
  return module;
}

// Never destroyed, so that a kernel can still be compiled while the program exits.
const Module& library_for(Scalar real) {
  if (real == Scalar::f32) {
    static const Module* const singles = translate_library(Scalar::f32).release();
    return *singles;
  }
  static const Module* const doubles = translate_library(Scalar::f64).release();
  return *doubles;
}

}  // namespace

bool has_function(Op op) {
  return (op >= Op::ldexp && op <= Op::atanh) || op == Op::remainder || op == Op::frexp_fraction ||
         op == Op::frexp_exponent;
}

const Function& function_for(Op op, Scalar real) {
  const std::string name = formatted("{}_{}", name_of(op), name_of(real));
  const std::vector<Function*>& all = library_for(real).functions;
  const auto found = std::ranges::find(all, name, &Function::name);
  if (found == all.end()) fail(ErrorCode::internal, "the math library has no {}", name);
  return **found;
}

}  // namespace weft::math
