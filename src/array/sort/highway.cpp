// Highway's sort is not stable, so it is given unsigned numbers whose equals cannot be told apart:
// the ordinals of sort_order.wgsl, and in an argsort each with its column below it.

#include "array/sort/highway.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

#include "array/sort/keys.hpp"
#include "base/threads.hpp"
#include "device/vendor.hpp"

namespace weft::arrays {
namespace {

// `hwy::uint128_t`.
struct alignas(16) Wide {
  std::uint64_t low;
  std::uint64_t high;
};

// `hwy::Sorter`, under the names that releases 1.0.3 and 1.4 both export.
class Sorter {
 public:
  struct Ascending {};
  template <class Word>
  using Sort = void (*)(const void* self, Word* words, std::size_t count, Ascending);

  struct Functions {
    explicit Functions(const Library& library) {
      library.bind(construct, "_ZN3hwy6SorterC1Ev");
      library.bind(destroy, "_ZN3hwy6Sorter6DeleteEv");
      library.bind(std::get<0>(sorts), "_ZNK3hwy6SorterclEPtmNS_13SortAscendingE");
      library.bind(std::get<1>(sorts), "_ZNK3hwy6SorterclEPjmNS_13SortAscendingE");
      library.bind(std::get<2>(sorts), "_ZNK3hwy6SorterclEPmmNS_13SortAscendingE");
      library.bind(std::get<3>(sorts), "_ZNK3hwy6SorterclEPNS_9uint128_tEmNS_13SortAscendingE");
    }

    void (*construct)(void* self) = nullptr;
    void (*destroy)(void* self) = nullptr;
    std::tuple<Sort<std::uint16_t>, Sort<std::uint32_t>, Sort<std::uint64_t>, Sort<Wide>> sorts{};
  };

  explicit Sorter(const Functions& functions) : functions_(functions) {
    functions_.construct(static_cast<void*>(&state_));
  }
  Sorter(const Sorter&) = delete;
  Sorter& operator=(const Sorter&) = delete;
  ~Sorter() { functions_.destroy(static_cast<void*>(&state_)); }

  template <class Word>
  void operator()(std::span<Word> words) const {
    std::get<Sort<Word>>(functions_.sorts)(static_cast<const void*>(&state_), words.data(),
                                           words.size(), {});
  }

 private:
  const Functions& functions_;
  void* state_ = nullptr;
};

const Sorter::Functions* highway() {
  static const auto* const loaded =
      detail::load_vendor_api<Sorter::Functions>({"libhwy_contrib.so.1"});
  return loaded;
}

// The order of keys, as in sort_order.wgsl.
template <class Key>
struct Order {
  static constexpr Key greatest = std::numeric_limits<Key>::max();
  Key sign;
  Key infinity;
  Key flip;

  Key ordinal(Key key) const {
    if (infinity == 0) return key ^ sign ^ flip;
    const Key magnitude = key & (sign - 1);
    const Key number = key >= sign ? sign - magnitude : sign + magnitude;
    return (magnitude > infinity ? greatest : number) ^ flip;
  }

  // It is right unless the key is -0 or a NaN.
  Key key_of(Key ordinal) const {
    const Key number = ordinal ^ flip;
    if (infinity == 0) return number ^ sign;
    return number >= sign ? number ^ sign : Key(0) - number;
  }
};

// Keys at any stride and any alignment.
template <class Key>
struct Row {
  const std::byte* first;
  std::int64_t stride;

