#include "fuzz/targets.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "array/npy/header.hpp"
#include "array/npy/npy.hpp"
#include "array/npy/zip.hpp"
#include "compiler/foreign/binary.hpp"
#include "compiler/messages/table.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/sources.hpp"
#include "device/disk_cache.hpp"
#include "fuzz/seeds.hpp"
#include "support/spirv.hpp"
#include "weft/expression.hpp"

namespace weft::fuzz {
namespace {

void require(bool holds, const std::string& fault) {
  if (!holds) throw std::logic_error(fault);
}

/// A copy with no room after it, so that AddressSanitizer sees a read past its end.
std::shared_ptr<std::vector<std::byte>> exact_copy(std::string_view input) {
  const auto bytes = std::as_bytes(std::span(input));
  return std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
}

/// The input's length picks one entry point and one target, since all of them would take too long.
void read_kernel(std::string_view input, KernelOptions options) {
  SourceInfo info = inspect_source(input, options);
  std::vector<std::string>& entries = info.entries;
  entries.insert(entries.end(), info.vertex_entries.begin(), info.vertex_entries.end());
  entries.insert(entries.end(), info.fragment_entries.begin(), info.fragment_entries.end());
  if (entries.empty()) return;
  constexpr std::size_t target_count = static_cast<std::size_t>(weft::Target::hlsl) + 1;
  const auto target = static_cast<weft::Target>(input.size() % target_count);
  options.entry = entries[input.size() / target_count % entries.size()];

  const std::string code = compile_source(input, target, options);
  if (target == weft::Target::ir) {
    passes::lower(*translate_source(whole_source(input, options), options), {.validate = true});
  } else if (target == weft::Target::spirv) {
    const std::string faults = spirv_faults(foreign::words_of(code, options.file));
    require(faults.empty(), faults);
  }
}

void read_wgsl(std::string_view input) {
  read_kernel(input, {.file = "absent/kernel.wgsl", .language = Language::wgsl});
}

void read_zsl(std::string_view input) { read_kernel(input, {.language = Language::zsl}); }

/// The result stays lazy: a few characters can ask for hours of arithmetic.
void read_expression(std::string_view input) {
  // A histogram finds its edges at once, which for millions of bins would pass for a hang.
  const auto is_digit = [](char c, bool) { return c >= '0' && c <= '9'; };
  if (input.find("histogram") != input.npos &&
      std::search_n(input.begin(), input.end(), 6, true, is_digit) != input.end())
    return;
  const Variables variables = {{"a", evaluate("reshape(arange(12.0), (3, 4))")},
                               {"b", evaluate("astype(arange(4), f32)")},
                               {"i", evaluate("arange(3)")},
                               {"z", evaluate("astype(arange(4), c64)")},
                               {"x", 2.5}};
  evaluate_all(input, variables);
}

void read_array(const std::shared_ptr<std::vector<std::byte>>& file) {
  const Array array = npy::array_in(file, *file);
  const std::string header = npy::write_header(array.dtype(), array.shape());
  const std::size_t bytes = array.size() * size_of(array.dtype());
  require(bytes <= file->size(), "the array is larger than its file");
  const npy::Header again = npy::read_header(header, header.size() + bytes);
  require(again.shape == array.shape() && again.dtype == array.dtype(), "saving changes a header");
}

void read_npy(std::string_view input) { read_array(exact_copy(input)); }

/// Checksums are not verified, since hardly any changed member would get past them.
void read_npz(std::string_view input) {
  constexpr std::uint64_t most_inflated = 1 << 20;
  const auto archive = exact_copy(input);
  for (const npy::Member& member : npy::list_members(*archive)) {
    const std::span<std::byte> packed = npy::packed_bytes(*archive, member);
    auto contents = std::make_shared<std::vector<std::byte>>(packed.begin(), packed.end());
    if (member.deflated()) {
      *contents = std::vector<std::byte>(std::min(member.size, most_inflated));
      npy::inflate_into(packed, *contents);
    }
    read_array(contents);
  }
}

void read_spirv(std::string_view input) {
  const KernelOptions options{.file = "kernel.spv"};
  // Validation takes a child process, which is too slow to spend on what does not even parse.
  const foreign::Binary parsed(foreign::words_of(input, options.file), options.file);
  reflect_source(input, options);
}

/// The body of an entry, after its hash has been checked.
void read_cache_entry(std::string_view input) {
  const auto kernel = detail::CachedKernel::from_bytes(input);
  const std::string bytes = kernel.to_bytes();
  require(detail::CachedKernel::from_bytes(bytes).to_bytes() == bytes, "saving changes an entry");
  messages::Table::from_bytes(kernel.messages);
}

constexpr std::array<Target, 7> all = {{{"wgsl", read_wgsl, wgsl_seeds},
                                        {"zsl", read_zsl, zsl_seeds},
                                        {"expression", read_expression, expression_seeds},
                                        {"npy", read_npy, npy_seeds},
                                        {"npz", read_npz, npz_seeds},
                                        {"spirv", read_spirv, spirv_seeds},
                                        {"cache", read_cache_entry, cache_seeds}}};

}  // namespace

bool Target::takes(std::string_view input) const {
  try {
    read(input);
    return true;
  } catch (const Error& error) {
    require(error.code() != ErrorCode::internal, error.what());
    return false;
  }
}

std::span<const Target> targets() { return all; }

}  // namespace weft::fuzz
