#include "device/kernel_state.hpp"

#include <algorithm>
#include <optional>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/reflect.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "device/disk_cache.hpp"
#include "device/features.hpp"

namespace weft::detail {
namespace {

/// Past this many, the kernels that nothing else refers to are dropped from memory.
constexpr std::size_t most_kernels = 4096;

Hash source_key(std::string_view source, const KernelOptions& options) {
  ByteWriter writer;
  writer(hash_of(source), options.entry, options.file, options.fast_math, options.overrides.size());
  for (const auto& [name, value] : options.overrides) {
    writer(name, value.kind(), value.as_unsigned(), value.as_real());
  }
  for (const std::string& name : options.unchecked) writer(name);
  return hash_of(writer.take());
}

Hash code_key(const Hash& source, const hal::Variant& variant, const hal::Traits& traits) {
  ByteWriter writer;
  writer(source, variant.long_arrays, variant.split_grid, variant.aliased, variant.buffer_mask,
         traits.code_identity, traits.argument_bytes, std::string_view(compiler_identity()));
  return hash_of(writer.take());
}

/// `variant`, with a bit for each uniform that is too large to pass directly.
hal::Variant with_large_values(hal::Variant variant, const std::vector<Parameter>& parameters) {
  for (std::size_t i = 0; i < std::min(parameters.size(), hal::Variant::mask_bits); ++i) {
    if (parameters[i].needs_buffer && parameters[i].info->kind != BindingKind::storage) {
      variant.buffer_mask |= std::uint64_t{1} << i;
    }
  }
  return variant;
}

}  // namespace

KernelState::KernelState(DeviceState& device, const Hash& key, std::string_view source,
                         KernelOptions options)
    : device_(device), key_(key), source_(source), options_(std::move(options)) {
  Built built = build({});
  reflection_ = std::move(built.reflection);
  parameters_ = signature_of(reflection_, device.queue.traits().argument_bytes);
  name_ = formatted("{}:{}", options_.file, reflection_.entry);
  common_ = std::move(built.program);
}

KernelState::~KernelState() {
  device_.queue.retire(std::move(common_));
  for (auto& [variant, program] : rare_) device_.queue.retire(std::move(program));
}

KernelState::Built KernelState::build(const hal::Variant& variant) const {
  Queue& queue = device_.queue;
  const hal::Traits& traits = queue.traits();
  const Hash key = code_key(key_, variant, traits);
  std::optional<DiskCache> disk;
  if (const auto folder = cache_folder(); folder && !traits.code_identity.empty()) {
    disk.emplace(*folder);
  }
  if (std::optional<CachedKernel> saved = disk ? disk->load(key) : std::nullopt) {
    require_supported(saved->reflection, device_.info);
    if (auto program = queue.guarded([&] { return queue.driver().load(saved->code); })) {
      ++device_.kernels_from_disk;
      return {std::move(saved->reflection), std::move(program)};
    }
  }

  auto module = wgsl::translate({options_.file, source_}, options_.entry, options_.overrides);
  // Checked here too, so that a device that runs no passes refuses the same names.
  for (const std::string& name : options_.unchecked) passes::require_declared(*module, name);
  CachedKernel fresh{.reflection = reflect(*module)};
  require_supported(fresh.reflection, device_.info);
  const hal::ProgramOptions options{
      .variant = with_large_values(variant, signature_of(fresh.reflection, traits.argument_bytes)),
      .unchecked = options_.unchecked,
      .fast_math = options_.fast_math};
  hal::Compiled compiled =
      queue.guarded([&] { return queue.driver().compile(std::move(module), options); });
  ++device_.kernels_compiled;
  fresh.code = std::move(compiled.code);
  if (disk) disk->store(key, fresh);
  return {std::move(fresh.reflection), std::move(compiled.program)};
}

const hal::Program& KernelState::rare_program(const hal::Variant& variant) {
  if (!device_.queue.traits().has_variants) return *common_;
  device_.queue.require_usable();
  const std::lock_guard lock(mutex_);
  for (const auto& [known, program] : rare_) {
    if (known == variant) return *program;
  }
  return *rare_.emplace_back(variant, build(variant).program).second;
}

std::shared_ptr<KernelState> find_kernel(DeviceState& device, std::string_view source,
                                         const KernelOptions& options) {
  device.queue.require_usable();
  const Hash key = source_key(source, options);
  std::unique_lock lock(device.kernels_mutex);
  if (const auto found = device.kernels.find(key); found != device.kernels.end()) {
    return found->second;
  }
  lock.unlock();
  auto kernel = std::make_shared<KernelState>(device, key, source, options);
  lock.lock();
  if (device.kernels.size() >= most_kernels) {
    std::erase_if(device.kernels, [](const auto& entry) { return entry.second.use_count() == 1; });
    device.queue.locked([&] { device.queue.collect(); });
  }
  // Of threads that compile one kernel at once, the first to finish wins.
  return device.kernels.try_emplace(key, std::move(kernel)).first->second;
}

}  // namespace weft::detail
