#include "metal/host_shader.hpp"

#include <sstream>
#include <utility>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/library.hpp"
#include "base/process.hpp"
#include "base/subprocess.hpp"

namespace weft::metal::test {
namespace {

alignas(16) std::byte spare[256];

struct Parameter {
  std::string type;
  std::string attribute;
};

/// Source that C++ can take, and the parameters of its entry point.
struct Adapted {
  std::string text;
  std::vector<Parameter> parameters;
};

// The emitter gives each of these a line of its own.
Adapted adapt(const std::string& source) {
  constexpr std::string_view shared = "  alignas(16) threadgroup ";
  Adapted adapted;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line); adapted.text += line + '\n') {
    const std::size_t attribute = line.find(" [[");
    if (line.starts_with(shared)) {
      const std::size_t name = line.rfind(' ');
      line = formatted(
          "  threadgroup {0}& {1} = *(threadgroup {0}*)stand_in_threadgroup(sizeof({0}));",
          line.substr(shared.size(), name - shared.size()),
          line.substr(name + 1, line.size() - name - 2));
    } else if (line.starts_with("    ") && attribute != line.npos) {
      adapted.parameters.push_back({line.substr(4, line.rfind(' ', attribute - 1) - 4),
                                    line.substr(attribute + 3, line.find("]]") - attribute - 3)});
    }
  }
  return adapted;
}

// OpenCL keeps tables in `__global`, and unlike Metal it gives `T{}` an address space, which the
// other side of a guarded load lacks.
std::string for_opencl(const std::string& source) {
  std::string text = "template <class T> T stand_in_zero() { return T{}; }\n";
  std::istringstream lines(adapt(source).text);
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    if (line.starts_with("constant ")) line.replace(0, 8, "__global const");
    const std::size_t colon = line.rfind(" : ");
    if (colon == line.npos || !line.ends_with("{};")) continue;
    line = formatted("{} : stand_in_zero<{}>();", line.substr(0, colon),
                     line.substr(colon + 3, line.size() - colon - 6));
  }
  return text;
}

std::string caller_of(const Code& code, const std::vector<Parameter>& parameters) {
  std::string call;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    std::string type = parameters[i].type;
    if (type.ends_with('&')) type.pop_back();
    call += formatted("{}{}arguments[{}]", i == 0 ? "" : ", ",
                      type.ends_with('*') ? "(" + type + ")" : "*(" + type + "*)", i);
  }
  const bool has_result = code.text.find("struct Outputs") != std::string::npos;
  return formatted("extern \"C\" void run(void* const* arguments, void* result) {{ {}{}({}); }}\n",
                   has_result ? "*(Outputs*)result = " : "", code.entry, call);
}

bool run_compiler(const std::string& compiler, const TemporaryFolder& folder,
                  const std::string& text, const std::string& flags) {
  const std::string file = folder.path() + "/shader.metal";
  write_file(file, text);
  Command command{.arguments = {compiler, "-I", WEFT_STAND_IN}, .timeout_seconds = 600};
  std::istringstream words(flags);
  for (std::string word; words >> word;) command.arguments.push_back(word);
  command.arguments.insert(command.arguments.end(), {file, "-o", folder.path() + "/shader.so"});
  return run_command(command).failure.empty();
}

constexpr const char* as_cpp =
    "-x c++ -std=c++14 -fsigned-char -Wno-attributes -Werror=return-type -Werror=narrowing";

}  // namespace

HostTables::HostTables() : Tables({reinterpret_cast<std::uintptr_t>(spare), 0, sizeof spare}) {}

void HostTables::set_buffer(const hal::Range& range, std::uint32_t slot) {
  if (range.size == 0) fail(ErrorCode::internal, "an empty range was bound");
  buffers_.at(slot) = reinterpret_cast<void*>(use_by_address(range, false));
}

void HostTables::set_bytes(const void* bytes, std::uint64_t size, std::uint32_t slot) {
  if (size > most_value_bytes) fail(ErrorCode::internal, "a value has {} bytes", size);
  const auto* first = static_cast<const std::byte*>(bytes);
  values_.at(slot).assign(first, first + size);
  buffers_[slot] = values_[slot].data();
}

void HostTables::set_view(const hal::View& /*view*/, std::uint32_t /*slot*/) {
  fail(ErrorCode::internal, "the stand-in has no textures");
}

void HostTables::set_sampler(const hal::Sampler& /*sampler*/, std::uint32_t /*slot*/) {
  fail(ErrorCode::internal, "the stand-in has no samplers");
}

std::uint64_t HostTables::use_by_address(const hal::Range& range, bool /*writes*/) {
  return range.handle + range.offset;
}

HostShader::HostShader(Code code) : code_(std::move(code)) {
  const Adapted adapted = adapt(code_.text);
  for (const Parameter& parameter : adapted.parameters) attributes_.push_back(parameter.attribute);
  const TemporaryFolder folder;
  const std::string flags = formatted(
      "{} -O0 -shared -fPIC -pipe -ffp-contract=off -fvisibility-inlines-hidden -Wl,-Bsymbolic "
      "-fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all {}",
      as_cpp, WEFT_LINKER_FLAGS);
  if (!run_compiler(WEFT_COMPILER, folder, adapted.text + caller_of(code_, adapted.parameters),
                    flags)) {
    fail(ErrorCode::internal, "the source of '{}' does not compile", code_.entry);
  }
  Library(folder.path() + "/shader.so").bind(run_, "run");
}

std::vector<void*> HostShader::arguments(const HostTables& tables, const Inputs& inputs) const {
  std::vector<void*> found;
  found.reserve(attributes_.size());
  for (const std::string& attribute : attributes_) {
    found.push_back(attribute.starts_with("buffer(")
                        ? tables.buffer(std::stoul(attribute.substr(7)))
                        : inputs.at(attribute));
  }
  return found;
}

bool is_full() { return environment("WEFT_FULL_TESTS") == "metal"; }

bool compiles(const std::string& text) {
  return run_compiler(WEFT_COMPILER, {}, adapt(text).text, formatted("{} -fsyntax-only", as_cpp));
}

std::string find_clang() {
  const std::string clang = environment("WEFT_CLANG").value_or("clang++-19");
  return run_command({.arguments = {clang, "--version"}}).failure.empty() ? clang : "";
}

bool keeps_address_spaces(const std::string& clang, const std::string& text) {
  return run_compiler(clang, {}, for_opencl(text),
                      "-x clcpp -cl-std=clc++1.0 -cl-no-stdinc --target=spir64 -fsyntax-only -w");
}

}  // namespace weft::metal::test
