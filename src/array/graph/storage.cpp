#include "array/graph/storage.hpp"

#include <utility>

#include "array/evaluation/evaluate.hpp"
#include "array/interop/capture.hpp"

namespace weft::arrays {
namespace {

using WeakList = std::vector<std::weak_ptr<Storage>>;

std::atomic<std::uint64_t> next_serial = 0;

// Never destroyed, as a global array may be used after `main` has returned.
WeakList& exposed_storages() {
  static auto* const list = new WeakList;
  return *list;
}

// Drops the dead entries whenever the list would grow, which is constant time on average.
void append(WeakList& list, const StoragePtr& storage) {
  if (list.size() == list.capacity()) {
    std::erase_if(list, [](const auto& entry) { return entry.expired(); });
    list.reserve(2 * list.size());
  }
  list.push_back(storage);
}

// Also drops the finished readers from `list`, so that no later write meets them again.
void add_pending(WeakList& list, std::vector<StoragePtr>& result) {
  std::erase_if(list, [&](const auto& entry) {
    StoragePtr reader = entry.lock();
    if (!reader || !reader->operation) return true;
    result.push_back(std::move(reader));
    return false;
  });
}

}  // namespace

Storage::Storage(DType dtype, std::int64_t count)
    : dtype(dtype), count(count), serial(next_serial++) {}

// Destroying a long chain must not recurse, so the outermost destructor on a thread releases the
// inputs of all those that it sets off.
Storage::~Storage() {
  thread_local std::vector<Input>* outermost = nullptr;
  if (!operation) return;
  if (outermost != nullptr) {
    for (Input& input : operation->inputs) outermost->push_back(std::move(input));
    return;
  }
  std::vector<Input>& doomed = operation->inputs;
  outermost = &doomed;
  while (!doomed.empty()) {
    const StoragePtr last = std::move(doomed.back().storage);
    doomed.pop_back();
  }
  outermost = nullptr;
}

StoragePtr make_pending(DType dtype, std::int64_t count, Operation operation) {
  const auto lock = lock_graph();
  const bool must_run = capture_inputs(operation, count);
  auto storage = std::make_shared<Storage>(dtype, count);
  storage->operation = std::move(operation);
  for (const Input& input : storage->operation->inputs) {
    if (input.storage) append(input.storage->readers, storage);
  }
  if (must_run) evaluate(storage);
  return storage;
}

void expose(const StoragePtr& storage) {
  if (storage->exposed) return;
  storage->address = storage->buffer.native_address();
  append(exposed_storages(), storage);
  storage->exposed = true;
  storage->pinned = true;
}

bool share_memory(const Storage& a, const Storage& b) {
  if (&a == &b) return true;
  if (!a.exposed || !b.exposed || a.device != b.device) return false;
  return a.address < b.address + b.size_bytes() && b.address < a.address + a.size_bytes();
}

std::vector<StoragePtr> pending_readers(Storage& storage) {
  std::vector<StoragePtr> result;
  add_pending(storage.readers, result);
  if (!storage.exposed) return result;
  for (const auto& entry : exposed_storages()) {
    const StoragePtr other = entry.lock();
    if (other && other.get() != &storage && share_memory(*other, storage)) {
      add_pending(other->readers, result);
    }
  }
  return result;
}

}  // namespace weft::arrays
