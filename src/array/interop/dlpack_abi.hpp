#pragma once

#include <cstdint>

#include "weft/dlpack.hpp"

// DLPack's structures, declared here so that a build does not need its header. A test exchanges
// tensors with code that uses the real one.

namespace weft::dlpack {

constexpr std::uint32_t major_version = 1;
constexpr std::uint64_t read_only_flag = 1;
constexpr std::uint64_t copied_flag = 2;

namespace device_type {
constexpr std::int32_t cpu = 1;
constexpr std::int32_t cuda = 2;
constexpr std::int32_t cuda_host = 3;
constexpr std::int32_t cuda_managed = 13;
}  // namespace device_type

/// `DLDataType`.
struct Type {
  std::uint8_t code = 0;
  std::uint8_t bits = 0;
  std::uint16_t lanes = 1;

  bool operator==(const Type&) const = default;
};

/// `DLTensor`.
struct Tensor {
  void* data;
  DlpackDevice device;
  std::int32_t dimensions;
  Type type;
  std::int64_t* shape;
  std::int64_t* strides;
  std::uint64_t byte_offset;
};

/// `DLManagedTensor`.
struct Legacy {
  Tensor tensor;
  void* context;
  void (*deleter)(Legacy* self);
};

/// `DLManagedTensorVersioned`. Only the first four members are the same in every major version.
struct Versioned {
  std::uint32_t major;
  std::uint32_t minor;
  void* context;
  void (*deleter)(Versioned* self);
  std::uint64_t flags;
  Tensor tensor;
};

}  // namespace weft::dlpack
