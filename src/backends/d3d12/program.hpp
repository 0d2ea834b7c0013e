#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "backends/d3d12/adapter.hpp"
#include "hal/program.hpp"

namespace weft::d3d12 {

/// A compiled kernel, in the form that is saved.
struct Code {
  std::string shader;
  std::vector<emit::HlslArgument> arguments;
  std::uint32_t slots = 0;  ///< Of 16 bytes each, in the constant buffer.

  std::string to_bytes() const;
  /// An `io` error if `bytes` are cut short.
  static Code from_bytes(std::string_view bytes);
};

/// Lowers, prints and compiles a module as a front end made it.
Code compile(const Adapter& adapter, ir::Module& module, const hal::ProgramOptions& options);

/// A pipeline, whose root signature has the constant buffer and then each buffer in order.
class Program final : public hal::Program {
 public:
  Program(ID3D12Device* device, const Code& code);

  ComPtr<ID3D12RootSignature> signature;
  ComPtr<ID3D12PipelineState> pipeline;
  std::vector<emit::HlslArgument> arguments;
  std::uint32_t slots;
};

}  // namespace weft::d3d12
