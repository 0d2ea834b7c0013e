#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "backends/vulkan/argument_space.hpp"
#include "base/rounding.hpp"
#include "weft/render_pass.hpp"

namespace weft::vulkan {

/// Draws in a row between which only one value changes. A driver takes far longer to be told of
/// each than to be given a list of them, so a long run goes on as records for an indirect command:
/// the value and then the draw, each padded to 16 bytes.
class DrawRun {
 public:
  /// A shorter run would not repay the two changes of pipeline.
  static constexpr std::uint32_t least_length = 256;

  /// What the draws of a run have in common.
  struct Kind {
    std::uint32_t argument = 0;
    std::uint32_t draw_bytes = 0;  ///< In a record.

    bool operator==(const Kind&) const = default;
    bool is_indexed() const { return draw_bytes > sizeof(Draw); }
    std::uint32_t stride(std::uint32_t value_size) const {
      return round_up(value_size, step) + draw_bytes;
    }
  };
  template <class Command>
  static Kind kind_of(std::size_t argument) {
    return {static_cast<std::uint32_t>(argument), (sizeof(Command) + step - 1) / step * step};
  }

  const Kind& kind() const { return kind_; }
  std::uint32_t stride() const { return value_bytes_ + kind_.draw_bytes; }
  bool is_listing() const { return next_ != nullptr; }
  bool has_room() const { return next_ != end_; }
  /// The value of the last record.
  const std::byte* latest() const { return latest_.data(); }

  /// Starts again, with no draws.
  void reset(const Kind& kind) {
    kind_ = kind;
    length_ = 0;
    next_ = end_ = nullptr;
  }
  /// Counts a draw, and says whether it is time to start a list.
  bool count() { return ++length_ >= least_length; }
  /// Starts an empty list, for values of `size` bytes. `index_shift` is added to each first index.
  void start(ArgumentSpace& space, std::uint32_t size, std::uint32_t index_shift) {
    value_bytes_ = round_up(size, step);
    index_shift_ = index_shift;
    if (latest_.size() < value_bytes_) latest_.resize(value_bytes_);
    const ArgumentSpace::Room room = space.room(stride(), step);
    list_ = room.range;
    first_ = next_ = room.host;
    end_ = first_ + list_.size / stride() * stride();
  }

  /// `value` can be read up to the next multiple of 16.
  template <class Command>
  void add(Command draw, const std::byte* value) {
    // The list is slow to read, and quickest to write in order and with no gaps.
    std::byte *const record = next_, *const latest = latest_.data();
    const std::size_t size = value_bytes_;
    if constexpr (std::is_same_v<Command, IndexedDraw>) draw.first_index += index_shift_;
    constexpr std::size_t padded = (sizeof draw + step - 1) / step * step;
    next_ = record + size + padded;
    for (std::size_t at = 0; at < size; at += step) {
      std::memcpy(record + at, value + at, step);
      std::memcpy(latest + at, value + at, step);
    }
    std::memcpy(record + size, &draw, sizeof draw);
    std::memset(record + size + sizeof draw, 0, padded - sizeof draw);
  }

  /// Ends the list, and gives its records.
  hal::Range finish(ArgumentSpace& space) {
    list_.size = next_ - first_;
    next_ = end_ = nullptr;
    space.take(list_.size);
    return list_;
  }

 private:
  static constexpr std::uint32_t step = 16;

  Kind kind_;
  std::byte *next_ = nullptr, *end_ = nullptr, *first_ = nullptr;
  std::uint32_t length_ = 0, value_bytes_ = 0, index_shift_ = 0;
  std::vector<std::byte> latest_;
  hal::Range list_;
};

}  // namespace weft::vulkan
