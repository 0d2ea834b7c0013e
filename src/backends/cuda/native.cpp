#include "backends/cuda/native.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "backends/cuda/signature.hpp"
#include "base/format.hpp"
#include "base/toolkit.hpp"
#include "compiler/foreign/cuda_declarations.hpp"

namespace weft::cuda {
namespace {

constexpr std::uint32_t usual_block_size = 256;
constexpr std::uint64_t most_parameter_bytes = 4096;

// NVRTC has the functions of these headers built in, and can read none of the host's.
constexpr const char* standard_headers[] = {"assert.h",
                                            "cassert",
                                            "cfloat",
                                            "climits",
                                            "cmath",
                                            "cstddef",
                                            "cstdint",
                                            "cstdio",
                                            "cstdlib",
                                            "cuda.h",
                                            "float.h",
                                            "limits.h",
                                            "math.h",
                                            "stddef.h",
                                            "stdint.h",
                                            "stdio.h",
                                            "stdlib.h",
                                            "cuda_runtime.h",
                                            "device_launch_parameters.h"};
constexpr const char* standard_header = R"(
#ifndef WEFT_STANDARD_HEADER
#define WEFT_STANDARD_HEADER
#define WEFT_TYPES                                               \
  typedef signed char int8_t; typedef unsigned char uint8_t;     \
  typedef short int16_t; typedef unsigned short uint16_t;        \
  typedef int int32_t; typedef unsigned uint32_t;                \
  typedef long int64_t; typedef unsigned long uint64_t;          \
  typedef long intptr_t; typedef unsigned long uintptr_t;        \
  typedef long ptrdiff_t; typedef unsigned long size_t;
WEFT_TYPES
namespace std { WEFT_TYPES }
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define M_PI 3.14159265358979323846
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#endif
#endif
)";

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::uint32_t take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" ,"), text.size()));
  std::uint32_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  return number;
}

// An entry is "file(line): error: text", and after some more lines the source's and a caret.
[[noreturn]] void refuse(const Source& source, std::string_view log) {
  for (std::string_view rest = log; !rest.empty();) {
    const std::string_view entry = take_line(rest);
    const std::size_t close = entry.find("): "), open = entry.rfind('(', close);
    const std::size_t label = entry.find("error", close);
    if (label == entry.npos || open == entry.npos || label > entry.find(": ", close + 3)) continue;
    const std::string_view text =
        entry.substr(std::min(entry.find(": ", label), entry.size() - 2) + 2);
    const auto file = std::filesystem::path(entry.substr(0, open)).lexically_normal();
    for (std::uint32_t index = 0; index <= source.imports.size(); ++index) {
      if (std::filesystem::path(source.at({.file = index}).file).lexically_normal() != file)
        continue;
      std::string_view digits = entry.substr(open + 1), caret;
      while (!rest.empty() && !caret.ends_with('^')) caret = take_line(rest);
      const std::uint32_t column = caret.ends_with('^') && caret.size() > 2 ? caret.size() - 2 : 1;
      fail_at(source, {take_number(digits), column, index}, text);
    }
    fail_at(source, {1, 1}, entry);
  }
  fail_at(source, {1, 1}, log);
}

Nvrtc::Request request_for(const Source& source, const KernelOptions& options) {
  const std::string_view text = source.text;
  if (const std::size_t zero = text.find('\0'); zero != text.npos) {
    const auto line = static_cast<std::uint32_t>(std::ranges::count(text.substr(0, zero), '\n'));
    fail_at(source, {line + 1, 1}, "unexpected byte 0x00");
  }
  Nvrtc::Request request{.file = source.file,
                         .text = std::string(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)),
                         .fast_math = options.fast_math};
  for (const std::string& define : options.defines) request.options.push_back("-D" + define);
  for (const std::string& folder : cuda_library_folders()) {
    if (!folder.ends_with("/lib/")) continue;
    const std::string root = folder.substr(0, folder.size() - 4);
    request.options.insert(request.options.end(),
                           {formatted("-I{}include", root), formatted("-I{}include/cccl", root)});
  }
  for (const char* name : standard_headers) request.headers.emplace_back(name, standard_header);
  return request;
}

/// The most threads that `__launch_bounds__` allows a kernel, or 0.
std::uint32_t launch_bound(std::string_view ptx, const std::string& entry) {
  ptx.remove_prefix(std::min(ptx.find(formatted(".entry {}(", entry)), ptx.size()));
  ptx = ptx.substr(0, ptx.find('{'));
  constexpr std::string_view directive = ".maxntid";
  const std::size_t at = ptx.find(directive);
  ptx.remove_prefix(at == ptx.npos ? ptx.size() : at + directive.size());
  return take_number(ptx);
}

