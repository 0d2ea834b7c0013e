#include "backends/cuda/nvrtc.hpp"

#include <algorithm>
#include <memory>

#include "base/format.hpp"
#include "base/process.hpp"
#include "base/toolkit.hpp"

namespace weft::cuda {
namespace {

constexpr int oldest_major = 12;

Library find_library(int newest) {
  if (const auto path = environment("WEFT_NVRTC")) {
    try {
      return Library(*path);
    } catch (const Error& error) {
      fail(ErrorCode::unsupported, "WEFT_NVRTC: {}", error.what());
    }
  }
  const std::vector<std::string> folders = cuda_library_folders();
  for (int major = newest; major >= oldest_major; --major) {
    for (const std::string& folder : folders) {
      try {
        return Library(formatted("{}libnvrtc.so.{}", folder, major));
      } catch (const Error&) {
        continue;
      }
    }
  }
  fail(ErrorCode::unsupported,
       "NVRTC was not found: no libnvrtc.so.{}{} on the library path, in CUDA_HOME or in "
       "/usr/local/cuda (WEFT_NVRTC can name the file)",
       newest, newest > oldest_major ? formatted(" or .{}", oldest_major) : "");
}

/// NVRTC loads its companion by name, which fails outside the library path unless it is already in.
void load_builtins(const std::string& nvrtc_path, int major, int minor) {
  const std::string folder = nvrtc_path.substr(0, nvrtc_path.rfind('/') + 1);
  try {
    const Library builtins(formatted("{}libnvrtc-builtins.so.{}.{}", folder, major, minor));
  } catch (const Error&) {
    return;  // It may be on the library path; if not, compiling says so.
  }
}

}  // namespace

std::string Nvrtc::Output::of(Unit unit) const {
  std::size_t length = 0;
  if (size(unit, &length) != 0 || length == 0) return {};
  std::string bytes(length, '\0');
  return get(unit, bytes.data()) == 0 ? bytes : std::string();
}

Nvrtc::Nvrtc(int newest) : library_(find_library(newest)) {
  int (*version)(int* major, int* minor) = nullptr;
  int (*count_architectures)(int* count) = nullptr;
  int (*list_architectures)(int* list) = nullptr;
  library_.bind(version, "nvrtcVersion");
  library_.bind(count_architectures, "nvrtcGetNumSupportedArchs");
  library_.bind(list_architectures, "nvrtcGetSupportedArchs");
  library_.bind(create_, "nvrtcCreateProgram");
  library_.bind(destroy_, "nvrtcDestroyProgram");
  library_.bind(compile_, "nvrtcCompileProgram");
  library_.bind(log_.size, "nvrtcGetProgramLogSize");
  library_.bind(log_.get, "nvrtcGetProgramLog");
  library_.bind(cubin_.size, "nvrtcGetCUBINSize");
  library_.bind(cubin_.get, "nvrtcGetCUBIN");
  library_.bind(ptx_.size, "nvrtcGetPTXSize");
  library_.bind(ptx_.get, "nvrtcGetPTX");

  int major = 0, minor = 0, count = 0;
  version(&major, &minor);
  version_ = 100 * major + minor;
  const std::string path = library_.path_of("nvrtcVersion");
  identity_ = formatted("NVRTC {}.{} {}", major, minor, path);
  load_builtins(path, major, minor);
  count_architectures(&count);
  architectures_.resize(count);
  list_architectures(architectures_.data());
  std::sort(architectures_.begin(), architectures_.end());
}

std::vector<std::string> Nvrtc::options_for(const std::string& target, bool fast_math) const {
  std::vector<std::string> options = {"--gpu-architecture=" + target, "--std=c++17", "-lineinfo",
                                      "--fmad=true", "--disable-warnings"};
  if (fast_math) options.insert(options.end(), {"--use_fast_math", "-DWEFT_FAST_MATH"});
  // Leaves out declarations that no kernel of ours uses, which are slow to parse.
  if (version_ >= 1204) options.emplace_back("--minimal");
  // Weft has its own cache, and NVRTC's would start the driver.
  if (version_ >= 1209) options.emplace_back("--no-cache");
  return options;
}

std::string Nvrtc::compile(const std::string& source, int architecture, bool fast_math) const {
  const auto newer = std::upper_bound(architectures_.begin(), architectures_.end(), architecture);
  if (newer == architectures_.begin()) {
    fail(ErrorCode::unsupported, "{} cannot compile for sm_{}", identity_, architecture);
  }
  const bool native = newer[-1] == architecture;
  // Only the target sm_90a has these instructions, and its code runs on no later architecture.
  const bool is_specific = source.find("wgmma.mma_async") != std::string::npos;
  const std::vector<std::string> options = options_for(
      formatted("{}_{}{}", native ? "sm" : "compute", newer[-1], is_specific ? "a" : ""),
      fast_math);
  std::vector<const char*> pointers;
  pointers.reserve(options.size());
  for (const std::string& option : options) pointers.push_back(option.c_str());

  Unit unit = nullptr;
  if (create_(&unit, source.c_str(), "weft.cu", 0, nullptr, nullptr) != 0) {
    fail(ErrorCode::out_of_memory, "NVRTC cannot start compiling");
  }
  const std::unique_ptr<Unit, int (*)(Unit*)> owner(&unit, destroy_);
  const int status = compile_(unit, static_cast<int>(pointers.size()), pointers.data());
  std::string image = status == 0 ? (native ? cubin_ : ptx_).of(unit) : "";
  if (image.empty()) {
    fail(ErrorCode::internal, "NVRTC refused the generated code (status {}):\n{}", status,
         log_.of(unit).c_str());
  }
  return image;
}

void Nvrtc::warm_up() const noexcept {
  try {
    compile("extern \"C\" __global__ void warm(float* x) { *x = expf(*x); }", architectures_.at(0),
            false);
  } catch (const std::exception&) {
    return;  // A real kernel will meet the same failure, and report it.
  }
}

}  // namespace weft::cuda
