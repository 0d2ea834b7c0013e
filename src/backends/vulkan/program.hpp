#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "backends/vulkan/arguments.hpp"
#include "backends/vulkan/context.hpp"
#include "hal/commands.hpp"
#include "hal/program.hpp"

namespace weft::vulkan {

/// A compiled kernel, with what it takes to launch it.
struct Code {
  emit::SpirvModule module;
  std::array<std::uint32_t, 3> workgroup_size{};
  bool uses_subgroups = false;
  std::string pipeline_cache;  ///< The driver's machine code, once a `Program` has been made.
  std::vector<Slot> slots;     ///< As `ArgumentLayout` takes them.
  bool is_robust = false;      ///< Whether the driver is asked to check the bounds of descriptors.

  /// One string that `from_bytes` reads.
  std::string to_bytes() const;
  static Code from_bytes(std::string_view bytes);
};

/// The emitter's options for one variant on `adapter`, but for which uniforms are in buffers.
emit::SpirvOptions spirv_options(const Adapter& adapter, const hal::ProgramOptions& options);

/// Asks a driver with `pipelineRobustness` to check bounds as strictly as it can.
VkPipelineRobustnessBufferBehaviorEXT bounds_checks(const Adapter& adapter);

/// Makes `module` from SPIR-V.
void load_module(const Api& api, const std::vector<std::uint32_t>& words,
                 Owned<VkShaderModule>& module);

/// Turns a front end's module into SPIR-V for `adapter`.
Code compile(const Adapter& adapter, ir::Module& module, const hal::ProgramOptions& options);

/// A compute pipeline.
class Program final : public hal::Program {
 public:
  /// Uses the pipeline cache of `code`, or fills it in if it is empty.
  Program(const Context& context, Code& code);

  VkPipeline pipeline() const { return pipeline_.handle; }
  std::uint32_t invocations() const { return invocations_; }  ///< In a workgroup.
  const ArgumentLayout& arguments() const { return arguments_; }

 private:
  ArgumentLayout arguments_;
  Owned<VkPipeline> pipeline_;
  std::uint32_t invocations_;
};

}  // namespace weft::vulkan
