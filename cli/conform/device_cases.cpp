#include <algorithm>
#include <numeric>

#include "base/format.hpp"
#include "cli/conform/suite.hpp"
#include "cli/conform/values.hpp"

namespace weft::conformance {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::string_view scale_source = R"(
  var<storage> src: array<u32>;
  var<storage, read_write> dst: array<u32>;
  var<uniform> factor: u32;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&dst) { dst[id.x] = src[id.x] * factor + arrayLength(&src); }
  })";

Words counting(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

void slices(const Device& device) {
  const auto buffer = device.upload(counting(8));
  device.kernel(scale_source)
      .run({.threads = 64},
           {{"src", buffer.slice(1, 3)}, {"dst", buffer.slice(5, 2)}, {"factor", 10}});
  require_words("buffer", buffer.read(), {0, 1, 2, 3, 4, 13, 23, 7});
}

void aliased_bindings(const Device& device) {
  const Kernel kernel = device.kernel(R"(
    var<storage> src: array<u32>;
    var<storage, read_write> dst: array<u32>;
    @compute @workgroup_size(1) fn main() {
      for (var i = 1u; i < 4u; i++) { dst[i] = src[i - 1u] + src[1] + 1u; }
    })");
  const auto buffer = device.upload(Words{5, 0, 0, 0});
  kernel.run({.groups = 1}, {{"src", buffer}, {"dst", buffer}});
  require_words("buffer", buffer.read(), {5, 6, 13, 20});
}

void copies_and_fills(const Device& device) {
  const auto buffer = device.upload(counting(8));
  buffer.slice(1, 4).copy_from(buffer.slice(0, 4));
  buffer.slice(5, 2).copy_from(buffer.slice(6, 2));
  buffer.slice_bytes(1, 2).fill_bytes(std::byte{0xff});
  require_words("buffer", buffer.read(), {0xffff00, 0, 1, 2, 3, 6, 7, 7});
}

void large_transfers(const Device& device) {
  // More than any one staging buffer, and no multiple of one.
  const Words words = counting(20'000'003);
  const auto copy = device.buffer<std::uint32_t>(words.size());
  copy.copy_from(device.upload(words));
  const Words back = copy.read();
  if (back != words) require_words("copy", back, words);
}

void reused_memory_is_zeroed(const Device& device) {
  for (int turn = 0; turn < 3; ++turn) {
    const auto buffer = device.buffer<std::uint32_t>(1001);
    require_words("buffer", buffer.read(), Words(1001));
    buffer.fill_bytes(std::byte{0xff});
  }
}

void dependent_dispatches(const Device& device) {
  const Kernel kernel = device.kernel(scale_source);
  Words expected = counting(1000);
  auto buffer = device.upload(expected);
  for (int turn = 0; turn < 50; ++turn) {
    // Each input is dropped while the work that reads it is still queued.
    const auto next = device.buffer<std::uint32_t>(1000, {.zeroed = false});
    kernel.run({.threads = 1000}, {{"src", buffer}, {"dst", next}, {"factor", 3}});
    buffer = next;
    for (std::uint32_t& word : expected) word = word * 3 + 1000;
  }
  require_words("buffer", buffer.read(), expected);
}

void futures(const Device& device) {
  const auto buffer = device.upload(Words{1, 2});
  const Future<Words> earlier = buffer.read_async();
  buffer.write_async(Words{3, 4}).wait();
  const Future<Words> later = buffer.read_async();
  buffer.fill_bytes(std::byte{0});
  require_words("later", later.get(), {3, 4});
  require_words("earlier", earlier.get(), {1, 2});
}

void replay(const Device& device) {
  const Kernel kernel = device.kernel(scale_source);
  const auto first = device.upload(Words{1, 2});
  const auto middle = device.buffer<std::uint32_t>(2);
  const auto last = device.buffer<std::uint32_t>(2);
  const auto result = device.buffer<std::uint32_t>(3);
  CommandList list = device.record();
  list.fill(result, std::byte{1});
  const std::size_t opening =
      list.run(kernel, {.threads = 2}, {{"src", first}, {"dst", middle}, {"factor", 2}});
  list.run(kernel, {.threads = 2}, {{"src", middle}, {"dst", last}, {"factor", 3}});
  list.copy(result.slice(0, 2), last);

  list.replay();
  const Future<Words> as_recorded = result.read_async();
  list.replay({{"factor", 10}});
  const Future<Words> with_scalar = result.read_async();
  list.set(opening, {{"src", device.upload(Words{5, 6, 7})}});
  list.replay();
  require_words("as recorded", as_recorded.get(), {14, 20, 0x01010101});
  require_words("with a new scalar", with_scalar.get(), {122, 222, 0x01010101});
  require_words("with a new buffer", result.read(), {532, 632, 0x01010101});
}

void mapped_memory(const Device& device) {
  const auto src = device.buffer<std::uint32_t>(3, {.memory = Memory::upload});
  const auto dst = device.buffer<std::uint32_t>(3, {.memory = Memory::readback});
  const Kernel kernel = device.kernel(scale_source);
  for (const std::uint32_t value : {7U, 9U}) {
    std::ranges::fill(src.map(), value);
    kernel.run({.threads = 3}, {{"src", src}, {"dst", dst}, {"factor", 2}});
    require_words("dst", dst.map(), Words(3, value * 2 + 3));
  }
}

void zero_sizes(const Device& device) {
  const Kernel kernel = device.kernel(scale_source);
  const auto empty = device.upload(Words{});
  const auto buffer = device.upload(Words{1, 2});
  empty.copy_from(buffer.slice(2, 0));
  empty.fill_bytes(std::byte{1});
  kernel.run({.threads = 64}, {{"src", buffer}, {"dst", empty}, {"factor", 2}});
  kernel.run({.threads = 0}, {{"src", buffer}, {"dst", buffer}, {"factor", 2}});
  kernel.run({.groups = {1, 0}}, {{"src", buffer}, {"dst", buffer}, {"factor", 2}});
  device.record().replay();
  require_words("empty", empty.read(), {});
  require_words("buffer", buffer.read(), {1, 2});
}

void split_grid_replayed(const Device& device) {
  const Kernel kernel = device.kernel(R"(
    var<storage, read_write> dst: array<u32>;
    @compute @workgroup_size(1)
    fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
      dst[group.z] += group.z + groups.z;
    })");
  constexpr std::uint32_t count = 66'000;
  const auto buffer = device.buffer<std::uint32_t>(count);
  CommandList list = device.record();
  list.run(kernel, {.groups = {1, 1, count}}, {{"dst", buffer}});
  list.replay();
  Words expected = counting(count);
  for (std::uint32_t& word : expected) word += count;
  require_words("buffer", buffer.read(), expected);
}

