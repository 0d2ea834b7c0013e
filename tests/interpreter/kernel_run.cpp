#include "interpreter/kernel_run.hpp"

#include "base/format.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::interpreter {
namespace {

Program compile(const std::string& source, const Mode& mode, std::vector<std::string>& names) {
  std::unique_ptr<ir::Module> module = wgsl::translate({.file = "test.wgsl", .text = source});
  if (mode.lowered) passes::lower(*module, {.validate = true});
  for (const ir::Global& global : module->globals) {
    if (global.is_binding()) names.push_back(global.pointer->name);
  }
  return Program(std::move(module), {.strict = mode.strict, .subgroup_size = mode.subgroup_size});
}

}  // namespace

std::string describe(const Mode& mode) {
  return formatted("{}, {}, subgroups of {}", mode.strict ? "strict" : "robust",
                   mode.lowered ? "lowered" : "as written", mode.subgroup_size);
}

TestKernel::TestKernel(const std::string& source, const Mode& mode)
    : program_(compile(source, mode, names_)) {}

void TestKernel::run(const std::map<std::string, std::span<std::byte>>& bindings,
                     const Grid& groups) const {
  std::vector<std::span<std::byte>> ordered;
  ordered.reserve(names_.size());
  for (const std::string& name : names_) ordered.push_back(bindings.at(name));
  program_.run(ordered, groups);
}

Words TestKernel::output(std::size_t count, Words src, const Grid& groups) const {
  Words dst(count);
  run({{"src", bytes_of(src)}, {"dst", bytes_of(dst)}}, groups);
  return dst;
}

std::string kernel_source(std::uint32_t workgroup_size, const std::string& body,
                          const std::string& declarations) {
  return formatted(
      "enable f16; @compute @workgroup_size({}) fn main(@builtin(local_invocation_index) me: u32, "
      "@builtin(workgroup_id) group: vec3u, @builtin(global_invocation_id) id: vec3u) {{\n{}\n}}\n"
      "var<storage> src: array<u32>;\nvar<storage, read_write> dst: array<u32>;\n{}\n",
      workgroup_size, body, declarations);
}

}  // namespace weft::interpreter
