#include "device/self_test.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "device/access.hpp"
#include "device/disk_cache.hpp"
#include "device/own_kernels.hpp"

namespace weft::detail {
namespace {

constexpr std::uint32_t group = 64, count = 3 * group, shift = 2;
/// The words on each side of a slice, which no kernel may see or change.
constexpr std::uint32_t margin = 64;

/// In the order of self_test.wgsl.
constexpr std::array<std::string_view, 7> subjects = {
    "arguments",        "workgroup memory", "workgroup atomics", "integer arithmetic",
    "float arithmetic", "bounds checks",    "workgroup scans"};

/// The conformance suite has run on the hardware of these (docs/backends.md). OpenCL's drivers
/// differ too much for one to speak for the others.
bool is_proven(Backend backend) {
  return backend == Backend::cuda || backend == Backend::vulkan || backend >= Backend::cpu;
}

std::int32_t input_at(std::uint32_t i) {
  return i < count ? static_cast<std::int32_t>(i * 37 % 201) - 100 : 0;
}

std::array<std::int64_t, subjects.size()> expected_at(std::uint32_t i) {
  const std::int64_t x = input_at(i);
  const std::uint32_t first = i / group * group;
  std::int64_t sum = 0;
  for (std::uint32_t other = first; other <= i; ++other) sum += input_at(other);
  return {x + shift + count,
          input_at(first + group - 1 - i % group),
          group,
          x % 7 + x + (x >> shift),
          x >> 1,
          input_at(i + 1),
          sum};
}

/// The first subject with a wrong result; empty if there is none.
std::string_view find_fault(const Device& device) {
  std::vector<std::int32_t> values(count + 2 * margin, -1);
  for (std::uint32_t i = 0; i < count; ++i) values[margin + i] = input_at(i);
  const Buffer<std::int32_t> input = device.upload(values);
  if (input.read() != values) return "transfers";
  const std::uint64_t words = count * subjects.size();
  const Buffer<std::uint32_t> output = device.buffer<std::uint32_t>(words + 2 * margin);
  const Buffer<std::uint32_t> total = device.buffer<std::uint32_t>(1);
  device.kernel(embedded_text(device_kernels(), "self_test.wgsl"), {.file = "self_test.wgsl"})
      .run({.threads = count}, {{"params.zero", 0},
                                {"params.scale", {0, 0, 0.5}},
                                {"params.shift", shift},
                                {"input", input.slice(margin, count)},
                                {"total", total},
                                {"output", output.slice(margin, words)}});

  const std::vector<std::uint32_t> found = output.read();
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto expected = expected_at(i);
    for (std::size_t k = 0; k < subjects.size(); ++k) {
      const std::uint32_t word = found[margin + i * subjects.size() + k];
      if (word != static_cast<std::uint32_t>(expected[k])) return subjects[k];
    }
  }
  for (std::uint32_t i = 0; i < margin; ++i) {
    if (found[i] != 0 || found[margin + words + i] != 0) return "bounds checks";
  }
  return total.read()[0] == count * (count - 1) / 2 ? "" : "atomics";
}

Hash verdict_key(const Device& device) {
  const AdapterInfo& info = device.info();
  ByteWriter writer;
  writer(std::string_view("self-test"), info.backend, info.name, info.driver,
         Access::state(device)->queue.traits().code_identity,
         std::string_view(compiler_identity()));
  return hash_of(writer.take());
}

}  // namespace

void require_trusted(const Device& device) {
  const AdapterInfo& info = device.info();
  if (is_proven(info.backend)) return;
  std::optional<DiskCache> disk;
  if (const std::optional<std::string> folder = cache_folder()) disk.emplace(*folder);
  const Hash key = verdict_key(device);
  std::optional<CachedKernel> verdict = disk ? disk->load(key) : std::nullopt;
  if (!verdict) {
    // An error may pass, as a shortage of memory does, so it is no verdict.
    try {
      verdict = CachedKernel{.code = std::string(find_fault(device))};
    } catch (const Error& error) {
      fail(ErrorCode::device_not_found, "{} failed its self-test: {}", info.id, error.what());
    }
    if (disk) disk->store(key, *verdict);
  }
  if (verdict->code.empty()) return;
  fail(ErrorCode::device_not_found,
       "{0} failed its self-test of {1}; `weft conform --device {0}` says more", info.id,
       verdict->code);
}

}  // namespace weft::detail
