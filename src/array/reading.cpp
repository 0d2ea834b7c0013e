// Copying an array's elements to the host.

#include <algorithm>
#include <cstring>

#include "array/evaluation/evaluate.hpp"
#include "array/graph/blocks.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/view.hpp"
#include "array/streaming/stream.hpp"
#include "base/spill.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

using streaming::Sink;

// Elements that are still on the host are read there: that needs no device.
void gather(const std::byte* elements, const View& view, std::byte* out) {
  for_each_block(view.shape, view.walk, size_of(view.storage->dtype),
                 [&](std::int64_t first, std::size_t bytes) {
                   std::memcpy(out, elements + first, bytes);
                   out += bytes;
                 });
}

// So that a pass over a file, or over a streamed result, does not leave it all resident.
void forget_if_mapped(const Array& array) {
  const View& view = view_of("read_chunks", array);
  const auto lock = lock_graph();
  if (!view.storage->host || !array.contiguous()) return;
  const std::byte* first = view.storage->host.get() + view.walk.offset * size_of(array.dtype());
  forget_pages({first, array.size_bytes()});
}

void read_pieces(const Array& array, std::int64_t most, std::vector<std::byte>& piece,
                 const Sink& sink) {
  if (array.size() <= most) {
    piece.resize(array.size_bytes());
    array.read_bytes(piece);
    forget_if_mapped(array);
    sink(piece);
    return;
  }
  const std::int64_t rows = array.shape()[0];
  const std::int64_t fitting = most / (array.size() / rows);
  for (std::int64_t row = 0; row < rows; row += std::max<std::int64_t>(fitting, 1)) {
    read_pieces(fitting == 0 ? array[row] : array[Slice{row, row + fitting}], most, piece, sink);
  }
}

}  // namespace

void Array::read_bytes(std::span<std::byte> bytes) const {
  const View& view = view_of("read_bytes", *this);
  if (bytes.size() != size_bytes()) {
    fail(ErrorCode::invalid_argument, "read_bytes: {} of shape {} takes {} bytes, not {}",
         name_of(dtype()), text_of(view.shape), size_bytes(), bytes.size());
  }
  if (bytes.empty()) return;
  // The copying and the waiting are done without the lock.
  auto lock = lock_graph();
  if (const auto host = view.storage->host) {
    lock.unlock();
    gather(host.get(), view, bytes.data());
    return;
  }
  // A part of a pending array is computed by itself, and the rest stays pending.
  const bool part = view.storage->operation && size() < view.storage->count;
  const Array dense = contiguous() && !part ? *this : copy(*this);
  evaluate_to_read(view_of("read_bytes", dense).storage);
  if (view_of("read_bytes", dense).storage->host) {  // It was streamed.
    lock.unlock();
    return dense.read_bytes(bytes);
  }
  const RawBuffer buffer = dense_part(view_of("read_bytes", dense));
  lock.unlock();
  buffer.read_bytes(bytes);
}

void Array::read_chunks(const Sink& sink, std::size_t chunk_bytes) const {
  const View& view = view_of("read_chunks", *this);
  if (size() == 0) return;
  const auto most = std::clamp<std::uint64_t>(chunk_bytes / size_of(dtype()), 1, size());
  if (size() >= view.storage->count) {
    const auto lock = lock_graph();
    const auto in_chunks = [&, step = most * size_of(dtype())](std::span<const std::byte> tile) {
      for (std::size_t at = 0; at < tile.size(); at += step) {
        sink(tile.subspan(at, std::min<std::size_t>(step, tile.size() - at)));
      }
    };
    if (contiguous() && read_if_large(view.storage, in_chunks)) return;
    evaluate_to_read(view.storage);
  }
  std::vector<std::byte> piece;
  read_pieces(contiguous() ? reshape(*this, {-1}) : *this, static_cast<std::int64_t>(most), piece,
              sink);
}

void Array::read_as(DType wanted, std::span<std::byte> bytes) const {
  as_type(*this, wanted).read_bytes(bytes);
}

void Array::require_one_element() const {
  const Shape& lengths = view_of("item", *this).shape;
  if (count_of(lengths) != 1) {
    fail(ErrorCode::invalid_argument, "item: an array of shape {} is not one element",
         text_of(lengths));
  }
}

}  // namespace weft
