#include "weft/external.hpp"

#include <cstring>
#include <utility>

#include "array/evaluation/evaluate.hpp"
#include "array/evaluation/placement.hpp"
#include "array/evaluation/write.hpp"
#include "array/graph/blocks.hpp"
#include "array/graph/elementwise.hpp"
#include "device/sharing.hpp"

namespace weft {

using namespace arrays;

namespace {

void require_host(std::string_view operation, const ExternalMemory& memory) {
  if (memory.device && memory.device.info().backend != Backend::cpu) {
    fail(ErrorCode::invalid_argument, "{}: the memory is on {}, not the host; use import_memory",
         operation, memory.device.info().id);
  }
}

}  // namespace

Array import_memory(ExternalMemory memory, const Sharing& sharing) {
  Footprint place = footprint_of("import", memory.data, memory.shape, std::move(memory.strides));
  const auto size = static_cast<std::int64_t>(size_of(memory.dtype));
  if (place.count > 0 && reinterpret_cast<std::uintptr_t>(memory.data) % size != 0) {
    fail(ErrorCode::invalid_argument, "import: address {} is not aligned for {}; import a copy",
         memory.data, name_of(memory.dtype));
  }
  auto storage = std::make_shared<Storage>(memory.dtype, place.count);
  storage->device = memory.device ? memory.device : open_device("cpu");
  storage->buffer = detail::import_bytes(
      "import", storage->device, static_cast<std::byte*>(memory.data) - place.walk.offset * size,
      storage->size_bytes(), std::move(memory.owner), memory.read_only, sharing);
  const auto lock = lock_graph();
  expose(storage);
  return make_view(std::move(storage), std::move(memory.shape), std::move(place.walk));
}

Device export_device(const Array& array) {
  const StoragePtr& storage = view_of("export", array).storage;
  const auto lock = lock_graph();
  evaluate(storage);
  if (storage->device && detail::can_share(storage->device)) return storage->device;
  if (storage->pinned) {
    fail(ErrorCode::unsupported,
         "export: the array is pinned to {}, whose memory other code cannot reach; pin a copy of "
         "it to cpu",
         storage->device.info().id);
  }
  return open_device("cpu");
}

ExternalMemory export_memory(const Array& array, const Sharing& sharing) {
  const View& view = view_of("export", array);
  Storage& storage = *view.storage;
  auto lock = lock_graph();
  const Device device = export_device(array);
  evaluate_readers(storage);
  move_to(storage, device);
  expose(view.storage);
  const RawBuffer buffer = storage.buffer;
  const std::uint64_t address = storage.address + view.walk.offset * size_of(storage.dtype);
  lock = {};
  return {.owner = detail::lend_out(buffer, sharing),
          .device = device,
          // NOLINTNEXTLINE(performance-no-int-to-ptr): devices give addresses as integers.
          .data = array.size() == 0 ? nullptr : reinterpret_cast<void*>(address),
          .dtype = storage.dtype,
          .shape = view.shape,
          .strides = view.walk.strides,
          .read_only = detail::is_read_only(buffer) || may_repeat(view.shape, view.walk.strides)};
}

Array copy_from_host(const ExternalMemory& memory) {
  require_host("copy_from_host", memory);
  const Footprint place = footprint_of("copy_from_host", memory.data, memory.shape, memory.strides);
  const auto bytes = std::make_shared<std::vector<std::byte>>();
  if (place.count > 0) {
    bytes->reserve(count_of(memory.shape) * size_of(memory.dtype));
    for_each_block(memory.shape, {0, place.walk.strides}, size_of(memory.dtype),
                   [&](std::int64_t first, std::size_t size) {
                     const std::byte* block = static_cast<const std::byte*>(memory.data) + first;
                     bytes->insert(bytes->end(), block, block + size);
                   });
  }
  return Array(HostMemory{bytes, bytes->data(), memory.dtype, memory.shape});
}

void copy_to_host(const Array& array, const ExternalMemory& memory) {
  require_host("copy_to_host", memory);
  const Footprint place = footprint_of("copy_to_host", memory.data, memory.shape, memory.strides);
  if (view_of("copy_to_host", array).shape != memory.shape) {
    fail(ErrorCode::invalid_argument, "copy_to_host: the array has shape {}, but the memory has {}",
         text_of(array.shape()), text_of(memory.shape));
  }
  if (memory.read_only) fail(ErrorCode::invalid_argument, "copy_to_host: the memory is read-only");
  if (place.count == 0) return;
  const Array source = as_type(array, memory.dtype);
  auto* const data = static_cast<std::byte*>(memory.data);
  if (is_dense(memory.shape, place.walk.strides)) {
    return source.read_bytes({data, source.size_bytes()});
  }
  std::vector<std::byte> bytes(source.size_bytes());
  source.read_bytes(bytes);
  const std::byte* next = bytes.data();
  for_each_block(memory.shape, {0, place.walk.strides}, size_of(memory.dtype),
                 [&](std::int64_t first, std::size_t size) {
                   std::memcpy(data + first, next, size);
                   next += size;
                 });
}

}  // namespace weft
