#pragma once

#include <cstdint>
#include <memory>

#include "backends/metal/image.hpp"
#include "backends/metal/queue.hpp"

namespace weft::metal {

/// Textures in private memory of their own.
class Textures final : public hal::Textures {
 public:
  Textures(const Gpu& gpu, Queue& queue) : gpu_(gpu), queue_(queue) {}

  hal::TextureLimits limits() const override { return {}; }
  FormatSupport support(Format format) const override;

  std::uint64_t bytes_for(const TextureOptions& /*options*/) const override { return 0; }
  std::unique_ptr<hal::Image> image(const TextureOptions& options,
                                    const hal::Range& memory) override;
  std::unique_ptr<hal::View> view(const hal::Image& image, const hal::ViewRange& range) override;
  std::unique_ptr<hal::Sampler> sampler(const SamplerOptions& options) override;

  void reset(const hal::Image& image, bool zeroed) override;
  void copy(const hal::Box& destination, const hal::Range& source) override;
  void copy(const hal::Range& destination, const hal::Box& source) override;
  void copy(const hal::Box& destination, const hal::Box& source) override;
  void make_mips(const hal::Image& image, const hal::ViewRange& range) override;

 private:
  void copy_zeros(const Image& image, std::uint32_t level, std::uint32_t z);
  void clear_in_pass(const Image& image, std::uint32_t level, std::uint32_t layer);

  const Gpu& gpu_;
  Queue& queue_;
  Ref<MTL::Buffer> zeros_;
};

}  // namespace weft::metal
