#include "array/scan/index_lists.hpp"

#include <cstring>
#include <span>

#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/ops.hpp"

namespace weft::arrays {
namespace {

void require_integer_list(std::string_view operation, std::string_view role, const Array& list) {
  const View& view = view_of(operation, list);
  const DType type = view.storage->dtype;
  if (!is_integer(type)) {
    fail(ErrorCode::invalid_argument, "{}: the {} must be integers, not {}", operation, role,
         name_of(type));
  }
  if (view.shape.size() != 1) {
    fail(ErrorCode::invalid_argument, "{}: the {} must have one axis, not shape {}", operation,
         role, text_of(view.shape));
  }
}

bool on_host(const Array& list) {
  const auto lock = lock_graph();
  return view_of("check", list).storage->host != nullptr;
}

// Shows each element to `visit`, as one of 64 bits. Only a u64 can be past the greatest i64.
template <class Visit>
void for_each_integer(const Array& list, Visit visit) {
  const std::size_t size = size_of(list.dtype());
  const bool has_sign = kind_of(list.dtype()) == Kind::signed_integer;
  std::int64_t position = 0;
  const auto visit_all = [&]<class Signed, class Unsigned>(std::span<const std::byte> bytes) {
    for (std::size_t start = 0; start < bytes.size(); start += sizeof(Unsigned)) {
      Unsigned bits = 0;
      std::memcpy(&bits, &bytes[start], sizeof bits);
      visit(position++, has_sign ? Number(static_cast<Signed>(bits)) : Number(bits));
    }
  };
  list.read_chunks([&](std::span<const std::byte> bytes) {
    if (size == 1) visit_all.template operator()<std::int8_t, std::uint8_t>(bytes);
    if (size == 2) visit_all.template operator()<std::int16_t, std::uint16_t>(bytes);
    if (size == 4) visit_all.template operator()<std::int32_t, std::uint32_t>(bytes);
    if (size == 8) visit_all.template operator()<std::int64_t, std::uint64_t>(bytes);
  });
}

// The last offset if all are right, and otherwise more than any can be, in one reduction.
std::uint64_t survey_offsets(const Array& offsets) {
  const Array starts = offsets[Slice{.stop = -1}], ends = offsets[Slice{1}];
  return max(where(starts < 0 || ends < starts, UINT64_MAX, astype(ends, DType::u64)))
      .item<std::uint64_t>();
}

}  // namespace

std::int64_t checked_offsets(const Array& offsets) {
  constexpr std::string_view name = "segments";
  require_integer_list(name, "offsets", offsets);
  if (offsets.size() == 0) {
    fail(ErrorCode::invalid_argument,
         "{}: the offsets have shape (0,), but need one element more than there are segments",
         name);
  }
  if (offsets.size() > 1 && !on_host(offsets)) {
    const auto last = static_cast<std::int64_t>(survey_offsets(offsets.eval()));
    if (last >= 0) return last;
  }
  std::int64_t last = 0;
  for_each_integer(offsets, [&](std::int64_t position, Number value) {
    if (value.as_signed() < 0) {
      fail(ErrorCode::invalid_argument, "{}: offsets[{}] is {}, which is out of range", name,
           position, text_of(value));
    }
    if (value.as_signed() < last) {
      fail(ErrorCode::invalid_argument,
           "{}: offsets[{}] is {}, which is less than the {} before it", name, position,
           text_of(value), last);
    }
    last = value.as_signed();
  });
  return last;
}

void check_indices(std::string_view operation, const Array& indices, std::int64_t columns) {
  require_integer_list(operation, "indices", indices);
  if (!on_host(indices) && !any(indices.eval() < 0 || indices >= columns).item<bool>()) return;
  for_each_integer(indices, [&](std::int64_t position, Number value) {
    if (value.as_signed() >= 0 && value.as_signed() < columns) return;
    fail(ErrorCode::invalid_argument, "{}: indices[{}] is {}, which is out of range for {} columns",
         operation, position, text_of(value), columns);
  });
}

}  // namespace weft::arrays
