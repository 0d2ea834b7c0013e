#include "backends/metal/commands.hpp"

#include "backends/metal/image.hpp"

namespace weft::metal {

const Program& Encoder::bind(const hal::Dispatch& dispatch) {
  const auto& program = static_cast<const Program&>(*dispatch.program);
  encoder_ = &queue_.compute();
  encoder_->setComputePipelineState(program.state());
  set_all(program.signature(), dispatch.arguments);
  return program;
}

void Encoder::dispatch(const hal::Dispatch& dispatch) {
  const Pool pool;
  const Program& program = bind(dispatch);
  const auto [x, y, z] = dispatch.groups;
  encoder_->dispatchThreadgroups(MTL::Size(x, y, z), program.workgroup_size());
}

void Encoder::dispatch_indirect(const hal::Dispatch& dispatch, const hal::Range& groups) {
  const Pool pool;
  const Program& program = bind(dispatch);
  encoder_->dispatchThreadgroups(buffer_of(groups), groups.offset, program.workgroup_size());
}

void Encoder::barrier() {
  const Pool pool;
  queue_.barrier();
}

void Encoder::copy_words(const hal::Range& destination, const hal::Range& source) {
  const Pool pool;
  queue_.blit().copyFromBuffer(buffer_of(source), source.offset, buffer_of(destination),
                               destination.offset, source.size);
}

void Encoder::fill_words(const hal::Range& destination, std::byte value) {
  const Pool pool;
  queue_.blit().fillBuffer(buffer_of(destination), {destination.offset, destination.size},
                           static_cast<std::uint8_t>(value));
}

std::unique_ptr<hal::Program> Encoder::program_of(const Code& code) {
  return std::make_unique<Program>(gpu_, code);
}

void Encoder::set_buffer(const hal::Range& range, std::uint32_t slot) {
  encoder_->setBuffer(buffer_of(range), range.offset, slot);
}

void Encoder::set_bytes(const void* bytes, std::uint64_t size, std::uint32_t slot) {
  encoder_->setBytes(bytes, size, slot);
}

void Encoder::set_view(const hal::View& view, std::uint32_t slot) {
  encoder_->setTexture(texture_of(view).get(), slot);
}

void Encoder::set_sampler(const hal::Sampler& sampler, std::uint32_t slot) {
  encoder_->setSamplerState(state_of(sampler), slot);
}

std::uint64_t Encoder::use_by_address(const hal::Range& range, bool writes) {
  encoder_->useResource(buffer_of(range), usage_of(writes));
  return buffer_of(range)->gpuAddress() + range.offset;
}

}  // namespace weft::metal
