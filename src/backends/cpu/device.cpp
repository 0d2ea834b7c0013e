#include "backends/cpu/device.hpp"

#include <utility>

#include "backends/cpu/api.hpp"
#include "base/format.hpp"

namespace weft::cpu {

hal::Traits Device::traits() const {
  hal::Traits traits = check::Device::traits();
  if (target_ == nullptr || !is_built_with_llvm()) return traits;
  traits.has_variants = true;
  traits.code_identity = formatted("cpu {}", target_->name);
  return traits;
}

std::optional<hal::Allocation> Device::borrow(std::span<std::byte> bytes, bool /*writable*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
  return hal::Allocation{address, address, bytes.data(), bytes.size()};
}

bool Device::can_compile() {
  if (has_no_compiler_) return false;
  try {
    if (target_ == nullptr) fail(ErrorCode::unsupported, "there is no compiler for this processor");
    require_llvm();
    return true;
  } catch (const Error& error) {
    if (!has_no_compiler_.exchange(true)) {
      notify_(formatted("kernels on the CPU are interpreted, which is slow ({})", error.what()));
    }
    return false;
  }
}

hal::Compiled Device::compile(std::unique_ptr<ir::Module> module,
                              const hal::ProgramOptions& options) {
  try {
    if (can_compile()) {
      const Code code = Code::compile(*module, options, *target_);
      return {std::make_unique<Program>(code), code.encoded()};
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
    notify_(formatted("{}: kernel '{}' is interpreted, which is slow ({})", module->source.file,
                      module->entry().name, error.what()));
  }
  return check::Device::compile(std::move(module), options);
}

std::unique_ptr<hal::Program> Device::load(std::string_view code) {
  try {
    return std::make_unique<Program>(Code::decode(code));
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace weft::cpu
