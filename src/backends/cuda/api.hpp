#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// The part of the CUDA driver API that Weft calls, declared here so that a build needs no CUDA.
// A test holds it against the real header. HIP's back end fills in the same table, and so shares
// all that calls through it.

namespace weft::cuda {

using Result = int;
using Address = std::uint64_t;
using ContextHandle = struct OpaqueContext*;
using StreamHandle = struct OpaqueStream*;
using EventHandle = struct OpaqueEvent*;
using ModuleHandle = struct OpaqueModule*;
using FunctionHandle = struct OpaqueFunction*;
using GraphHandle = struct OpaqueGraph*;
using NodeHandle = struct OpaqueNode*;
using ExecutableHandle = struct OpaqueExecutable*;

constexpr Result success = 0;
constexpr Result error_invalid_value = 1;
constexpr Result error_out_of_memory = 2;
constexpr Result error_not_ready = 600;
constexpr Result error_out_of_resources = 701;

constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_sleeps = 1;
constexpr unsigned event_without_timing = 2;
constexpr unsigned host_portable_and_mapped = 1 | 2;
constexpr int pointer_device = 9;
constexpr int capture_relaxed = 2;
constexpr int function_dynamic_shared_bytes = 8;

/// The numbers of device attributes. The three dimensions of a size follow one another.
namespace attribute {
constexpr int block_threads = 1;
constexpr int block_size_x = 2;
constexpr int grid_size_x = 5;
constexpr int warp_size = 10;
constexpr int multiprocessors = 16;
constexpr int integrated = 18;
constexpr int capability_major = 75;
constexpr int capability_minor = 76;
constexpr int block_shared_bytes = 97;
}  // namespace attribute

/// `CUDA_KERNEL_NODE_PARAMS_v1`.
struct Launch {
  FunctionHandle function;
  unsigned grid_x, grid_y, grid_z;
  unsigned block_x, block_y, block_z;
  unsigned shared_bytes;
  void** parameters;
  void** extra;
};

/// The driver's entry points.
struct Api {
  const char* family = "CUDA";   ///< For messages.
  const char* backend = "cuda";  ///< As in a device's id.

  Result (*init)(unsigned flags);
  Result (*version)(int* version);
  Result (*error_name)(Result result, const char** name);
  Result (*error_text)(Result result, const char** text);

  Result (*device_count)(int* count);
  Result (*device_get)(int* device, int index);
  Result (*device_name)(char* name, int room, int device);
  Result (*device_memory)(std::size_t* bytes, int device);
  Result (*device_attribute)(int* value, int attribute, int device);

  Result (*context_retain)(ContextHandle* context, int device);
  Result (*context_get)(ContextHandle* context);
  Result (*context_set)(ContextHandle context);
  Result (*context_wait)();

  Result (*memory_info)(std::size_t* free, std::size_t* total);
  Result (*allocate)(Address* address, std::size_t size);
  Result (*free)(Address address);
  Result (*host_allocate)(void** host, std::size_t size, unsigned flags);
  Result (*host_address)(Address* address, void* host, unsigned flags);
  Result (*host_free)(void* host);
  Result (*pointer_attribute)(void* value, int attribute, Address address);
  Result (*copy)(Address destination, Address source, std::size_t size, StreamHandle stream);
  Result (*fill)(Address destination, unsigned char value, std::size_t size, StreamHandle stream);

  Result (*stream_create)(StreamHandle* stream, unsigned flags);
  Result (*stream_destroy)(StreamHandle stream);
  Result (*stream_wait)(StreamHandle stream);
  Result (*stream_follow)(StreamHandle stream, EventHandle event, unsigned flags);
  Result (*event_create)(EventHandle* event, unsigned flags);
  Result (*event_destroy)(EventHandle event);
  Result (*event_record)(EventHandle event, StreamHandle stream);
  Result (*event_query)(EventHandle event);
  Result (*event_wait)(EventHandle event);
  Result (*event_elapsed)(float* milliseconds, EventHandle start, EventHandle end);

  Result (*module_load)(ModuleHandle* module, const void* image);
  Result (*module_unload)(ModuleHandle module);
  Result (*module_function)(FunctionHandle* function, ModuleHandle module, const char* name);
  /// Only for dynamic workgroup memory, which HIP's kernels do not have.
  Result (*function_set)(FunctionHandle function, int attribute, int value);
  Result (*launch)(FunctionHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   StreamHandle stream, void** parameters, void** extra);

  Result (*capture_begin)(StreamHandle stream, int mode);
  Result (*capture_info)(StreamHandle stream, int* status, std::uint64_t* id, GraphHandle* graph,
                         const NodeHandle** last_nodes, std::size_t* last_count);
  Result (*capture_end)(StreamHandle stream, GraphHandle* graph);
  Result (*graph_destroy)(GraphHandle graph);
  Result (*graph_instantiate)(ExecutableHandle* executable, GraphHandle graph, std::uint64_t flags);
  Result (*executable_destroy)(ExecutableHandle executable);
  Result (*executable_update)(ExecutableHandle executable, NodeHandle node, const Launch* launch);
  Result (*executable_launch)(ExecutableHandle executable, StreamHandle stream);

  /// Throws the `Error` for a failure of `action`.
  void check(Result result, const char* action) const {
    if (result != success) [[unlikely]] {
      throw_error(result, action);
    }
  }
  [[noreturn]] void throw_error(Result result, const char* action) const;
};

/// Loads the driver's library; an `unsupported` error if it is missing or too old.
Api load_api(const std::string& library = "libcuda.so.1");

/// A device's primary context, which every other CUDA library in the process shares.
struct Context {
  Api api;
  ContextHandle handle = nullptr;
};

/// Makes a context current. A thread that had another gets it back; one that had none keeps this
/// one, so that the next call finds it there. If switching fails, so does the call that follows.
class Current {
 public:
  explicit Current(const Context& context) : context_(context) {
    context.api.context_get(&previous_);
    if (previous_ != context.handle) context.api.context_set(context.handle);
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    if (previous_ != context_.handle && previous_ != nullptr) context_.api.context_set(previous_);
  }

 private:
  const Context& context_;
  ContextHandle previous_ = nullptr;
};

}  // namespace weft::cuda
