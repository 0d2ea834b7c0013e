// An argsort works within less scratch than its input takes. The columns go back and forth between
// the two halves of the output, which has eight bytes for each, and are widened at the end. Keys
// are sorted a word at a time, and each pass leaves behind the byte that it has used.

#include "array/sort/argsort.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "array/evaluation/kernel_table.hpp"
#include "array/schedule/schedule.hpp"
#include "array/sort/radix.hpp"
#include "base/rounding.hpp"

namespace weft::arrays {
namespace {

// One value for each key.
struct Plane {
  RawBuffer buffer;
  DType dtype = DType::u8;
};

class Argsort {
 public:
  Argsort(const Device& device, const Placed& rows, AxisSplit split, bool descending,
          const RawBuffer& output)
      : device_(device),
        input_{rows, descending},
        split_(split),
        output_(output),
        passes_(device, rows, split, true),
        key_bytes_(size_of(rows.dtype)),
        slot_bytes_(round_up(split.count(), run_bytes)),
        scratch_(allocate_scratch(device, (key_bytes_ - 1) * slot_bytes_)) {}

  void run() {
    if (key_bytes_ == 1) {
      passes_.count(input_, output_);
      return move(input_, {}, {output_, DType::i64}, {}, true);
    }
    place_columns();
    if (key_bytes_ == 2) {
      pass(input_, {}, columns_[0], {in_scratch(0, DType::u8)});
      pass(digits_of(in_scratch(0, DType::u8)), columns_[0], columns_[1], {}, true);
    } else {
      sort_by_word(input_, {}, key_bytes_ == 4);
    }
    if (key_bytes_ == 8) sort_by_word(digits_of(gather_high_words()), columns_[1], true);
    if (passes_.column() == DType::u32) widen_columns();
  }

 private:
  // Where the rest of each key goes: its next bytes, and then the last two of its word.
  struct Rest {
    Plane next{};
    Plane high{};
  };

  std::uint64_t bytes_of(DType type) const { return split_.count() * size_of(type); }

  Plane in_scratch(int slot, DType type) const {
    return {scratch_.slice_bytes(slot * slot_bytes_, bytes_of(type)), type};
  }

  Digits digits_of(const Plane& plane) const {
    return {dense_elements(plane.buffer, plane.dtype, split_.count())};
  }

  void place_columns() {
    const DType type = passes_.column();
    const std::uint64_t bytes = bytes_of(type);
    const bool share = type == DType::u32;
    columns_[0] = {share ? output_.slice_bytes(0, bytes) : allocate_scratch(device_, bytes), type};
    columns_[1] = {output_.slice_bytes(share ? bytes : 0, bytes), type};
  }

  // The second pass moves the high bytes and then the columns, as there is no room for both at
  // once.
  void sort_by_word(const Digits& word, const Plane& columns, bool is_last) const {
    const Plane byte = in_scratch(0, DType::u8);
    const bool is_tight = key_bytes_ == 4;
    const Plane high =
        is_tight ? Plane{columns_[1].buffer.slice_bytes(0, bytes_of(DType::u16)), DType::u16}
                 : in_scratch(1, DType::u16);
    const Plane moved_high = in_scratch(is_tight ? 1 : 3, DType::u16);
    pass(word, columns, columns_[0], {byte, high});
    passes_.count(digits_of(byte), moved_high.buffer);
    move(digits_of(byte), high, moved_high, {});
    move(digits_of(byte), columns_[0], columns_[1], {});
    pass(digits_of(moved_high), columns_[1], columns_[0], {byte});
    pass(digits_of(byte), columns_[0], columns_[1], {}, is_last);
  }

  void pass(const Digits& digits, const Plane& from, const Plane& to, const Rest& rest,
            bool is_last = false) const {
    // The upper half of the output may start within a run.
    const bool is_upper = &to == &columns_[1] && to.dtype == DType::u32;
    const std::uint64_t bytes = bytes_of(to.dtype);
    const std::uint64_t gap = is_upper ? std::min(round_up(bytes, run_bytes) - bytes, bytes) : 0;
    passes_.count(digits, to.buffer.slice_bytes(gap, bytes - gap));
    move(digits, from, to, rest, is_last);
  }

  // With nothing to move `from`, each key takes along its own column.
  void move(const Digits& digits, const Plane& from, const Plane& to, const Rest& rest,
            bool is_last = false) const {
    // A kernel is given something for each of its variables, whether or not it uses it.
    const auto bound = [&](const Plane& plane) { return plane.buffer ? &plane.buffer : &unused_; };
    passes_.move(digits, {alias_line("Load", name_of(from.buffer ? from.dtype : passes_.column())) +
                              alias_line("Staged", name_of(passes_.column())) +
                              alias_line("Result", name_of(to.dtype)) +
                              switch_line("LOADED", bool(from.buffer)) +
                              switch_line("KEEPS_NEXT", bool(rest.next.buffer)) +
                              switch_line("KEEPS_HIGH", bool(rest.high.buffer)),
                          "sort_loads.wgsl",
                          {{"loads", *bound(from)},
                           {"sorted_loads", to.buffer},
                           {"next_bytes", *bound(rest.next)},
                           {"high_bytes", *bound(rest.high)}},
                          is_last});
  }

  Plane gather_high_words() const {
    Plane words = in_scratch(3, DType::u32);
    const Sequence keys(input_.keys);
    const IndexType index = passes_.index();
    const Prelude prelude = key_source(keys, index, {input_.keys.dtype, input_.descending}) +
                            alias_line("Column", name_of(passes_.column())) +
                            constant_line("GROUP", group_);
    keys.dispatch(library_kernel(device_, name(), prelude, {"sort_gather.wgsl"}),
                  divide_up(split_.count(), group_), index, {index(split_.length), 32},
                  {{"columns", columns_[1].buffer}, {"words", words.buffer}});
    return words;
  }

  // The first half of what is left has room before the rest. The last part goes through scratch.
  void widen_columns() const {
    const Kernel kernel = library_kernel(
        device_, name(),
        alias_line("Index", name_of(passes_.index().dtype())) + constant_line("GROUP", group_),
        {"sort_widen.wgsl"});
    for (std::uint64_t done = 0, all = split_.count(); done < all;) {
      const bool fits = 4 * (all - done) <= scratch_.size_bytes();
      const std::uint64_t count = fits ? all - done : (all - done) / 2;
      RawBuffer columns = columns_[1].buffer.slice_bytes(4 * done, 4 * count);
      if (fits) {
        const RawBuffer copy = scratch_.slice_bytes(0, 4 * count);
        copy.copy_from(std::exchange(columns, copy));
      }
      kernel.run({.groups = divide_up(static_cast<std::int64_t>(count), 4 * group_)},
                 {{"columns", columns}, {"output", output_.slice_bytes(8 * done, 8 * count)}});
      done += count;
    }
  }

  std::string name() const { return sort_name(true, input_.keys.dtype); }

  const Device& device_;
  Digits input_;
  AxisSplit split_;
  const RawBuffer& output_;
  RadixPasses passes_;
  std::size_t key_bytes_;
  std::uint64_t slot_bytes_;  // Of a plane of single bytes.
  RawBuffer scratch_;
  RawBuffer unused_ = allocate_scratch(device_, 0);
  std::int64_t group_ = scan_tuning_for(device_.info()).plain_group;
  std::array<Plane, 2> columns_;
};

}  // namespace

void launch_radix_argsort(const Device& device, const Placed& rows, AxisSplit split,
                          bool descending, const RawBuffer& output) {
  Argsort(device, rows, split, descending, output).run();
}

}  // namespace weft::arrays
