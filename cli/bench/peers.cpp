#include "cli/bench/peers.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <sstream>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::benchmark {
namespace {

using Fields = std::vector<std::string>;

struct PeerProgram {
  std::string name;  ///< For a Python peer, also its first argument.
  std::string file;
  std::vector<std::string_view> works;
};

std::vector<PeerProgram> peer_programs(Backend backend) {
  if (backend == Backend::vulkan) {
    return {{"raw Vulkan", "vulkan_peer", {"relay", "draws"}},
            {"wgpu-native", "wgpu_peer", {"relay", "draws"}}};
  }
  const std::vector<std::string_view> kernels{"nbody", "matmul", "stencil", "histogram",
                                              "mandelbrot"};
  if (backend == Backend::opencl) return {{"opencl", "opencl_peer.py", kernels}};
  if (backend == Backend::cpu) {
    const std::vector<std::string_view> all{"add",      "chain",    "chain_sum",  "sum",
                                            "distance", "row_sums", "column_sums"};
    std::vector<std::string_view> of_numpy = all;
    of_numpy.insert(of_numpy.end(), {"chain_files", "small_add"});
    return {{"numpy", "cpu_peers.py", of_numpy},
            {"numexpr", "cpu_peers.py", all},
            {"jax", "cpu_peers.py", all},
            {"torch", "cpu_peers.py", all},
            {"numpy", "shape_peers.py", {"shape"}},
            {"cpu_jax", "shape_peers.py", {"shape"}},
            {"cpu_torch", "shape_peers.py", {"shape"}},
            {"numpy", "product_peers.py", {"product_f32", "product_f64"}},
            {"numpy.fft", "signal_peers.py", {"fft", "fft_c128", "fft_f64"}},
            {"pocl", "opencl_peer.py", kernels}};
  }
  const std::vector<std::string_view> arrays{"add",         "chain",     "distance", "row_sums",
                                             "column_sums", "logsumexp", "softmax",  "argmax"};
  return {{"CUDA C++",
           "cuda_peer",
           {"copy", "sum", "min", "nbody", "matmul", "stencil", "histogram", "launches", "scan",
            "sort", "argsort", "segment_min"}},
          {"torch", "array_peers.py", arrays},
          {"jax", "array_peers.py", arrays},
          {"cupy", "array_peers.py", arrays},
          {"torch", "shape_peers.py", {"shape"}},
          {"jax", "shape_peers.py", {"shape"}},
          {"cupy", "shape_peers.py", {"shape"}},
          {"cufft", "signal_peers.py", {"fft"}},
          {"conv2d", "signal_peers.py", {"convolve"}},
          {"torch",
           "product_peers.py",
           {"product_f32", "product_f64", "product_f16", "product_bf16", "product_tf32",
            "product_relu", "product_tropical"}},
          {"torch", "job_peers.py", {"stream"}},
          {"jax", "product_peers.py", {"product_tropical"}}};
}

std::optional<std::string> find_peer(const std::string& file) {
  const std::string program = program_path();
  const std::string beside = program.substr(0, program.rfind('/'));
  std::vector<std::string> folders{beside, beside + "/../bench/peers"};
  if (const auto given = environment("WEFT_BENCH_PEERS")) folders = {*given};
  for (const std::string& folder : folders) {
    if (std::ranges::count(list_files(folder), file, &FileEntry::name) != 0) {
      return folder + "/" + file;
    }
  }
  return std::nullopt;
}

CommandResult run_peer(const PeerProgram& peer, const AdapterInfo& device,
                       std::span<Result* const> asked) {
  const bool python = peer.file.ends_with(".py");
  const std::optional<std::string> path = find_peer(peer.file);
  if (!path) {
    return {.failure =
                formatted("{} was not found; {}set WEFT_BENCH_PEERS to its folder", peer.file,
                          python ? "" : "build the target weft_" + peer.file + ", or ")};
  }
  Command command{.arguments = {*path}, .timeout_seconds = 600};
  if (python) {
    command.arguments = {environment("WEFT_BENCH_PYTHON").value_or("python3"), *path, peer.name};
  }
  const bool by_name = device.backend == Backend::vulkan || device.backend == Backend::opencl;
  command.arguments.push_back(by_name ? device.name : device.id.substr(device.id.find(':') + 1));
  for (const Result* result : asked) {
    if (command.arguments.back() != result->row.work) command.arguments.push_back(result->row.work);
  }
  std::fputs(formatted("peer {}\n", peer.name).c_str(), stderr);
  return run_command(command);
}

std::vector<Fields> split_lines(const std::string& output) {
  std::vector<Fields> lines;
  std::istringstream text(output);
  for (std::string line; std::getline(text, line);) {
    Fields& fields = lines.emplace_back();
    std::istringstream parts(line);
    for (std::string field; std::getline(parts, field, '\t');) fields.push_back(field);
    fields.resize(4);
  }
  return lines;
}

}  // namespace

void add_peer_output(std::string_view program, const CommandResult& run,
                     std::span<Result* const> asked) {
  const std::vector<Fields> lines = split_lines(run.output);
  std::map<std::string, std::string> versions;
  std::string silence = run.failure.empty() ? "it printed no time" : run.failure;
  for (const Fields& line : lines) {
    if (line[0] == "version") versions[line[1]] = line[2];
    if (line[0] == "absent") silence = line[1];
  }
  for (Result* result : asked) {
    bool answered = false;
    for (const Fields& line : lines) {
      if (line[2] != result->row.work) continue;
      answered = true;
      const double time = line[0] == "time" ? std::strtod(line[3].c_str(), nullptr) : 0;
      if (time > 0) {
        result->peers.push_back({line[1], versions[line[1]], time});
      } else {
        result->unavailable.push_back(formatted("{} on {}: {}", line[1], line[2], line[3]));
      }
    }
    if (!answered) result->unavailable.push_back(formatted("{}: {}", program, silence));
    std::ranges::sort(result->peers, {}, &PeerTime::milliseconds);
  }
}

void measure_peers(const AdapterInfo& device, std::span<Result> results) {
  for (const PeerProgram& peer : peer_programs(device.backend)) {
    std::vector<Result*> asked;
    for (Result& result : results) {
      const std::string& work = result.row.work;
      if (std::ranges::count(peer.works, work.substr(0, work.find(':'))) != 0) {
        asked.push_back(&result);
      }
    }
    if (!asked.empty()) add_peer_output(peer.name, run_peer(peer, device, asked), asked);
  }
}

}  // namespace weft::benchmark
