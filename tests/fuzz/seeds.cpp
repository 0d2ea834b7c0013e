#include "fuzz/seeds.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>

#include "array/expression/functions.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "compiler/messages/record.hpp"
#include "compiler/reflect.hpp"
#include "compiler/sources.hpp"
#include "device/disk_cache.hpp"
#include "support/scratch.hpp"
#include "weft/expression.hpp"
#include "weft/npy.hpp"
#include "weft/npz.hpp"

namespace weft::fuzz {
namespace {

using Seeds = std::vector<std::string>;

Seeds sources(std::string_view extension) {
  Seeds texts;
  for (const char* folder : {"bench", "cli", "examples", "tests"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == extension) texts.push_back(read_file(entry.path()));
    }
  }
  std::ranges::sort(texts);
  return texts;
}

/// What `convert` makes of each WGSL source that stands alone and has one entry point.
Seeds from_kernels(const std::function<std::string(const std::string&)>& convert) {
  Seeds seeds;
  for (const std::string& text : wgsl_seeds()) {
    try {
      seeds.push_back(convert(text));
    } catch (const Error& error) {
      if (error.code() == ErrorCode::internal) throw;
    }
  }
  return seeds;
}

NamedArrays small_arrays() {
  return {{"matrix", evaluate("astype(reshape(arange(12), (3, 4)), f32)")},
          {"flags", evaluate("arange(5) > 2")},
          {"scalar", evaluate("astype(sum(arange(3)), c128)")},
          {"empty", evaluate("zeros((0, 7), dtype=u16)")}};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t start = text.find(from);
  return start == std::string::npos ? text : text.replace(start, from.size(), to);
}

}  // namespace

Seeds wgsl_seeds() { return sources(".wgsl"); }

Seeds zsl_seeds() { return sources(".zsl"); }

Seeds expression_seeds() {
  Seeds seeds = {"sqrt(a*a + b*b) * exp(-a) + sin(b) ** x // 2 % 3",
                 "(i << 2 | ~i & 1) ^ (i >> 1) != 0x10",
                 "a[1:, ::-2][..., None, 0] @ a.T[i, [0, 1, 2]]",
                 "c = a[a > 3]; a[0, 1:3] += 1e-3; c.sum(axis=(0,), keepdims=True), z * 2j",
                 "matmul(a, a.T, semiring='tropical').reshape(-1).astype(f16)"};
  for (const expression::Function& function : expression::functions()) {
    for (const char* arguments : {"a", "a, b", "b, i", "3, 4", "a, (1, 0)", "a, 1, axis=-1"}) {
      seeds.push_back(formatted("{}({})", function.name, arguments));
    }
  }
  return seeds;
}

Seeds npy_seeds() {
  const test::ScratchFolder folder;
  Seeds seeds;
  for (const auto& [name, array] : small_arrays()) {
    save(folder / name, array);
    seeds.push_back(read_file(folder / name));
    seeds.push_back(replaced(replaced(seeds.back(), "'<", "'>"), "False", "True "));
  }
  return seeds;
}

Seeds npz_seeds() {
  const test::ScratchFolder folder;
  Seeds seeds;
  for (const bool compressed : {false, true}) {
    save_npz(folder / "all", small_arrays(), {.compressed = compressed});
    seeds.push_back(read_file(folder / "all"));
  }
  return seeds;
}

Seeds spirv_seeds() {
  return from_kernels([](const std::string& text) { return compile_source(text, Target::spirv); });
}

Seeds cache_seeds() {
  return from_kernels([](const std::string& text) {
    const auto module = translate_source(whole_source(text, {}), {});
    detail::CachedKernel kernel{.reflection = reflect(*module), .code = "code"};
    kernel.messages = messages::record_messages(*module).to_bytes();
    return kernel.to_bytes();
  });
}

}  // namespace weft::fuzz
