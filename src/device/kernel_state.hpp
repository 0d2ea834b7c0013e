#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/messages/table.hpp"
#include "device/device_state.hpp"
#include "device/foreign_kernel.hpp"
#include "device/signature.hpp"

namespace weft::detail {

/// One entry point on one device, with the variants of it that have been needed.
class KernelState {
 public:
  /// Compiles the commonest variant, or loads it from disk. `key` stands for the other arguments.
  KernelState(DeviceState& device, const Hash& key, Source source, KernelOptions options,
              const Shader* shader);
  /// The kernel that `family` is with tables of these sizes.
  KernelState(const KernelState& family, const TableSizes& sizes);
  KernelState(const KernelState&) = delete;
  KernelState& operator=(const KernelState&) = delete;
  ~KernelState();

  DeviceState& device() const { return device_; }
  const Reflection& reflection() const { return reflection_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }
  /// `file:entry`.
  const std::string& name() const { return name_; }
  /// What the kernel was made from.
  const std::string& source() const { return source_.text; }
  const Source& source_with_imports() const { return source_; }
  const KernelOptions& options() const { return options_; }
  /// Its prints and assertions. If it has any, its programs take a log after the parameters.
  const messages::Table& messages() const { return messages_; }
  bool has_messages() const { return messages_.log_words != 0; }

  /// Whether the source is GLSL, SPIR-V or CUDA. Its only rare variant is then `split_grid`.
  bool is_foreign() const { return is_foreign_; }
  /// Whether it has tables. It then has no program, and `with_tables` gives the kernel that runs.
  bool awaits_tables() const { return common_ == nullptr; }
  /// A kernel with a plain binding for each buffer, which lasts as long as this one.
  KernelState& with_tables(const TableSizes& sizes);
  /// Of such a kernel: its sizes, and the reflection that has the tables.
  const TableSizes& table_sizes() const { return *tables_; }
  const Reflection& declared() const { return *declared_; }
  /// Whether an argument's name can be other than that of a parameter or its member.
  bool renames() const { return tables_ || awaits_tables() || !reflection_.aliases.empty(); }

  /// The program for `variant`, whose mask leaves out the parameters that always need a buffer.
  const hal::Program& program(const hal::Variant& variant) {
    return variant == hal::Variant{} ? *common_ : rare_program(variant);
  }

 private:
  struct Built {
    Reflection reflection;
    std::shared_ptr<hal::Program> program;
    messages::Table messages;
  };

  void adopt(Built built);
  Built build(const hal::Variant& variant, const Shader* shader = nullptr) const;
  FreshKernel compile(const hal::Variant& variant) const;
  const hal::Program& rare_program(const hal::Variant& variant);

  DeviceState& device_;
  Hash key_;
  Source source_;
  KernelOptions options_;
  bool is_foreign_;
  std::optional<TableSizes> tables_;
  Reflection reflection_;
  const Reflection* declared_ = &reflection_;
  std::vector<Parameter> parameters_;
  messages::Table messages_;
  std::string name_;
  std::shared_ptr<hal::Program> common_;
  std::mutex mutex_;
  std::vector<std::pair<hal::Variant, std::shared_ptr<hal::Program>>> rare_;
  std::map<TableSizes, std::unique_ptr<KernelState>> sized_;
};

/// The kernel from the device's cache in memory, where it is put if it is not there.
std::shared_ptr<KernelState> find_kernel(DeviceState& device, std::string_view source,
                                         const KernelOptions& options);

/// The same, for a source that holds its imports. `shader`, if not null, has it compiled.
std::shared_ptr<KernelState> find_kernel(DeviceState& device, Source source,
                                         const KernelOptions& options, const Shader* shader);

/// `Device::kernel`, past the caches in memory and on disk.
Kernel compile_afresh(const Device& device, std::string_view source, const KernelOptions& options);

/// `variant`, with a bit for each uniform that is too large to pass directly.
hal::Variant with_large_values(hal::Variant variant, const std::vector<Parameter>& parameters);

}  // namespace weft::detail
