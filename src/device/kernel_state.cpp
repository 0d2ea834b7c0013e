#include "device/kernel_state.hpp"

#include <algorithm>
#include <optional>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "compiler/ir/subgroup_size.hpp"
#include "compiler/language.hpp"
#include "compiler/messages/record.hpp"
#include "compiler/passes/expand_tables.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/reflect.hpp"
#include "compiler/sources.hpp"
#include "compiler/textures/lower_textures.hpp"
#include "compiler/wgsl/modules.hpp"
#include "device/access.hpp"
#include "device/disk_cache.hpp"
#include "device/features.hpp"
#include "device/plain/textures.hpp"
#include "device/prepared.hpp"

namespace weft::detail {
namespace {

/// Past this many, the kernels that nothing else refers to are dropped from memory.
constexpr std::size_t most_kernels = 4096;

/// Set during `compile_afresh`.
thread_local bool past_disk = false;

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
  writer(options.language, options.block_size, options.defines.size());
  for (const std::string& define : options.defines) writer(define);
  for (const std::string& name : options.unchecked) writer(name);
  return hash_of(writer.take());
}

Hash code_key(const Hash& source, const hal::Variant& variant, const hal::Traits& traits) {
  ByteWriter writer;
  writer(source, variant.long_arrays, variant.split_grid, variant.aliased, variant.buffer_mask,
         traits.code_identity, traits.argument_bytes, std::string_view(compiler_identity()));
  return hash_of(writer.take());
}

/// The room for a kernel's own arguments: a log takes that of one buffer, and plain textures some.
std::uint64_t argument_room(const DeviceState& device, const Reflection& kernel,
                            const messages::Table& messages) {
  const std::uint64_t room =
      device.queue.traits().argument_bytes - (messages.log_words != 0 ? 16 : 0);
  return room - (device.plain_textures ? plain_texture_room(kernel, room) : 0);
}

messages::Table messages_of(const CachedKernel& kernel) {
  return kernel.messages.empty() ? messages::Table() : messages::Table::from_bytes(kernel.messages);
}

Hash sized_key(const Hash& family, const TableSizes& sizes) {
  ByteWriter writer;
  writer(family);
  for (const std::uint32_t size : sizes) writer(size);
  return hash_of(writer.take());
}

/// `names`, and the buffers of the tables among them.
std::vector<std::string> with_elements(std::vector<std::string> names, const Reflection& kernel) {
  for (const BindingInfo& binding : kernel.bindings) {
    const std::optional<TableElement> element = table_element(binding.name);
    if (element && std::ranges::count(names, element->table) > 0) names.push_back(binding.name);
  }
  return names;
}

std::shared_ptr<KernelState> known_kernel(DeviceState& device, const Hash& key) {
  device.queue.require_usable();
  const std::lock_guard lock(device.kernels_mutex);
  const auto found = device.kernels.find(key);
  return found == device.kernels.end() ? nullptr : found->second;
}

}  // namespace

hal::Variant with_large_values(hal::Variant variant, const std::vector<Parameter>& parameters) {
  for (std::size_t i = 0; i < std::min(parameters.size(), hal::Variant::mask_bits); ++i) {
    if (parameters[i].needs_buffer && parameters[i].info->kind != BindingKind::storage) {
      variant.buffer_mask |= std::uint64_t{1} << i;
    }
  }
  return variant;
}

KernelState::KernelState(DeviceState& device, const Hash& key, Source source, KernelOptions options,
                         const Shader* shader)
    : device_(device), key_(key), source_(std::move(source)), options_(std::move(options)) {
  const Language language = language_of(source_.text, options_);
  require_language(device.info, source_, shader != nullptr ? shader->language : language);
  is_foreign_ = weft::is_foreign(language);
  adopt(build({}, shader));
}

KernelState::KernelState(const KernelState& family, const TableSizes& sizes)
    : device_(family.device_),
      key_(sized_key(family.key_, sizes)),
      source_(family.source_),
      options_(family.options_),
      is_foreign_(family.is_foreign_),
      tables_(sizes),
      declared_(&family.reflection_) {
  adopt(build({}));
}

void KernelState::adopt(Built built) {
  reflection_ = std::move(built.reflection);
  messages_ = std::move(built.messages);
  parameters_ = is_foreign_
                    ? foreign_signature(reflection_)
                    : signature_of(reflection_, argument_room(device_, reflection_, messages_));
  name_ = formatted("{}:{}", source_.file, reflection_.entry);
  common_ = std::move(built.program);
}

KernelState::~KernelState() {
  device_.queue.retire(std::move(common_));
  for (auto& [variant, program] : rare_) device_.queue.retire(std::move(program));
}

