#include "metal/host_device.hpp"

#include <cstring>

#include "backends/check/device.hpp"
#include "backends/metal/portable/word_encoder.hpp"
#include "base/format.hpp"
#include "device/device_state.hpp"
#include "metal/host_shader.hpp"
#include "metal/workgroup.hpp"

namespace weft::metal::test {
namespace {

struct alignas(16) Triple {
  std::uint32_t x = 0, y = 0, z = 0;
};

void run_grid(const HostShader& kernel, const HostTables& tables, Triple groups) {
  const std::string& text = kernel.code().text;
  const bool cooperate = text.find("_barrier(") != text.npos ||
                         text.find("metal::simd_") != text.npos ||
                         text.find("metal::quad_") != text.npos;
  const Triple size{kernel.code().workgroup_size[0], kernel.code().workgroup_size[1],
                    kernel.code().workgroup_size[2]};
  const std::uint32_t count = size.x * size.y * size.z;
  Triple group, local, global;
  std::uint32_t index = 0, lane = 0, subgroup = 0, width = subgroup_size;
  std::uint32_t subgroups = (count + width - 1) / width;
  const std::vector<void*> arguments =
      kernel.arguments(tables, {{"threadgroups_per_grid", &groups},
                                {"threadgroup_position_in_grid", &group},
                                {"thread_position_in_threadgroup", &local},
                                {"thread_position_in_grid", &global},
                                {"thread_index_in_threadgroup", &index},
                                {"thread_index_in_simdgroup", &lane},
                                {"simdgroup_index_in_threadgroup", &subgroup},
                                {"threads_per_simdgroup", &width},
                                {"simdgroups_per_threadgroup", &subgroups}});
  const std::function<void(std::uint32_t)> invocation = [&](std::uint32_t i) {
    index = i;
    lane = i % width;
    subgroup = i / width;
    local = {i % size.x, i / size.x % size.y, i / size.x / size.y};
    global = {group.x * size.x + local.x, group.y * size.y + local.y, group.z * size.z + local.z};
    kernel.run(arguments);
  };
  for (group.z = 0; group.z < groups.z; ++group.z) {
    for (group.y = 0; group.y < groups.y; ++group.y) {
      for (group.x = 0; group.x < groups.x; ++group.x) run_workgroup(count, cooperate, invocation);
    }
  }
}

class HostEncoder final : public WordEncoder {
 public:
  void dispatch(const hal::Dispatch& dispatch) override {
    const auto& kernel = static_cast<const HostShader&>(*dispatch.program);
    tables_.set_all(kernel.code().signature, dispatch.arguments);
    run_grid(kernel, tables_, {dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]});
  }
  void dispatch_indirect(const hal::Dispatch& given, const hal::Range& groups) override {
    hal::Dispatch direct = given;
    std::memcpy(direct.groups.data(), words_of(groups), sizeof direct.groups);
    dispatch(direct);
  }

 private:
  static void* words_of(const hal::Range& range) {
    if (range.offset % word != 0 || range.size % word != 0) {
      fail(ErrorCode::internal, "{} bytes at {} are not whole words", range.size, range.offset);
    }
    return reinterpret_cast<void*>(range.handle + range.offset);
  }
  void copy_words(const hal::Range& destination, const hal::Range& source) override {
    std::memcpy(words_of(destination), words_of(source), source.size);
  }
  void fill_words(const hal::Range& destination, std::byte value) override {
    std::memset(words_of(destination), std::to_integer<int>(value), destination.size);
  }
  std::unique_ptr<hal::Program> program_of(const Code& code) override {
    return std::make_unique<HostShader>(code);
  }

  HostTables tables_;
};

class HostDevice final : public check::Device {
 public:
  explicit HostDevice(Subgroups subgroups) : check::Device({}), subgroups_(subgroups) {}

  hal::Traits traits() const override {
    hal::Traits traits = traits_of({});
    traits.code_identity.clear();  // Each run emits its kernels anew.
    return traits;
  }
  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override {
    const std::string saved = translate(*module, options, subgroups_).to_bytes();
    return {.program = std::make_unique<HostShader>(Code::from_bytes(saved))};
  }
  hal::Encoder& queue() override { return encoder_; }

 private:
  Subgroups subgroups_;
  HostEncoder encoder_;
};

Device open(Subgroups subgroups) {
  AdapterInfo info = abilities(subgroups, 1024, threadgroup_bytes);
  info.id = formatted("metal:{}", static_cast<int>(subgroups));
  info.kind = DeviceKind::software;
  info.memory_bytes = info.limits.buffer_bytes = std::uint64_t{1} << 32;
  return detail::adopt_device(info, std::make_unique<HostDevice>(subgroups));
}

}  // namespace

Device host_device(Subgroups subgroups) {
  static const Device devices[] = {open(Subgroups::native), open(Subgroups::emulated)};
  return devices[static_cast<int>(subgroups)];
}

}  // namespace weft::metal::test
