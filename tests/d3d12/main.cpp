// Tests of the Direct3D 12 driver, beyond the conformance suite. It is a program for Windows, which
// scripts/full/wine runs, and has no GoogleTest because MinGW's packages have none. An argument
// chooses the cases whose names contain it.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <numeric>
#include <thread>
#include <utility>

#include "array/evaluation/kernel_table.hpp"
#include "backends/d3d12/device.hpp"
#include "base/console.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "base/library.hpp"
#include "base/process.hpp"
#include "cli/conform/case_file.hpp"
#include "compiler/sources.hpp"
#include "device/self_test.hpp"

namespace weft::conformance {
namespace {

using Words = std::vector<std::uint32_t>;

Words counting(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

void require_error(ErrorCode code, std::string_view words, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code && std::string_view(error.what()).find(words) != words.npos) return;
    throw;
  }
  throw Failure(formatted("there was no error about {}", words));
}

d3d12::Adapter first_adapter() { return d3d12::describe(d3d12::list_adapters().at(0)); }

void long_fills_keep_to_their_bytes(const Device& device) {
  for (const std::size_t start : {0, 1, 259}) {
    for (const std::size_t size : {65'536, 65'537, 300'002}) {
      std::vector<std::byte> expected(start + size + 7, std::byte{1});
      const auto buffer = device.upload(expected);
      buffer.slice_bytes(start, size).fill_bytes(std::byte{9});
      std::ranges::fill(std::span(expected).subspan(start, size), std::byte{9});
      if (buffer.read() != expected) throw Failure(formatted("{} bytes from {}", size, start));
    }
  }
}

void long_copies_work_within_one_buffer(const Device& device) {
  constexpr std::size_t half = 2'500'001;
  Words expected = counting(2 * half);
  const auto buffer = device.upload(expected);
  buffer.slice(half, half).copy_from(buffer.slice(0, half));
  std::copy_n(expected.begin(), half, expected.begin() + half);
  require_words("buffer", buffer.read(), expected);
}

constexpr std::string_view add_source = R"(
  var<storage, read_write> total: u32;
  var<uniform> term: u32;
  @compute @workgroup_size(1) fn main() { total = total * 3 + term; })";

void arguments_outlast_the_reuse_of_command_lists(const Device& device) {
  const Kernel kernel = device.kernel(add_source);
  const auto total = device.buffer<std::uint32_t>(1);
  std::uint32_t expected = 0;
  for (std::uint32_t term = 0; term < 20'000; ++term) {
    kernel.run({.groups = 1}, {{"total", total}, {"term", term}});
    expected = expected * 3 + term;
  }
  require_words("total", total.read(), {expected});
}

void threads_share_the_queue(const Device& device) {
  const Kernel kernel = device.kernel(add_source);
  Words results(4);
  std::vector<std::jthread> threads;
  for (std::uint32_t term = 0; term < results.size(); ++term) {
    threads.emplace_back([&, term] {
      const auto total = device.buffer<std::uint32_t>(1);
      for (int turn = 0; turn < 4; ++turn) {
        kernel.run({.groups = 1}, {{"total", total}, {"term", term}});
        results[term] = total.read()[0];
      }
    });
  }
  threads.clear();
  require_words("results", results, {0, 40, 80, 120});
}

void timestamps_outgrow_one_heap(const Device& device) {
  std::vector<Timestamp> moments;
  while (moments.size() < 1100) moments.push_back(device.timestamp());
  for (std::size_t i = 1; i < moments.size(); ++i) {
    if (moments[i].milliseconds_since(moments[i - 1]) < 0) throw Failure("time ran backwards");
  }
  if (!(moments.back().milliseconds_since(moments[0]) > 0)) throw Failure("no time passed");
}

void a_kernel_takes_31_buffers(const Device& device) {
  const Kernel kernel = device.kernel(R"(
    struct Row { value: u32 }
    var<storage, read_write> rows: binding_array<Row>;
    @compute @workgroup_size(1) fn main() { rows[0].value += rows[30].value; })");
  std::vector<RawBuffer> rows;
  while (rows.size() < 31) rows.push_back(device.upload(Words(1, rows.size() + 1)));
  kernel.run({.groups = 1}, {{"rows", rows}});
  require_words("the first row", Buffer<std::uint32_t>(rows[0]).read(), {32});
  rows.push_back(device.allocate(4));
  require_error(ErrorCode::limit_exceeded, "has 32 buffers",
                [&] { kernel.run({.groups = 1}, {{"rows", rows}}); });
}

void a_missing_feature_is_named(const Device& device) {
  require_error(ErrorCode::unsupported, "atomic_int64", [&] {
    device.kernel(R"(var<storage, read_write> count: atomic<u64>;
                     @compute @workgroup_size(1) fn main() { atomicAdd(&count, 1); })");
  });
}

void saved_code_loads_unless_it_is_cut_short(const Device& /*device*/) {
  d3d12::Device driver(first_adapter());
  const std::string code =
      driver.compile(translate_source(whole_source(add_source, {}), {}), {}).code;
  if (driver.load(code) == nullptr) throw Failure("whole code was refused");
  for (const std::size_t size : {std::size_t{0}, code.size() / 2, code.size() - 1}) {
    if (driver.load(code.substr(0, size)) != nullptr) throw Failure("part of it was taken");
  }
}

void libraries_come_from_the_path_and_not_the_working_folder(const Device& /*device*/) {
  namespace fs = std::filesystem;
  const fs::path before = fs::current_path();
  const fs::path folder = fs::temp_directory_path() / "weft-libraries";
  fs::create_directories(folder);
  write_file((folder / "planted.dll").generic_string(),
             read_file(Library("dxil.dll").path_of("DxcCreateInstance")));
  fs::current_path(folder);
  require_error(ErrorCode::unsupported, "cannot load planted.dll", [] { Library("planted.dll"); });
  fs::current_path(before);
  set_environment("PATH", (environment("PATH").value_or("") + ";" + folder.string()).c_str());
  if (Library("planted.dll").find("DxcCreateInstance") == nullptr) throw Failure("no symbol");
}

void branches_on_constants_and_votes_compile(const Device& device) {
  const auto counts = device.buffer<std::uint32_t>(2);
  const Kernel kernel = device.kernel(R"(
    diagnostic(off, subgroup_uniformity);
    var<storage, read_write> counts: array<u32>;
    const ON = true;
    @compute @workgroup_size(64) fn main(@builtin(subgroup_id) group: u32) {
      var count = 0u;
      for (var turn = group; turn < 3; turn++) { count += subgroupAdd(1u); }
      if ON { if subgroupElect() { counts[group] = count; } }
    })");
  kernel.run({.groups = 1}, {{"counts", counts}});
  require_words("counts", counts.read(), {96, 64});
}

// Wine 8 cannot run what DXC makes, but DXC validates it, and signs only what passes.
void require_signed(const d3d12::Adapter& adapter, const std::string& source,
                    const KernelOptions& options) {
  const Reflection kernel = reflect_source(source, options);
  if (kernel.features.atomic_int64 || kernel.features.atomic_f64 ||
      kernel.workgroup_bytes > emit::hlsl_workgroup_bytes) {
    throw Skipped("it needs what HLSL lacks");
  }
  hal::ProgramOptions how{.unchecked = options.unchecked};
  // The device layer gives a large uniform in a buffer.
  for (std::size_t index = 0; index < kernel.bindings.size(); ++index) {
    if (kernel.bindings[index].layout.size > 4096) how.variant.buffer_mask |= 1ULL << index;
  }
  const auto module = translate_source(whole_source(source, options), options);
  const std::string shader = compile(adapter, *module, how).shader;
  if (shader.find("DXIL") == shader.npos || shader.substr(4, 16) == std::string(16, '\0')) {
    throw Failure("the result is not signed DXIL");
  }
}

std::vector<Case> dxc_cases(std::string_view filter) {
  const d3d12::Adapter adapter{.compiler = d3d12::load_dxc()};
  std::vector<Case> cases;
  const auto add = [&](const std::string& name, const std::string& source, KernelOptions options) {
    cases.push_back(
        {"dxc/" + name, [=](const Device&) { require_signed(adapter, source, options); }});
  };
  for (const EmbeddedFile& file : case_files()) {
    for (const KernelCase& one : parse_case_file(file)) add(one.name, one.source, one.options);
  }
  if (!filter.empty() && !filter.starts_with("dxc/array")) return cases;
  const Device device = open_device("d3d12");
  run_cases(device, array_cases(), "", [](const std::string&) {});
  for (const arrays::KernelSource& source : arrays::known_sources(device)) {
    add("array/" + source.file, source.text, {.entry = source.entry, .file = source.file});
  }
  return cases;
}

int run(std::string_view filter) {
  const Device device = open_device("d3d12");
  std::vector<Case> cases = {
      {"driver/long_fills_keep_to_their_bytes", long_fills_keep_to_their_bytes},
      {"driver/long_copies_work_within_one_buffer", long_copies_work_within_one_buffer},
      {"driver/arguments_outlast_the_reuse_of_command_lists",
       arguments_outlast_the_reuse_of_command_lists},
      {"driver/threads_share_the_queue", threads_share_the_queue},
      {"driver/timestamps_outgrow_one_heap", timestamps_outgrow_one_heap},
      {"driver/a_kernel_takes_31_buffers", a_kernel_takes_31_buffers},
      {"driver/a_missing_feature_is_named", a_missing_feature_is_named},
      {"driver/saved_code_loads_unless_it_is_cut_short", saved_code_loads_unless_it_is_cut_short},
      {"driver/libraries_come_from_the_path_and_not_the_working_folder",
       libraries_come_from_the_path_and_not_the_working_folder},
      {"driver/branches_on_constants_and_votes_compile", branches_on_constants_and_votes_compile},
      {"driver/passes_the_self_test", detail::require_trusted}};
  for (Case& one : dxc_cases(filter)) cases.push_back(std::move(one));
  const auto print = [](const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
  };
  const Totals totals = run_cases(device, cases, filter, print);
  print(totals.text());
  return totals.failed == 0 && totals.passed > 0 ? 0 : 1;
}

}  // namespace
}  // namespace weft::conformance

int main(int count, char** words) {
  try {
    return weft::conformance::run(count > 1 ? words[1] : "");
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
