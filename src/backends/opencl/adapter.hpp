#pragma once

#include <cstdint>
#include <string>

#include "backends/opencl/api.hpp"
#include "weft/adapter.hpp"

namespace weft::opencl {

/// A device of some platform, and what compiling for it depends on.
struct Adapter {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  AdapterInfo info;
  std::string build_options;
  bool divides_exactly = false;  ///< Whether it can round f32 division and roots correctly.
  bool is_pocl = false;
  std::uint64_t parameter_bytes = 0;
};

/// Describes a device; an `unsupported` error, with its name, if Weft cannot use it.
Adapter describe(const Api& api, cl_platform_id platform, cl_device_id device);

/// An open device.
struct Context {
  Context(const Api& api, Adapter adapter);

  /// A queue that runs in order.
  Owned<cl_command_queue> make_queue(cl_command_queue_properties properties = 0) const;

  Api api;
  Adapter adapter;
  Owned<cl_context> handle;
};

}  // namespace weft::opencl
