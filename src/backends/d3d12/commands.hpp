#pragma once

#include <memory>
#include <optional>
#include <span>

#include "backends/d3d12/command_list.hpp"
#include "backends/d3d12/program.hpp"
#include "base/embedded.hpp"
#include "hal/commands.hpp"

namespace weft::d3d12 {

/// Records a device's commands.
class Commands final : public hal::Encoder {
 public:
  Commands(const Adapter& adapter, ID3D12Device* device)
      : adapter_(adapter), device_(device), list_(device) {}

  void dispatch(const hal::Dispatch& dispatch) override;
  void copy(const hal::Range& destination, const hal::Range& source) override;
  void fill(const hal::Range& destination, std::byte value) override;
  void barrier() override { list_.wait_for_kernels(); }

  /// Submits what is queued, and marks its end.
  std::unique_ptr<hal::Timestamp> timestamp();
  CommandList& list() { return list_; }
  ID3D12CommandQueue* queue() const { return list_.queue(); }

 private:
  Resource& scratch();
  void copy_between(Resource& to, std::uint64_t to_offset, Resource& from,
                    std::uint64_t from_offset, std::uint64_t size);
  void fill_by_copy(const hal::Range& destination, std::byte value);

  const Adapter& adapter_;
  ID3D12Device* device_;
  // These three are made when they are first needed, and outlast the work of `list_`.
  std::unique_ptr<Resource> scratch_;
  std::optional<Program> filler_;
  std::shared_ptr<Clock> clock_;
  CommandList list_;
};

/// The .wgsl files of this folder.
std::span<const EmbeddedFile> driver_kernels();

}  // namespace weft::d3d12
