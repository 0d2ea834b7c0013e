#pragma once

#include <cstdint>

#include "weft/external.hpp"

// DLPack 1.x, in both directions and with no copy. Its own dlpack.h defines these two, and is
// needed only to look inside them.
struct DLManagedTensor;
struct DLManagedTensorVersioned;

namespace weft {

/// `import_memory` for a tensor on the host or on CUDA. Weft owns the tensor from this call on, and
/// calls its deleter once, on any thread, even if the call fails. A producer that asks for the
/// consumer's stream is to be given `Device::native().queue`.
Array from_dlpack(DLManagedTensorVersioned* tensor, const Sharing& sharing = {});
/// The same, for the form from before DLPack 1.0.
Array from_dlpack(DLManagedTensor* tensor, const Sharing& sharing = {});

/// `export_memory` as a tensor, whose deleter the consumer calls once, on any thread.
DLManagedTensorVersioned* to_dlpack(const Array& array, const Sharing& sharing = {});
/// The same, in the form from before DLPack 1.0. That cannot say that memory is read-only, so such
/// an array is an error.
DLManagedTensor* to_legacy_dlpack(const Array& array, const Sharing& sharing = {});

/// DLPack's numbers for a device.
struct DlpackDevice {
  std::int32_t type = 1;  ///< 1 for the host, 2 for CUDA.
  std::int32_t index = 0;

  bool operator==(const DlpackDevice&) const = default;
};

/// The numbers of `device`; an `unsupported` error if other code cannot reach its memory.
DlpackDevice dlpack_device(const Device& device);
/// Opens the device that can use memory with these numbers.
Device open_dlpack_device(DlpackDevice device);

}  // namespace weft
