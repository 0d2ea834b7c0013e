#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "device/block.hpp"
#include "device/signature.hpp"
#include "weft/argument.hpp"

namespace weft::detail {

struct SamplerState;
struct View;

/// What a kernel or a render pipeline takes. It owns none of it.
struct Signature {
  DeviceState* device = nullptr;
  std::string_view noun;  ///< "kernel" or "pipeline".
  const Reflection* declared = nullptr;
  std::span<const Parameter> parameters;
  bool is_foreign = false;  ///< Whether reflection is silent on which samplers compare.
};

/// The named arguments of a dispatch or a draw, matched with its variables and checked.
/// bindings_assign.cpp takes them in.
class Bindings {
 public:
  /// Whether `argument` is for a variable that is declared and not used.
  bool ignores(const Argument& argument) const;
  static std::string_view name_of(const Argument& argument) { return argument.name_; }
  /// Keeps alive all that the arguments refer to.
  void retain();

  bool has_bindables() const { return has_bindables_; }
  /// Asks each `Bindable` for its memory, and says whether any answer is new.
  bool bind();
  /// Forgets those answers.
  void unbind();
  /// Tells each `Bindable` that is written.
  void report_writes() const;

  /// Calls `visit(slice, writes)` for each buffer, and for the memory of each texture.
  template <class Visit>
  void for_each_buffer(const Visit& visit) const {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].slice.block != nullptr) visit(slots_[i].slice, parameter(i).info->writes);
    }
  }
  /// An error that names the variable, if a buffer was released. Needs the lock.
  void require_live() const;

 protected:
  /// What one variable has been given: a buffer, a texture, a sampler, a `Bindable` or a value. The
  /// last two can have a buffer as well, from `bind` or `upload_values`.
  struct Slot {
    explicit Slot(std::pmr::memory_resource* memory) : value(memory) {}
    /// Forgets what was given, but for the bytes of a value.
    void clear() {
      slice = {};
      owner = nullptr;
      sampler_owner = nullptr;
      bindable = nullptr;
      retained = nullptr;
      view = nullptr;
      sampler = nullptr;
      has_value = false;
    }
    bool is_empty() const {
      return slice.block == nullptr && bindable == nullptr && sampler == nullptr && !has_value;
    }

    Slice slice;  ///< For a texture, the memory of its image.
    const View* view = nullptr;
    const SamplerState* sampler = nullptr;
    /// Of `slice` or `view`, and of `sampler`, unless the caller holds them.
    std::shared_ptr<const void> owner, sampler_owner;
    const Bindable* bindable = nullptr;
    std::shared_ptr<const Bindable> retained;
    std::pmr::vector<std::byte> value;  ///< Padded to a multiple of 16 bytes.
    std::uint64_t value_size = 0;
    bool has_value = false;
    bool changed = false;  ///< Set by each change, and cleared only by a subclass.
    /// How the `assign` in progress gives it. Members can change an earlier value; without one,
    /// they must all be there.
    enum class Given : std::uint8_t { no, whole, some_members, all_members } given = Given::no;
    std::size_t members = 0;  ///< How many it has set.
  };

  /// A copy uses the heap, whatever `memory` is.
  explicit Bindings(std::pmr::memory_resource* memory) : slots_(memory) {}

  /// Forgets all arguments, and has a slot for each of `signature`'s parameters.
  void start(const Signature& signature);
  /// Checks `arguments`, whose names are no aliases, and takes them in place of earlier ones. If
  /// `lenient`, unknown names are skipped. After an error, some slots are still marked as `given`.
  void assign_named(Arguments arguments, bool lenient);
  /// An error unless every variable has an argument.
  void require_all() const;
  /// Asks the `Bindable` of one slot for its memory, and says whether the answer is new.
  bool bind(std::size_t index);
  /// Gives a buffer to each value that needs one.
  void upload_values();
  /// An error if a texture that is written overlaps another.
  void require_apart() const;
  void require_live(std::size_t index) const;
  /// The argument as a driver takes it. It points into the slot.
  hal::Argument lower(std::size_t index) const;

  const Parameter& parameter(std::size_t index) const { return signature_.parameters[index]; }
  /// The variable that `name` is, or is a member of; the number of slots if there is none.
  std::size_t find(std::string_view name) const;
  [[noreturn]] void refuse(std::string_view name, std::string_view reason) const;

  Signature signature_;
  std::pmr::vector<Slot> slots_;

 private:
  [[noreturn]] void refuse_unknown(std::string_view name) const;
  [[noreturn]] void refuse_elsewhere(std::size_t index, const DeviceState& device,
                                     std::string_view what) const;
  void assign_whole(std::size_t index, const Argument& argument);
  void assign_handle(std::size_t index, const Argument& argument);
  void assign_member(std::size_t index, const Argument& argument);
  void assign_value(std::size_t index, const Layout& layout, std::uint64_t offset,
                    const Argument& argument);
  std::uint64_t value_size(const Layout& layout, const Argument& argument) const;
  void require_members(std::size_t index, Arguments arguments, std::size_t given) const;
  void require_fit(std::size_t index, const Slice& slice) const;

  bool has_bindables_ = false;
};

}  // namespace weft::detail
