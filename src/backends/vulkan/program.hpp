#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backends/vulkan/adapter.hpp"
#include "backends/vulkan/descriptors.hpp"
#include "hal/commands.hpp"
#include "hal/program.hpp"

namespace weft::vulkan {

/// A compiled kernel, with what it takes to launch it.
struct Code {
  emit::SpirvModule module;
  std::array<std::uint32_t, 3> workgroup_size{};
  bool uses_subgroups = false;
  std::string pipeline_cache;  ///< The driver's machine code, once a `Program` has been made.
  /// The bindings of a module that Weft did not emit, in place of `module.arguments`.
  std::optional<std::vector<DescriptorSlot>> slots;
  bool is_robust = false;  ///< Whether the driver is asked to check the bounds of those.

  /// One string that `from_bytes` reads.
  std::string to_bytes() const;
  static Code from_bytes(std::string_view bytes);
};

/// Turns a front end's module into SPIR-V for `adapter`.
Code compile(const Adapter& adapter, ir::Module& module, const hal::ProgramOptions& options);

/// A compute pipeline.
class Program final : public hal::Program {
 public:
  /// Uses the pipeline cache of `code`, or fills it in if it is empty.
  Program(const Context& context, Code& code);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() override;

  VkPipeline pipeline() const { return pipeline_; }
  std::uint32_t invocations() const { return invocations_; }  ///< In a workgroup.
  std::uint32_t block_size() const { return block_size_; }
  /// Whether the block is too large for push constants, which then hold its address.
  bool block_in_memory() const { return block_in_memory_; }
  /// Null unless the block is in this layout, and takes a descriptor set.
  const DescriptorLayout* descriptors() const { return descriptors_.get(); }
  /// Writes the block of arguments. An empty buffer gets the address `nowhere`.
  void pack(std::span<const hal::Argument> arguments, std::uint64_t nowhere,
            std::byte* block) const;

 private:
  const Context& context_;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  std::vector<emit::SpirvArgument> places_;
  std::unique_ptr<DescriptorLayout> descriptors_;
  std::uint32_t invocations_;
  std::uint32_t block_size_;
  bool block_in_memory_;
};

}  // namespace weft::vulkan
