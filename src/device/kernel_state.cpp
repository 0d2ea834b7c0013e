#include "device/kernel_state.hpp"

#include <algorithm>
#include <optional>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "compiler/ir/subgroup_size.hpp"
#include "compiler/messages/record.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/reflect.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "compiler/wgsl/modules.hpp"
#include "device/disk_cache.hpp"
#include "device/features.hpp"

namespace weft::detail {
namespace {

/// Past this many, the kernels that nothing else refers to are dropped from memory.
constexpr std::size_t most_kernels = 4096;

Hash source_key(std::string_view source, std::span<const Source> imports,
                const KernelOptions& options) {
  ByteWriter writer;
  writer(hash_of(source), options.entry, options.file, options.fast_math, options.overrides.size());
  for (const auto& [name, value] : options.overrides) {
    writer(name, value.kind(), value.as_unsigned(), value.as_real());
  }
  writer(options.types.size(), imports.size());
  for (const auto& [name, type] : options.types) writer(name, type);
  for (const Source& module : imports) writer(module.file, hash_of(module.text));
  for (const std::string& name : options.unchecked) writer(name);
  return hash_of(writer.take());
}

Hash code_key(const Hash& source, const hal::Variant& variant, const hal::Traits& traits) {
  ByteWriter writer;
  writer(source, variant.long_arrays, variant.split_grid, variant.aliased, variant.buffer_mask,
         traits.code_identity, traits.argument_bytes, std::string_view(compiler_identity()));
  return hash_of(writer.take());
}

/// The room for a kernel's own arguments: a log takes that of one buffer.
std::uint64_t argument_room(const hal::Traits& traits, const messages::Table& messages) {
  return traits.argument_bytes - (messages.log_words != 0 ? 16 : 0);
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

KernelState::KernelState(DeviceState& device, const Hash& key, Source source, KernelOptions options)
    : device_(device), key_(key), source_(std::move(source)), options_(std::move(options)) {
  Built built = build({});
  reflection_ = std::move(built.reflection);
  messages_ = std::move(built.messages);
  parameters_ = signature_of(reflection_, argument_room(device.queue.traits(), messages_));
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
      return {std::move(saved->reflection), std::move(program),
              messages::Table::from_bytes(saved->messages)};
    }
  }

  auto module = wgsl::translate(source_, options_.entry, options_.overrides, options_.types);
  // Checked here too, so that a device that runs no passes refuses the same names.
  for (const std::string& name : options_.unchecked) passes::require_declared(*module, name);
  CachedKernel fresh{.reflection = reflect(*module)};
  require_supported(fresh.reflection, device_.info);
  if (const auto width = ir::required_subgroup_size(*module);
      width && width != device_.info.subgroup_size) {
    fail(ErrorCode::unsupported,
         "kernel '{}' has @subgroup_size({}), and the subgroups of {} have {} invocations",
         fresh.reflection.entry, *width, device_.info.id, device_.info.subgroup_size);
  }
  messages::Table messages = messages::record_messages(*module);
  fresh.messages = messages.to_bytes();
  const std::uint64_t room = argument_room(traits, messages);
  const hal::ProgramOptions options{
      .variant = with_large_values(variant, signature_of(fresh.reflection, room)),
      .unchecked = options_.unchecked,
      .fast_math = options_.fast_math};
  hal::Compiled compiled =
      queue.guarded([&] { return queue.driver().compile(std::move(module), options); });
  ++device_.kernels_compiled;
  fresh.code = std::move(compiled.code);
  if (disk) disk->store(key, fresh);
  return {std::move(fresh.reflection), std::move(compiled.program), std::move(messages)};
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
  // Imported files are read each time, so that a kernel follows their changes.
  std::vector<Source> imports;
  if (wgsl::may_import(source)) {
    imports = wgsl::with_imports({options.file, std::string(source)}, options.modules).imports;
  }
  const Hash key = source_key(source, imports, options);
  std::unique_lock lock(device.kernels_mutex);
  if (const auto found = device.kernels.find(key); found != device.kernels.end()) {
    return found->second;
  }
  lock.unlock();
  auto kernel = std::make_shared<KernelState>(
      device, key, Source{options.file, std::string(source), std::move(imports)}, options);
  lock.lock();
  if (device.kernels.size() >= most_kernels) {
    std::erase_if(device.kernels, [](const auto& entry) { return entry.second.use_count() == 1; });
    device.queue.locked([&] { device.queue.collect(); });
  }
  // Of threads that compile one kernel at once, the first to finish wins.
  return device.kernels.try_emplace(key, std::move(kernel)).first->second;
}

}  // namespace weft::detail
