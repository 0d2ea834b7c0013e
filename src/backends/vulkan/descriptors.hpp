#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "backends/vulkan/adapter.hpp"
#include "hal/commands.hpp"

// Ordinary bindings, for modules that Weft did not emit. Binding i of set 0 is slot i.

namespace weft::vulkan {

/// One binding of such a module.
struct DescriptorSlot {
  std::string name;
  BindingKind kind = BindingKind::storage;
  bool is_table = false;         ///< If so, a spare descriptor with no bytes follows its own.
  std::uint32_t count = 1;       ///< Of arguments.
  std::uint32_t value_size = 0;  ///< The room for each of them as a value.

  std::uint32_t descriptors() const {
    return kind == BindingKind::immediate ? 0 : count + (is_table ? 1 : 0);
  }
};

/// A pipeline's layout, and that of its block of arguments: first a `VkDescriptorBufferInfo` for
/// each descriptor, and then the values.
class DescriptorLayout {
 public:
  /// Puts bytes where the device can read them; with none, gives a byte that belongs to no buffer.
  using Place = std::function<hal::Range(std::span<const std::byte>)>;

  DescriptorLayout(const Context& context, std::vector<DescriptorSlot> slots);
  DescriptorLayout(const DescriptorLayout&) = delete;
  DescriptorLayout& operator=(const DescriptorLayout&) = delete;
  ~DescriptorLayout();

  VkDescriptorSetLayout set_layout() const { return set_layout_; }
  VkPipelineLayout pipeline_layout() const { return pipeline_layout_; }
  std::uint32_t descriptors() const { return descriptors_; }
  std::uint32_t block_size() const { return block_size_; }

  /// An error if a buffer is larger than a descriptor can be.
  void pack(std::span<const hal::Argument> arguments, std::byte* block) const;
  /// Fills `set` from a packed block, and binds it and the push constants.
  void bind(VkCommandBuffer commands, VkDescriptorSet set, const std::byte* block,
            const Place& place) const;

 private:
  const Context& context_;
  std::vector<DescriptorSlot> slots_;
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkPipelineLayout pipeline_layout_ = VK_NULL_HANDLE;
  std::uint32_t descriptors_ = 0, block_size_ = 0, push_offset_ = 0, push_size_ = 0;
};

/// The descriptor sets of one command buffer.
class DescriptorPools {
 public:
  explicit DescriptorPools(const Api& api) : api_(api) {}
  DescriptorPools(const DescriptorPools&) = delete;
  DescriptorPools& operator=(const DescriptorPools&) = delete;
  ~DescriptorPools();

  VkDescriptorSet take(const DescriptorLayout& layout);
  /// Takes back every set.
  void reset();

 private:
  struct Pool {
    VkDescriptorPool handle = VK_NULL_HANDLE;
    std::uint32_t room = 0, used = 0;  ///< In descriptors; a set counts as one at least.
  };

  const Api& api_;
  std::vector<Pool> pools_;
  std::size_t current_ = 0;
};

}  // namespace weft::vulkan
