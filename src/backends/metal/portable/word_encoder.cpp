#include "backends/metal/portable/word_encoder.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "compiler/language.hpp"
#include "compiler/sources.hpp"

namespace weft::metal {
namespace {

/// Of bytes.wgsl.
constexpr std::uint64_t bytes_per_workgroup = 256;
constexpr std::uint64_t bytes_per_dispatch = 1 << 29;

Code byte_kernel(const std::string& entry) {
  const KernelOptions options{.entry = entry, .file = "bytes.wgsl"};
  const auto module = translate_source(
      whole_source(embedded_text(driver_kernels(), options.file), options), options);
  return translate(*module, {}, Subgroups::native);
}

hal::Range part_of(const hal::Range& range, std::uint64_t first, std::uint64_t size) {
  return {range.handle, range.offset + first, size};
}

hal::Argument bytes_of(const hal::Range& range) {
  return {.buffer = range, .runtime_sized = true, .length = range.size};
}

}  // namespace

void WordEncoder::copy(const hal::Range& destination, const hal::Range& source) {
  const bool is_aligned = destination.offset % word == 0 && source.offset % word == 0;
  const std::uint64_t whole = is_aligned ? source.size - source.size % word : 0;
  if (whole != 0) copy_words(part_of(destination, 0, whole), part_of(source, 0, whole));
  run_on_bytes(destination, &source, {}, whole);
}

void WordEncoder::fill(const hal::Range& destination, std::byte value) {
  const std::uint64_t size = destination.size;
  const std::uint64_t whole = destination.offset % word == 0 ? size - size % word : 0;
  if (whole != 0) fill_words(part_of(destination, 0, whole), value);
  run_on_bytes(destination, nullptr, value, whole);
}

void WordEncoder::run_on_bytes(const hal::Range& destination, const hal::Range* source,
                               std::byte value, std::uint64_t first) {
  std::unique_ptr<hal::Program>& program = source != nullptr ? byte_copy_ : byte_fill_;
  const std::array<std::byte, 16> padded = {value};
  for (; first < destination.size; first += bytes_per_dispatch) {
    if (program == nullptr) program = program_of(byte_kernel(source != nullptr ? "copy" : "fill"));
    const std::uint64_t size = std::min(bytes_per_dispatch, destination.size - first);
    const std::array<hal::Argument, 2> arguments = {
        bytes_of(part_of(destination, first, size)),
        source != nullptr ? bytes_of(part_of(*source, first, size))
                          : hal::Argument{.buffer = {.size = 4}, .value = padded.data()}};
    const auto groups = static_cast<std::uint32_t>((size - 1) / bytes_per_workgroup + 1);
    dispatch({program.get(), {groups, 1, 1}, arguments});
  }
}

}  // namespace weft::metal
