#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "device/image.hpp"

namespace weft::detail {

/// How a pass uses memory. Its draws are not ordered with each other, but for their targets, so
/// memory can have only one role in it.
enum class Role : std::uint8_t { read, written, target };

/// One use of a buffer or, with a view, of a texture.
struct Touch {
  Slice slice;
  const View* view = nullptr;
  Role role = Role::read;

  bool operator==(const Touch&) const = default;
  bool overlaps(const Touch& other) const;
  /// "the buffer" or "the texture", with its label.
  std::string description() const;
};

/// All that one pass uses, kept alive until the pass is queued. It allocates only to grow.
class Resources {
 public:
  /// A state to go back to.
  struct Mark {
    std::size_t entries = 0, touches = 0;
  };

  /// Keeps `object`, which has `shared_from_this`, alive.
  template <class Object>
  void hold(const Object& object) {
    entry_of(object);
  }
  /// Holds what `touch` is of, and notes it. If an earlier use rules it out, gives that instead.
  const Touch* add(const Touch& touch);

  Mark mark() const { return {entries_.size(), touches_.size()}; }
  /// Forgets what came after `mark`. It may drop last handles, so not under the device's lock.
  void rewind(const Mark& mark);

  /// What the pass does to each allocation, or an error if one was released. Needs the lock.
  void list_uses(std::vector<Use>& uses) const;

 private:
  struct Entry {
    std::shared_ptr<const void> object;
    Block* block = nullptr;  ///< If the object is a block that has been touched.
    unsigned roles = 0;      ///< A bit for each role that it may have.
    std::size_t latest = 0;  ///< Where its last touch may be.
  };

  template <class Object>
  Entry& entry_of(const Object& object) {
    const std::uint32_t number = table_[bucket_of(&object)];
    return number != 0 ? entries_[number - 1] : insert(object.shared_from_this());
  }
  /// The bucket of the table that `object` is in, or would go in.
  std::size_t bucket_of(const void* object) const;
  Entry& insert(std::shared_ptr<const void> object);

  std::vector<Entry> entries_;
  std::vector<Touch> touches_;
  /// Open addressing, in a power of two of buckets: an entry's number from 1, or 0.
  std::vector<std::uint32_t> table_ = std::vector<std::uint32_t>(64);
};

}  // namespace weft::detail
