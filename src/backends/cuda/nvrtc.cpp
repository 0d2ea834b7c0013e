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
  library_.bind(add_expression_, "nvrtcAddNameExpression");
  library_.bind(mangled_name_, "nvrtcGetLoweredName");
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

Nvrtc::Product Nvrtc::run(const Request& request, int architecture, bool is_generated) const {
  const auto newer = std::upper_bound(architectures_.begin(), architectures_.end(), architecture);
  if (newer == architectures_.begin()) {
    fail(ErrorCode::unsupported, "{} cannot compile for sm_{}", identity_, architecture);
  }
  const bool native = newer[-1] == architecture;
  // Only the target sm_90a has these instructions, and its code runs on no later architecture.
  const bool is_specific = request.text.find("wgmma.mma_async") != std::string::npos;
  const std::string target = formatted("--gpu-architecture={}_{}{}", native ? "sm" : "compute",
                                       newer[-1], is_specific ? "a" : "");
  std::vector<const char*> options = {target.c_str(), "--std=c++17", "-lineinfo", "--fmad=true",
                                      "--disable-warnings"};
  if (request.fast_math) options.insert(options.end(), {"--use_fast_math", "-DWEFT_FAST_MATH"});
  // Leaves out declarations that no kernel of ours uses, which are slow to parse.
  if (version_ >= 1204 && is_generated) options.push_back("--minimal");
  // Weft has its own cache, and NVRTC's would start the driver.
  if (version_ >= 1209) options.push_back("--no-cache");
  for (const std::string& option : request.options) options.push_back(option.c_str());
  std::vector<const char*> names, texts;
  for (const auto& [name, text] : request.headers) {
    names.push_back(name);
    texts.push_back(text);
  }

  Unit unit = nullptr;
  if (create_(&unit, request.text.c_str(), request.file.c_str(), static_cast<int>(names.size()),
              texts.data(), names.data()) != 0) {
    fail(ErrorCode::out_of_memory, "NVRTC cannot start compiling");
  }
  const std::unique_ptr<Unit, int (*)(Unit*)> owner(&unit, destroy_);
  for (const std::string& expression : request.expressions)
    add_expression_(unit, expression.c_str());
  const int status = compile_(unit, static_cast<int>(options.size()), options.data());
  if (status != 0) return {.log = formatted("{}(status {})", log_.of(unit).c_str(), status)};
  Product product{true, (native ? cubin_ : ptx_).of(unit), is_generated ? "" : ptx_.of(unit)};
  for (const std::string& expression : request.expressions) {
    const char* name = "";
    mangled_name_(unit, expression.c_str(), &name);
    product.names.emplace_back(name);
  }
  return product;
}

std::string Nvrtc::compile(const std::string& source, int architecture, bool fast_math) const {
  Product product = run({"weft.cu", source, fast_math}, architecture, true);
  if (!product.image.empty()) return std::move(product.image);
  fail(ErrorCode::internal, "NVRTC refused the generated code:\n{}", product.log);
}

Nvrtc::Product Nvrtc::build(const Request& request, int architecture) const {
  return run(request, architecture, false);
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
