#pragma once

#include <cstdint>
#include <memory>

#include "backends/metal/portable/tables.hpp"
#include "backends/metal/portable/word_encoder.hpp"
#include "backends/metal/program.hpp"
#include "backends/metal/queue.hpp"

namespace weft::metal {

/// Puts dispatches, copies and fills on a queue.
class Encoder final : public WordEncoder, Tables {
 public:
  Encoder(const Gpu& gpu, Queue& queue) : Tables(queue.spare()), gpu_(gpu), queue_(queue) {}

  void dispatch(const hal::Dispatch& dispatch) override;
  void dispatch_indirect(const hal::Dispatch& dispatch, const hal::Range& groups) override;
  void barrier() override;

 private:
  const Program& bind(const hal::Dispatch& dispatch);

  void copy_words(const hal::Range& destination, const hal::Range& source) override;
  void fill_words(const hal::Range& destination, std::byte value) override;
  std::unique_ptr<hal::Program> program_of(const Code& code) override;

  void set_buffer(const hal::Range& range, std::uint32_t slot) override;
  void set_bytes(const void* bytes, std::uint64_t size, std::uint32_t slot) override;
  void set_view(const hal::View& view, std::uint32_t slot) override;
  void set_sampler(const hal::Sampler& sampler, std::uint32_t slot) override;
  std::uint64_t use_by_address(const hal::Range& range, bool writes) override;

  const Gpu& gpu_;
  Queue& queue_;
  MTL::ComputeCommandEncoder* encoder_ = nullptr;  ///< Of the latest `bind`.
};

}  // namespace weft::metal
