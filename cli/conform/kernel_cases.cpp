#include <algorithm>
#include <deque>
#include <mutex>

#include "base/format.hpp"
#include "cli/conform/case_file.hpp"
#include "device/features.hpp"
#include "weft/compile.hpp"

namespace weft::conformance {
namespace {

void skip_if_beyond(const AdapterInfo& device, const Reflection& kernel) {
  if (!detail::missing_features(kernel.features, device.features).empty()) {
    throw Skipped("the device lacks a feature");
  }
  const auto [x, y, z] = kernel.workgroup_size;
  if (kernel.workgroup_bytes > device.limits.workgroup_bytes ||
      x * y * z > device.limits.workgroup_invocations) {
    throw Skipped("its workgroup is beyond the device's limits");
  }
}

bool is_given_by_value(const KernelCase& described, const Kernel& kernel, const std::string& name) {
  const std::vector<BindingInfo>& bindings = kernel.reflection().bindings;
  const auto binding = std::ranges::find(bindings, name, &BindingInfo::name);
  return binding != bindings.end() && binding->kind != BindingKind::storage &&
         std::ranges::count(described.buffered, name) == 0;
}

// A slice with other bytes on both sides, where a stray access would show.
class FencedBuffer {
 public:
  FencedBuffer(const Device& device, std::span<const std::byte> bytes)
      : whole_(device.allocate(bytes.size() + 2 * fence_size)),
        inside_(whole_.slice_bytes(fence_size, bytes.size())) {
    whole_.fill_bytes(fence);
    inside_.write_bytes(bytes);
  }

  const RawBuffer& inside() const { return inside_; }

  std::vector<std::byte> read(std::string_view name) const {
    const std::vector<std::byte> all = Buffer<std::byte>(whole_).read();
    for (std::size_t i = 0; i < fence_size; ++i) {
      if (all[i] != fence || all[all.size() - 1 - i] != fence) {
        throw Failure(formatted("memory next to {} was written", name));
      }
    }
    return {all.begin() + fence_size, all.end() - fence_size};
  }

 private:
  static constexpr std::size_t fence_size = 256;
  static constexpr std::byte fence{0x5a};
  RawBuffer whole_;
  RawBuffer inside_;
};

std::vector<Values> run_on(const Device& device, const KernelCase& described) {
  const Kernel kernel = device.kernel(described.source, described.options);
  // A fault is reported to whoever waits next, so only one case may have work in flight.
  static std::mutex turn;
  std::unique_lock lock(turn, std::defer_lock);
  if (device.info().backend != Backend::cpu) lock.lock();

  std::deque<FencedBuffer> inputs;
  std::deque<FencedBuffer> outputs;
  std::vector<Argument> arguments;
  for (const auto& [name, values] : described.inputs) {
    if (is_given_by_value(described, kernel, name)) {
      arguments.emplace_back(name, std::span<const std::byte>(values.bytes));
    } else {
      arguments.emplace_back(name, inputs.emplace_back(device, values.bytes).inside());
    }
  }
  for (const Output& output : described.outputs) {
    arguments.emplace_back(output.name, outputs.emplace_back(device, output.before.bytes).inside());
  }
  const auto [x, y, z] = described.groups;
  kernel.run({.groups = {x, y, z}}, arguments);
  device.wait();

  std::vector<Values> results;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Output& output = described.outputs[i];
    results.push_back({output.before.type, output.before.shape, outputs[i].read(output.name)});
  }
  return results;
}

void require_fault(const Device& device, const KernelCase& described) {
  try {
    run_on(device, described);
  } catch (const Error& error) {
    const bool named = std::string_view(error.what()).find("out of bounds") != std::string::npos;
    if (error.code() == ErrorCode::kernel_fault && named) return;
    throw;
  }
  throw Failure("an access out of bounds was not reported");
}

void check(const Device& device, const KernelCase& described) {
  skip_if_beyond(device.info(), reflect_source(described.source, described.options));
  if (described.strays && device.info().backend == Backend::check) {
    return require_fault(device, described);
  }
  const std::vector<Values> actual = run_on(device, described);
  Tolerance tolerance = described.tolerance;
  tolerance.flushes = !device.info().subnormals;
  std::vector<Values> reference;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const Output& output = described.outputs[i];
    if (!output.expected && reference.empty()) reference = run_on(reference_for(device), described);
    require_same(output.name, actual[i], output.expected ? *output.expected : reference[i],
                 tolerance, described.inputs);
  }
}

}  // namespace

Case make_case(KernelCase described) {
  std::string name = described.name;
  return {std::move(name),
          [described = std::move(described)](const Device& device) { check(device, described); }};
}

std::vector<Case> kernel_cases() {
  std::vector<Case> cases;
  for (const EmbeddedFile& file : case_files()) {
    for (KernelCase& one : parse_case_file(file)) cases.push_back(make_case(std::move(one)));
  }
  return cases;
}

}  // namespace weft::conformance