KernelState::Built KernelState::build(const hal::Variant& variant, const Shader* shader) const {
  Queue& queue = device_.queue;
  const hal::Traits& traits = queue.traits();
  const Hash key = code_key(key_, variant, traits);
  std::optional<DiskCache> disk;
  if (const auto folder = cache_folder(); folder && !past_disk && !traits.code_identity.empty()) {
    disk.emplace(*folder);
  }
  if (std::optional<CachedKernel> saved = disk ? disk->load(key) : std::nullopt) {
    require_supported(saved->reflection, device_.info);
    if (has_tables(saved->reflection)) return {std::move(saved->reflection)};
    if (auto program = queue.guarded([&] { return queue.driver().load(saved->code); })) {
      ++device_.kernels_from_disk;
      return {std::move(saved->reflection), std::move(program), messages_of(*saved)};
    }
  }

  std::optional<FreshKernel> fresh;
  if (shader != nullptr) fresh = load_prepared(device_, *shader, source_, options_);
  const bool is_precompiled = fresh || (shader != nullptr && is_foreign_);
  if (!fresh) {
    fresh = is_foreign_ ? compile_foreign(device_, source_, options_, tables_, variant.split_grid)
                        : compile(variant);
  }
  ++(is_precompiled ? device_.kernels_precompiled : device_.kernels_compiled);
  CachedKernel& saved = fresh->saved;
  if (disk) disk->store(key, saved);
  return {std::move(saved.reflection), std::move(fresh->program), messages_of(saved)};
}

FreshKernel KernelState::compile(const hal::Variant& variant) const {
  auto module = translate_source(source_, options_);
  // Checked here too, so that a device that runs no passes refuses the same names.
  for (const std::string& name : options_.unchecked) passes::require_declared(*module, name);
  if (tables_) passes::expand_tables(*module, *tables_);
  CachedKernel fresh{.reflection = reflect(*module)};
  require_supported(fresh.reflection, device_.info);
  if (const auto width = ir::required_subgroup_size(*module);
      width && width != device_.info.subgroup_size) {
    fail(ErrorCode::unsupported,
         "kernel '{}' has @subgroup_size({}), and the subgroups of {} have {} invocations",
         fresh.reflection.entry, *width, device_.info.id, device_.info.subgroup_size);
  }
  if (has_tables(fresh.reflection)) return {std::move(fresh)};
  if (device_.plain_textures)
    passes::lower_textures(*module, device_.info.backend == Backend::check);
  const messages::Table messages = messages::record_messages(*module);
  fresh.messages = messages.to_bytes();
  Queue& queue = device_.queue;
  const std::uint64_t room = argument_room(device_, fresh.reflection, messages);
  const hal::ProgramOptions options{
      .variant = with_large_values(variant, signature_of(fresh.reflection, room)),
      .unchecked = with_elements(options_.unchecked, fresh.reflection),
      .fast_math = options_.fast_math};
  hal::Compiled compiled =
      queue.guarded([&] { return queue.driver().compile(std::move(module), options); });
  fresh.code = std::move(compiled.code);
  return {std::move(fresh), std::move(compiled.program)};
}

KernelState& KernelState::with_tables(const TableSizes& sizes) {
  device_.queue.require_usable();
  const std::lock_guard lock(mutex_);
  std::unique_ptr<KernelState>& kernel = sized_[sizes];
  if (kernel == nullptr) kernel = std::make_unique<KernelState>(*this, sizes);
  return *kernel;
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
  // Imported files are read each time, so that a kernel follows their changes.
  if (!wgsl::may_import(source) && !is_foreign(language_of(source, options))) {
    if (auto kernel = known_kernel(device, source_key(source, {}, options))) return kernel;
  }
  return find_kernel(device, whole_source(source, options), options, nullptr);
}

std::shared_ptr<KernelState> find_kernel(DeviceState& device, Source source,
                                         const KernelOptions& options, const Shader* shader) {
  const Hash key = source_key(source.text, source.imports, options);
  if (auto kernel = known_kernel(device, key)) return kernel;
  auto kernel = std::make_shared<KernelState>(device, key, std::move(source), options, shader);
  const std::lock_guard lock(device.kernels_mutex);
  if (device.kernels.size() >= most_kernels) {
    std::erase_if(device.kernels, [](const auto& entry) { return entry.second.use_count() == 1; });
    device.queue.locked([&] { device.queue.collect(); });
  }
  // Of threads that compile one kernel at once, the first to finish wins.
  return device.kernels.try_emplace(key, std::move(kernel)).first->second;
}

Kernel compile_afresh(const Device& device, std::string_view source, const KernelOptions& options) {
  struct PastDisk {
    PastDisk() { past_disk = true; }
    ~PastDisk() { past_disk = false; }
  } const scope;
  Source whole = whole_source(source, options);
  const Hash key = source_key(whole.text, whole.imports, options);
  return Access::handle<Kernel>(std::make_shared<KernelState>(*Access::state(device), key,
                                                              std::move(whole), options, nullptr));
}

}  // namespace weft::detail
