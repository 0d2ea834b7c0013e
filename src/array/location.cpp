#include "array/location.hpp"

#include <unordered_set>
#include <vector>

#include "array/choice/automatic.hpp"
#include "array/graph/view.hpp"
#include "weft/ops.hpp"

namespace weft::arrays {

Device settled_device_of(const Array& array) {
  const Storage& root = *view_of("device", array).storage;
  const auto lock = lock_graph();
  if (!root.operation) return settled_device(root);
  const Storage* largest = nullptr;
  std::unordered_set<const Storage*> seen;
  for (std::vector<const Storage*> waiting{&root}; !waiting.empty();) {
    const Storage& storage = *waiting.back();
    waiting.pop_back();
    if (storage.pinned) return storage.device;
    if (settled_device(storage) && (!largest || storage.size_bytes() > largest->size_bytes())) {
      largest = &storage;
    }
    if (!storage.operation) continue;
    for (const Input& input : storage.operation->inputs) {
      if (input.storage && seen.insert(input.storage.get()).second) {
        waiting.push_back(input.storage.get());
      }
    }
  }
  return largest != nullptr ? largest->device : Device();
}

Device expected_device(const Array& array) {
  const Device device = settled_device_of(array);
  return device ? device : default_device();
}

Array copy_on(const Array& array, const Device& device) {
  const Array result = copy(array);
  // Evaluated on `device`, the copy would draw its input there.
  if (settled_device_of(array)) result.eval();
  return result.pin(device);
}

Array to_device(const Array& array, const Device& device) {
  return settled_device_of(array) == device ? array : copy_on(array, device);
}

}  // namespace weft::arrays