void beyond_four_gibibytes(const Device& device) {
  constexpr std::uint64_t count = (std::uint64_t{1} << 32) + 8;
  if (device.info().kind != DeviceKind::discrete_gpu || device.info().memory_bytes < 4 * count) {
    throw Skipped("it needs a GPU with 16 GiB");
  }
  const Kernel kernel = device.kernel(R"(
    var<storage, read_write> dst: array<u8>;
    @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3<u64>) {
      if id.x < arrayLength64(&dst) { dst[id.x] += u8(id.x >> 32u) + u8(id.x) + 1; }
    })");
  const RawBuffer bytes = device.allocate(count);
  kernel.run({.threads = count}, {{"dst", bytes}});
  const Buffer<std::uint32_t> words(bytes);
  require_words("start", words.slice(0, 1).read(), {0x04030201});
  require_words("end", words.slice(count / 4 - 3, 3).read(), {0x00fffefd, 0x05040302, 0x09080706});
}

void timestamps(const Device& device) {
  const RawBuffer buffer = device.allocate(std::uint64_t{1} << 24);
  const Timestamp start = device.timestamp();
  buffer.fill_bytes(std::byte{1});
  const double elapsed = device.timestamp().milliseconds_since(start);
  if (!(elapsed > 0)) throw Failure(formatted("a fill of 16 MiB took {} ms", elapsed));
}

}  // namespace

std::vector<Case> device_cases() {
  return {
      {"device/slices", slices},
      {"device/aliased_bindings", aliased_bindings},
      {"device/copies_and_fills", copies_and_fills},
      {"device/large_transfers", large_transfers},
      {"device/reused_memory_is_zeroed", reused_memory_is_zeroed},
      {"device/dependent_dispatches", dependent_dispatches},
      {"device/futures", futures},
      {"device/replay", replay},
      {"device/mapped_memory", mapped_memory},
      {"device/zero_sizes", zero_sizes},
      {"device/split_grid_replayed", split_grid_replayed},
      {"device/beyond_four_gibibytes", beyond_four_gibibytes},
      {"device/timestamps", timestamps},
  };
}

}  // namespace weft::conformance