bool uses_dynamic_shared(std::string_view ptx, const std::string& entry) {
  const std::size_t start = std::min(ptx.find(formatted(".entry {}(", entry)), ptx.size());
  const std::string_view body = ptx.substr(start, ptx.find("\n}", start) - start);
  for (std::string_view rest = ptx; !rest.empty();) {
    std::string_view line = take_line(rest);
    if (!line.starts_with(".extern .shared")) continue;
    line = line.substr(0, line.find('['));
    if (body.find(formatted("{};", line.substr(line.rfind(' ')))) != body.npos) return true;
  }
  return false;
}

// Names from the text are trusted only if there is one for each parameter.
void name_parameters(std::vector<BindingInfo>& bindings, const std::vector<BindingInfo>& written) {
  std::set<std::string> seen;
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    std::string& name = bindings[index].name;
    if (written.size() == bindings.size()) name = written[index].name;
    while (name.empty() || !seen.insert(name).second) name += formatted("arg{}", index);
  }
}

Code compile_source(const Nvrtc& nvrtc, const hal::NativeCode& native, int architecture) {
  Reflection& kernel = native.reflection;
  if (native.split_grid) {
    fail(ErrorCode::limit_exceeded,
         "kernel '{}': the grid exceeds the device's limit for one launch, and a kernel in CUDA "
         "cannot be split",
         kernel.entry);
  }
  Nvrtc::Request request = request_for(native.source, native.options);
  request.text += "\n" + signature_templates();
  request.expressions = {kernel.entry, signature_expression(kernel.entry)};
  Nvrtc::Product product = nvrtc.build(request, architecture);
  if (!product.succeeded) refuse(native.source, product.log);
  const std::string& entry = product.names[0];
  std::vector<BindingInfo> bindings = read_signature(product.names[1]);
  name_parameters(bindings, kernel.bindings);
  kernel.bindings = std::move(bindings);
  for (const BindingInfo& binding : kernel.bindings) {
    if (binding.layout.size <= most_parameter_bytes) continue;
    fail(ErrorCode::limit_exceeded, "kernel '{}': '{}' exceeds the limit of {} bytes for a value",
         kernel.entry, binding.name, most_parameter_bytes);
  }

  const std::uint32_t bound = launch_bound(product.ptx, entry);
  auto& [x, y, z] = kernel.workgroup_size;
  if (native.options.block_size[0] == 0) x = bound != 0 ? bound / y / z : usual_block_size;
  if (bound != 0 && (x == 0 || x * y * z > bound)) {
    fail(ErrorCode::invalid_argument,
         "kernel '{}': its __launch_bounds__ allow {} threads in a block", kernel.entry, bound);
  }
  if (native.options.overrides.empty() && uses_dynamic_shared(product.ptx, entry)) {
    fail(ErrorCode::invalid_argument,
         "kernel '{}' has an extern __shared__ array: give its size as the override '{}'",
         kernel.entry, foreign::shared_bytes_override);
  }
  Code code{.block = kernel.workgroup_size,
            .dynamic_shared_bytes = static_cast<std::uint32_t>(kernel.workgroup_bytes),
            .entry = entry,
            .image = std::move(product.image)};
  code.takes_lengths = false;
  return code;
}

}  // namespace

std::string prepare(ir::Module& module, const hal::ProgramOptions& options,
                    std::string_view profile) {
  constexpr int oldest_architecture = 70;
  if (profile == "cuda") return translate(module, options, oldest_architecture).to_bytes();
  std::string_view digits = profile.substr(3);
  return compile(Nvrtc(), module, options, static_cast<int>(take_number(digits))).to_bytes();
}

std::optional<Code> compile_native(const Nvrtc& nvrtc, const hal::NativeCode& native,
                                   int architecture) {
  if (native.form == hal::NativeCode::Form::cuda)
    return compile_source(nvrtc, native, architecture);
  if (native.profile == formatted("sm_{}", architecture)) return Code::from_bytes(native.bytes);
  if (native.profile != "cuda") return std::nullopt;
  Code code = Code::from_bytes(native.bytes);
  code.image = nvrtc.compile(code.image, architecture, native.options.fast_math);
  return code;
}

void check_native(const Nvrtc& nvrtc, const Source& source, const KernelOptions& options) {
  constexpr int usual_architecture = 90;
  const Nvrtc::Product product = nvrtc.build(request_for(source, options), usual_architecture);
  if (!product.succeeded) refuse(source, product.log);
}

}  // namespace weft::cuda
