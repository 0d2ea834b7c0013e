#pragma once

#include "backends/vulkan/stages.hpp"
#include "backends/vulkan/textures.hpp"

namespace weft::vulkan {

/// A graphics pipeline, for any pass whose targets have its formats.
class Pipeline final : public hal::Pipeline {
 public:
  Pipeline(const Context& context, const Textures& textures, const Demands& demands,
           const hal::PipelineCode& source, const StageCode& code);

  VkPipeline handle() const { return pipeline_.handle; }
  const ArgumentLayout& arguments() const { return arguments_; }

 private:
  ArgumentLayout arguments_;
  Owned<VkPipeline> pipeline_;
};

}  // namespace weft::vulkan