  Key operator[](std::size_t column) const {
    Key key;
    std::memcpy(&key, first + static_cast<std::int64_t>(column * sizeof key) * stride, sizeof key);
    return key;
  }
};

// Sets each word from its key and its column. The compiler vectorises the first loop.
template <class Key, class Word, class Make>
void fill(Row<Key> row, std::span<Word> words, Make make) {
  if (row.stride == 1) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = make(Row<Key>{row.first, 1}[i], i);
  } else {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = make(row[i], i);
  }
}

template <class Key>
void sort_row(const Sorter& sorter, Order<Key> order, Row<Key> row, std::span<Key> sorted) {
  fill(row, sorted, [=](Key key, std::size_t) { return order.ordinal(key); });
  sorter(sorted);
  // The zeros and the NaNs are copied from the row, each in the order that they have there.
  const auto equals = [&](Key key) -> std::span<Key> {
    if (order.infinity == 0) return {};
    return std::ranges::equal_range(sorted, order.ordinal(key));
  };
  std::span<Key> zeros = equals(0), nans = equals(Order<Key>::greatest);
  for (Key& word : sorted) word = order.key_of(word);
  for (std::size_t i = 0; !zeros.empty() || !nans.empty(); ++i) {
    const Key key = row[i], magnitude = key & (order.sign - 1);
    if (magnitude != 0 && magnitude <= order.infinity) continue;
    std::span<Key>& rest = magnitude == 0 ? zeros : nans;
    rest.front() = key;
    rest = rest.subspan(1);
  }
}

template <class Key>
void argsort_row(const Sorter& sorter, Order<Key> order, Row<Key> row,
                 std::span<std::uint64_t> columns) {
  fill(row, columns,
       [=](Key key, std::size_t i) { return std::uint64_t{order.ordinal(key)} << 32 | i; });
  sorter(columns);
  for (std::uint64_t& word : columns) word &= UINT32_MAX;
}

void argsort_row(const Sorter& sorter, Order<std::uint64_t> order, Row<std::uint64_t> row,
                 std::span<std::uint64_t> columns, std::span<Wide> pairs) {
  fill(row, pairs, [=](std::uint64_t key, std::size_t i) { return Wide{i, order.ordinal(key)}; });
  sorter(pairs);
  std::ranges::transform(pairs, columns.begin(), &Wide::low);
}

// The position of the first key of a row.
std::int64_t start_of(const Placed& rows, std::int64_t line) {
  std::int64_t start = rows.walk.offset;
  for (std::size_t axis = rows.shape.size(); line != 0 && axis-- > 1;) {
    start += line % rows.shape[axis - 1] * rows.walk.strides[axis - 1];
    line /= rows.shape[axis - 1];
  }
  return start;
}

// Whether a row is the last axis, and not all of them.
bool is_along_axis(const Placed& rows, AxisSplit split) {
  return !rows.shape.empty() && rows.shape.back() == split.length;
}

template <class Key, bool indices>
void sort_rows(const Placed& rows, AxisSplit split, bool descending, const std::byte* input,
               void* output) {
  using Word = std::conditional_t<indices, std::uint64_t, Key>;
  constexpr std::int64_t keys_for_a_thread = 8192;
  const KeyBits bits = key_bits(rows.dtype);
  const Order<Key> order{Key(bits.sign), Key(bits.infinity),
                         descending ? Order<Key>::greatest : Key(0)};
  const std::int64_t stride = is_along_axis(rows, split) ? rows.walk.strides.back() : 1;
  const auto some_rows = [&](std::int64_t first, std::int64_t end) {
    const Sorter sorter(*highway());
    std::vector<Word> aside(split.inner > 1 ? split.length : 0);
    std::vector<Wide> pairs(indices && sizeof(Key) == 8 ? split.length : 0);
    for (std::int64_t line = first; line < end; ++line) {
      const Row<Key> row{input + start_of(rows, line) * sizeof(Key), stride};
      Word* result = static_cast<Word*>(output) + line / split.inner * split.length * split.inner +
                     line % split.inner;
      const std::span<Word> words(aside.empty() ? result : aside.data(), split.length);
      if constexpr (indices && sizeof(Key) == 8) {
        argsort_row(sorter, order, row, words, pairs);
      } else if constexpr (indices) {
        argsort_row(sorter, order, row, words);
      } else {
        sort_row(sorter, order, row, words);
      }
      for (std::size_t i = 0; i < aside.size(); ++i) result[i * split.inner] = aside[i];
    }
  };
  parallel_for(split.lines(), divide_up(keys_for_a_thread, split.length), some_rows);
}

template <bool indices>
auto sort_for(std::size_t key_bytes) {
  if (key_bytes == 2) return &sort_rows<std::uint16_t, indices>;
  return key_bytes == 4 ? &sort_rows<std::uint32_t, indices> : &sort_rows<std::uint64_t, indices>;
}

}  // namespace

bool suits_highway(const AdapterInfo& device, const Placed& rows, AxisSplit split, SortPlan plan) {
  // One thread takes a whole row, and does the work of about six threads of the radix sort.
  constexpr std::int64_t speed = 6, long_row = 1 << 16;
  if (device.backend != Backend::cpu) return false;
  const std::size_t bytes = size_of(rows.dtype);
  const bool has_stride = is_along_axis(rows, split) || is_dense(rows.shape, rows.walk.strides);
  // Any other way takes a row of scratch for each thread.
  const bool is_in_place =
      split.inner == 1 && (!plan.indices || (bytes < 8 && split.length <= UINT32_MAX));
  const bool pays =
      split.length <= long_row || (is_in_place && speed * split.lines() >= thread_count());
  return bytes > 1 && has_stride && pays && vendor_libraries_allowed() && highway() != nullptr;
}

void sort_with_highway(const Device& device, const Placed& rows, AxisSplit split, SortPlan plan,
                       const RawBuffer& output) {
  const std::size_t bytes = size_of(rows.dtype);
  const auto sort = plan.indices ? sort_for<true>(bytes) : sort_for<false>(bytes);
  detail::call_vendor(device, sort_name(plan.indices, rows.dtype) + ":highway",
                      {{rows.buffer}, {output, true}}, [&](std::span<const std::uint64_t> at) {
                        // NOLINTBEGIN(performance-no-int-to-ptr): they are the host's addresses.
                        sort(rows, split, plan.descending,
                             reinterpret_cast<const std::byte*>(at[0]),
                             reinterpret_cast<void*>(at[1]));
                        // NOLINTEND(performance-no-int-to-ptr)
                      });
}

}  // namespace weft::arrays
