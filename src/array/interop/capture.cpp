#include "array/interop/capture.hpp"

#include <memory>

#include "array/evaluation/placement.hpp"
#include "device/sharing.hpp"

namespace weft::arrays {
namespace {

thread_local int running_at_once = 0;

bool may_change(const Input& input) {
  return input.storage && input.storage->exposed && detail::may_change(input.storage->buffer);
}

StoragePtr snapshot_of(const Storage& shared) {
  auto copy = std::make_shared<Storage>(shared.dtype, shared.count);
  copy->device = shared.device;
  copy->pinned = true;
  copy->buffer = allocate_for(shared, shared.device);
  copy->buffer.slice_bytes(0, shared.size_bytes())
      .copy_from(shared.buffer.slice_bytes(0, shared.size_bytes()));
  return copy;
}

}  // namespace

bool capture_inputs(Operation& operation, std::int64_t count) {
  bool reads_shared = false;
  std::int64_t shared = 0;
  for (const Input& input : operation.inputs) {
    if (!may_change(input)) continue;
    reads_shared = true;
    shared += input.storage->count;
  }
  if (!reads_shared || running_at_once > 0) return false;
  // A broadcast, such as all pairs of two vectors, may fit in memory only if it is fused.
  if (operation.form != Operation::Form::elementwise || count / 2 <= shared) return true;
  for (Input& input : operation.inputs) {
    if (may_change(input)) input.storage = snapshot_of(*input.storage);
  }
  return false;
}

RunsAtOnce::RunsAtOnce() { ++running_at_once; }

RunsAtOnce::~RunsAtOnce() { --running_at_once; }

}  // namespace weft::arrays
