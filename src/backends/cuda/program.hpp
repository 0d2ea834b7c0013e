#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "backends/cuda/api.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "compiler/ir/module.hpp"
#include "compiler/passes/tiles.hpp"
#include "hal/program.hpp"

namespace weft::cuda {

/// A compiled kernel, with what it takes to launch it.
struct Code {
  std::array<std::uint32_t, 3> block{};
  std::uint32_t dynamic_shared_bytes = 0;
  std::string entry;
  std::string image;          ///< A cubin, PTX, or AMD's code object.
  bool takes_lengths = true;  ///< Whether a runtime-sized array's length follows its pointer.

  /// One string that `from_bytes` reads.
  std::string to_bytes() const;
  static Code from_bytes(std::string_view bytes);
};

/// What a GPU's code is written for.
struct Machine {
  bool hip = false;
  std::uint32_t subgroup_size = 0;
  passes::TileTarget tiles;
};

/// Lowers a front end's module. The image is its source text.
Code translate(ir::Module& module, const hal::ProgramOptions& options, Machine machine);

/// `compile` without its last step: the image is CUDA C++.
Code translate(ir::Module& module, const hal::ProgramOptions& options, int architecture);

/// Lowers a front end's module and compiles it for `architecture` (90 for sm_90), with no GPU.
Code compile(const Nvrtc& nvrtc, ir::Module& module, const hal::ProgramOptions& options,
             int architecture);

/// Code that is loaded on a device.
class Program final : public hal::Program {
 public:
  Program(const Context& context, const Code& code);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() override;

  /// A launch that lacks only its grid and parameters.
  const Launch& launch() const { return launch_; }
  bool takes_lengths() const { return takes_lengths_; }

 private:
  const Context& context_;
  ModuleHandle module_ = nullptr;
  Launch launch_{};
  bool takes_lengths_;
};

}  // namespace weft::cuda
