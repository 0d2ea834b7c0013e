#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "backends/vulkan/stages.hpp"
#include "backends/vulkan/textures.hpp"

namespace weft::vulkan {

/// A graphics pipeline, for any pass whose targets have its formats.
class Pipeline final : public hal::Pipeline {
 public:
  Pipeline(const Context& context, const Textures& textures, const Demands& demands,
           const hal::PipelineCode& source, StageCode code);
  ~Pipeline() override;

  VkPipeline handle() const { return pipeline_.handle; }
  const ArgumentLayout& arguments() const { return arguments_; }

  /// The same pipeline, but for taking one argument that `is_pushed_alone` from a list with that
  /// `stride`; null if there can be none. The first call compiles it. Any thread may call it.
  VkPipeline listing(std::uint32_t argument, std::uint32_t stride) const;
  /// Where that one takes the list's address, among the push constants.
  std::uint32_t list_address_offset() const {
    return code_.list.value_or(ListedValue{}).address_offset;
  }

 private:
  struct FixedState;

  VkPipeline create(const std::vector<std::vector<std::uint32_t>>& modules) const;

  const Context& context_;
  StageCode code_;
  ArgumentLayout arguments_;
  std::unique_ptr<const FixedState> fixed_;
  Owned<VkPipeline> pipeline_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::uint32_t, std::uint32_t>, Owned<VkPipeline>> listing_;
};

}  // namespace weft::vulkan
