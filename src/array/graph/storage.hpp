#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "array/graph/functions.hpp"
#include "array/graph/geometry.hpp"
#include "array/graph/lock.hpp"
#include "weft/array.hpp"

// The lazy graph. Its nodes are storages: flat runs of elements, which are either there or pending.
// An array is a view of one storage, and an operation reads views of others.

namespace weft::arrays {

struct Primitive;
struct Storage;
using StoragePtr = std::shared_ptr<Storage>;

/// An argument of an operation: elements of a storage, or one number.
struct Input {
  StoragePtr storage;      ///< Null for a number.
  Walk walk;               ///< Over the operation's `extents`.
  std::uint64_t bits = 0;  ///< The number, as `encode` gives it for the type that it is taken as.
  bool table = false;      ///< Whether the operation picks its elements from all of the storage.
};

/// How to compute a pending storage, whose elements are the results in C order.
struct Operation {
  /// `positions` gives each element its own position, and has no inputs.
  enum class Form : std::uint8_t { elementwise, reduction, positions, primitive };

  Form form = Form::elementwise;
  Function function = Function::copy;
  Fold fold = Fold::sum;
  DType takes = DType::f32;        ///< The type that the inputs are converted to.
  std::uint64_t reduced_axes = 0;  ///< One bit for each axis of `shape`.
  Shape shape;                     ///< Of the result, or of a reduction's input.
  Shape extents;                   ///< `shape`, collapsed if the operation is element-wise.
  std::vector<Input> inputs;
  std::shared_ptr<const Primitive> primitive;
};

/// The elements that views share. One of `operation`, `host` and `buffer` is set, or the last two
/// if the buffer is borrowed from `host` and so cannot be written. All that can change is guarded
/// by `lock_graph`.
struct Storage {
  Storage(DType dtype, std::int64_t count);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  std::uint64_t size_bytes() const { return static_cast<std::uint64_t>(count) * size_of(dtype); }

  const DType dtype;
  const std::int64_t count;
  const std::uint64_t serial;  ///< Greater than that of every storage that the operation reads.

  std::optional<Operation> operation;
  std::shared_ptr<const std::byte> host;
  RawBuffer buffer;  ///< May be longer than the elements.
  Device device;     ///< That of `buffer`.

  bool pinned = false;
  bool exposed = false;       ///< Whether the user has `buffer` too, so that others may alias it.
  std::uint64_t address = 0;  ///< Of an exposed buffer. Any other is aligned for all accesses.
  std::vector<std::weak_ptr<Storage>> readers;  ///< Those whose operations read, or once read, it.
  std::atomic<int> views = 0;                   ///< 0 once only operations can reach it.

  // For choice/automatic.cpp.
  bool provisional = false;  ///< Whether it is on the CPU only because "auto" put it there.
  float lost_seconds = 0;    ///< By working on it, and on what it was made from, on the CPU.
  std::uint64_t visit = 0;   ///< The last search of the graph that met it.
};

/// A pending storage of `count` elements, entered among the readers of its inputs.
StoragePtr make_pending(DType dtype, std::int64_t count, Operation operation);

/// Pins `storage`, which has a buffer, and notes that the user has that buffer too.
void expose(const StoragePtr& storage);

/// Whether two storages are the same, or have buffers that overlap.
bool share_memory(const Storage& a, const Storage& b);

/// The pending storages that read the memory of `storage` directly.
std::vector<StoragePtr> pending_readers(Storage& storage);

}  // namespace weft::arrays
