#pragma once

#include <span>

#include "backends/metal/api.hpp"
#include "backends/metal/portable/code.hpp"
#include "hal/program.hpp"

namespace weft::metal {

/// An `unsupported` error if `gpu` cannot access a texture as one of `bindings` declares.
void require_access(const Gpu& gpu, std::span<const BindingInfo> bindings);

/// Runs Metal's compiler. Needs a `Pool`.
Ref<MTL::Function> compile(const Gpu& gpu, const Code& code);

/// A compute pipeline.
class Program final : public hal::Program {
 public:
  Program(const Gpu& gpu, const Code& code);

  const MTL::ComputePipelineState* state() const { return state_.get(); }
  const Signature& signature() const { return signature_; }
  MTL::Size workgroup_size() const { return workgroup_size_; }

 private:
  Ref<MTL::ComputePipelineState> state_;
  Signature signature_;
  MTL::Size workgroup_size_;
};

}  // namespace weft::metal
