#pragma once

#include <memory>
#include <string>

#include "compiler/emit/hlsl/hlsl.hpp"

namespace weft::d3d12 {

/// One of Microsoft's compilers for HLSL. Any thread may call it at any time.
class Compiler {
 public:
  virtual ~Compiler() = default;
  /// "DXC" or "FXC".
  virtual std::string name() const = 0;
  /// What tells this build of the compiler from any other.
  virtual std::string identity() const = 0;
  /// The container of a compute shader; an error with the compiler's words if it refuses.
  virtual std::string compile(const emit::HlslSource& source, bool fast_math) const = 0;
};

/// DXC, for shader model 6.0. An `unsupported` error without dxcompiler.dll and dxil.dll.
std::unique_ptr<Compiler> load_dxc();

/// FXC, for shader model 5.1. An `unsupported` error without d3dcompiler_47.dll.
std::unique_ptr<Compiler> load_fxc();

}  // namespace weft::d3d12
