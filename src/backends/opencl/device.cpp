#include "backends/opencl/device.hpp"

#include <utility>

#include "backends/opencl/program.hpp"
#include "base/format.hpp"

namespace weft::opencl {

hal::Traits Device::traits() const {
  const Adapter& adapter = context_.adapter;
  // The device layer counts 16 bytes for a buffer, which here takes up to 24.
  return {.has_variants = true,
          .argument_bytes = adapter.parameter_bytes * 2 / 3,
          .code_identity = formatted("opencl {} {}", adapter.info.name, adapter.info.driver)};
}

NativeHandles Device::native() const {
  return {.device = reinterpret_cast<std::uintptr_t>(context_.adapter.device),
          .context = reinterpret_cast<std::uintptr_t>(context_.handle.get()),
          .queue = reinterpret_cast<std::uintptr_t>(queue_.handle())};
}

hal::Compiled Device::compile(std::unique_ptr<ir::Module> module,
                              const hal::ProgramOptions& options) {
  auto program = std::make_unique<Program>(context_, translate(*module, options, context_.adapter));
  std::string code = program->saved().to_bytes();
  return {.program = std::move(program), .code = std::move(code)};
}

std::unique_ptr<hal::Program> Device::load(std::string_view code) {
  try {
    return std::make_unique<Program>(context_, Code::from_bytes(code));
  } catch (const Error&) {
    return nullptr;  // Compiling anew meets any fault that is not the saved code's.
  }
}

std::unique_ptr<hal::Timestamp> Device::timestamp() {
  return std::make_unique<Marker>(context_.api, queue_.handle());
}

}  // namespace weft::opencl
