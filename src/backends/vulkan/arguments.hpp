#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "backends/vulkan/capabilities.hpp"
#include "backends/vulkan/memory.hpp"
#include "hal/commands.hpp"

// How arguments reach a shader. A module that Weft emitted takes buffers and values in one block of
// constants, and only textures and samplers as descriptors. Any other takes all but its push
// constants as descriptors. Binding i of set 0 is slot i.

namespace weft::vulkan {

/// One binding of a module.
struct Slot {
  static constexpr VkDescriptorType no_descriptor = VK_DESCRIPTOR_TYPE_MAX_ENUM;

  std::string name;
  VkDescriptorType type = no_descriptor;
  bool is_table = false;    ///< If so, a spare descriptor with no bytes follows its own.
  std::uint32_t count = 1;  ///< Of arguments.
  /// The room for each of them as a value. With no descriptor, these are push constants.
  std::uint32_t value_size = 0;
  std::uint32_t first_byte = 0;  ///< Of those; the bytes before it may be another stage's.

  std::uint32_t descriptors() const {
    return type == no_descriptor ? 0 : count + (is_table ? 1 : 0);
  }
};

/// The slots of a module that Weft emitted; none unless it has a texture or a sampler.
std::vector<Slot> handle_slots(std::span<const BindingInfo> bindings);

/// The slots of any other module. Also raises each binding's alignment to a descriptor's.
std::vector<Slot> foreign_slots(const Demands& demands, std::span<BindingInfo> bindings);

/// What fills one descriptor. One for a buffer that has no `VkBuffer` stands for a value, with its
/// place in the block, or for no bytes.
union Descriptor {
  VkDescriptorBufferInfo buffer;
  VkDescriptorImageInfo image;
};

/// A pipeline's layout, and that of a block of its arguments on the host: the constants, then each
/// `Descriptor`, then the values that descriptors stand for.
class ArgumentLayout {
 public:
  /// Where one argument goes in the block.
  struct Route {
    enum class Kind : std::uint8_t { value, address, descriptor } kind = Kind::descriptor;
    std::uint8_t length_size = 0;
    bool is_pushed_alone = false;  ///< Whether it is a value that fills whole push constants.
    std::uint32_t offset = 0;
    std::uint32_t size = 0;     ///< Of a value.
    std::uint32_t skipped = 0;  ///< The bytes at the start of a value that are left out.
    /// The place of an address's length, or of a descriptor's value.
    std::uint32_t second_offset = 0;
    std::uint32_t slot = 0;
  };

  /// `constants` is empty for a module that Weft did not emit.
  ArgumentLayout(const Context& context, const Demands& demands, VkShaderStageFlags stages,
                 const emit::SpirvBlock& constants, bool constants_in_memory,
                 std::vector<Slot> slots);

  VkShaderStageFlags stages() const { return stages_; }
  VkPipelineLayout pipeline_layout() const { return pipeline_layout_; }
  VkDescriptorSetLayout set_layout() const { return set_layout_.handle; }
  const std::vector<Slot>& slots() const { return slots_; }
  const Route& route(std::size_t argument) const { return routes_[argument]; }
  std::uint32_t size() const { return size_; }
  /// A multiple of 4. The descriptors start there.
  std::uint32_t constants_size() const { return constants_size_; }
  /// Whether they are too large for push constants, which then hold their address.
  bool constants_in_memory() const { return constants_in_memory_; }
  std::uint32_t descriptors() const { return descriptors_; }
  bool has_descriptors() const { return descriptors_ != 0; }

  /// Writes one argument. An empty buffer gets the address `nowhere`, and one that is larger than a
  /// descriptor can be is an error.
  void put(const Route& route, const hal::Argument& argument, std::uint64_t nowhere,
           std::byte* block) const {
    static_assert(std::endian::native == std::endian::little);
    if (route.kind == Route::Kind::value) {
      std::memcpy(block + route.offset, argument.value + route.skipped, route.size);
    } else if (route.kind == Route::Kind::address) {
      const hal::Range& range = argument.buffer;
      const std::uint64_t address =
          range.size == 0 ? nowhere : region_of(range).address + range.offset;
      std::memcpy(block + route.offset, &address, 8);
      if (route.length_size == 4) std::memcpy(block + route.second_offset, &argument.length, 4);
      if (route.length_size == 8) std::memcpy(block + route.second_offset, &argument.length, 8);
    } else {
      put_descriptor(route, argument, block);
    }
  }
  /// Writes them all.
  void pack(std::span<const hal::Argument> arguments, std::uint64_t nowhere,
            std::byte* block) const;

 private:
  void route_slots(const Demands& demands);
  void require_limits(const Demands& demands) const;
  void create_layouts();
  void put_descriptor(const Route& route, const hal::Argument& argument, std::byte* block) const;

  std::vector<Route> routes_;
  VkShaderStageFlags stages_;
  std::uint32_t size_ = 0, constants_size_, descriptors_ = 0;
  bool constants_in_memory_;
  VkPipelineLayout pipeline_layout_;  ///< The context's, or `own_layout_`.
  const Context& context_;
  std::vector<Slot> slots_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> own_layout_;
};

}  // namespace weft::vulkan
