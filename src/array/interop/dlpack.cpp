#include "weft/dlpack.hpp"

#include <array>
#include <memory>
#include <utility>

#include "array/interop/dlpack_abi.hpp"
#include "base/format.hpp"

namespace weft {
namespace {

using dlpack::Legacy;
using dlpack::Tensor;
using dlpack::Versioned;

/// In the order of `DType`.
constexpr std::array<dlpack::Type, 15> types{{{6, 8},
                                              {0, 8},
                                              {1, 8},
                                              {0, 16},
                                              {1, 16},
                                              {0, 32},
                                              {1, 32},
                                              {0, 64},
                                              {1, 64},
                                              {2, 16},
                                              {4, 16},
                                              {2, 32},
                                              {2, 64},
                                              {5, 64},
                                              {5, 128}}};
static_assert(types.size() == static_cast<std::size_t>(DType::c128) + 1);

DType dtype_for(dlpack::Type type) {
  for (std::size_t index = 0; index < types.size(); ++index) {
    if (types[index] == type) return static_cast<DType>(index);
  }
  fail(ErrorCode::unsupported, "from_dlpack: Weft has no type of code {} with {} bits and {} lanes",
       type.code, type.bits, type.lanes);
}

template <class Managed>
std::shared_ptr<Managed> own(void* tensor) {
  if (tensor == nullptr) fail(ErrorCode::invalid_argument, "from_dlpack: the tensor is null");
  return {static_cast<Managed*>(tensor), [](Managed* managed) {
            if (managed->deleter != nullptr) managed->deleter(managed);
          }};
}

Array import_tensor(const Tensor& tensor, std::shared_ptr<const void> owner, bool read_only,
                    const Sharing& sharing) {
  const std::int32_t count = tensor.dimensions;
  if (count < 0 || count > max_dimensions || (count > 0 && tensor.shape == nullptr)) {
    fail(ErrorCode::invalid_argument,
         "from_dlpack: the tensor has {} axes, and must have a shape of at most {}", count,
         max_dimensions);
  }
  auto* const data = static_cast<std::byte*>(tensor.data);
  ExternalMemory memory{.owner = std::move(owner),
                        .device = open_dlpack_device(tensor.device),
                        .data = data == nullptr ? nullptr : data + tensor.byte_offset,
                        .dtype = dtype_for(tensor.type),
                        .shape = {tensor.shape, tensor.shape + count},
                        .read_only = read_only};
  if (tensor.strides != nullptr) memory.strides.assign(tensor.strides, tensor.strides + count);
  return import_memory(std::move(memory), sharing);
}

/// A tensor with all that it points to.
template <class Managed>
struct Export {
  ExternalMemory memory;
  Managed managed{};
};

template <class Managed>
Managed* export_tensor(ExternalMemory exported) {
  const DlpackDevice device = dlpack_device(exported.device);
  auto* const whole = new Export<Managed>{std::move(exported)};
  ExternalMemory& memory = whole->memory;
  whole->managed.context = whole;
  whole->managed.deleter = [](Managed* self) {
    delete static_cast<Export<Managed>*>(self->context);
  };
  whole->managed.tensor = {.data = memory.data,
                           .device = device,
                           .dimensions = static_cast<std::int32_t>(memory.shape.size()),
                           .type = types[static_cast<std::size_t>(memory.dtype)],
                           .shape = memory.shape.data(),
                           .strides = memory.strides.data()};
  return &whole->managed;
}

}  // namespace

Array from_dlpack(DLManagedTensorVersioned* tensor, const Sharing& sharing) {
  const auto managed = own<Versioned>(tensor);
  if (managed->major != dlpack::major_version) {
    fail(ErrorCode::unsupported, "from_dlpack: the tensor is of DLPack {}.{}, and Weft takes {}.x",
         managed->major, managed->minor, dlpack::major_version);
  }
  const bool read_only = (managed->flags & dlpack::read_only_flag) != 0;
  return import_tensor(managed->tensor, managed, read_only, sharing);
}

Array from_dlpack(DLManagedTensor* tensor, const Sharing& sharing) {
  const auto managed = own<Legacy>(tensor);
  return import_tensor(managed->tensor, managed, false, sharing);
}

DLManagedTensorVersioned* to_dlpack(const Array& array, const Sharing& sharing) {
  ExternalMemory memory = export_memory(array, sharing);
  const std::uint64_t flags = memory.read_only ? dlpack::read_only_flag : 0;
  Versioned* const managed = export_tensor<Versioned>(std::move(memory));
  managed->major = dlpack::major_version;
  managed->flags = flags;
  return reinterpret_cast<DLManagedTensorVersioned*>(managed);
}

DLManagedTensor* to_legacy_dlpack(const Array& array, const Sharing& sharing) {
  ExternalMemory memory = export_memory(array, sharing);
  if (memory.read_only) {
    fail(ErrorCode::unsupported,
         "to_legacy_dlpack: the array is read-only or broadcast, which only DLPack 1.0 can say; "
         "export a copy");
  }
  return reinterpret_cast<DLManagedTensor*>(export_tensor<Legacy>(std::move(memory)));
}

DlpackDevice dlpack_device(const Device& device) {
  const AdapterInfo& info = device.info();
  if (info.backend == Backend::cpu || info.backend == Backend::check) return {};
  if (info.backend != Backend::cuda) {
    fail(ErrorCode::unsupported, "DLPack: other code cannot reach the memory of {}", info.id);
  }
  return {dlpack::device_type::cuda, static_cast<std::int32_t>(device.native().device)};
}

Device open_dlpack_device(DlpackDevice device) {
  switch (device.type) {
    case dlpack::device_type::cpu:
    case dlpack::device_type::cuda_host: return open_device("cpu");
    case dlpack::device_type::cuda:
    case dlpack::device_type::cuda_managed: return open_device(formatted("cuda:{}", device.index));
    default:
      fail(
          ErrorCode::unsupported,
          "DLPack: the tensor's device is of type {}, and Weft takes those on the host and on CUDA",
          device.type);
  }
}

}  // namespace weft
