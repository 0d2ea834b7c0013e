#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/messages/table.hpp"
#include "device/device_state.hpp"
#include "device/signature.hpp"

namespace weft::detail {

/// One entry point on one device, with the variants of it that have been needed.
class KernelState {
 public:
  /// Compiles the commonest variant, or loads it from disk. `key` stands for the other arguments.
  KernelState(DeviceState& device, const Hash& key, Source source, KernelOptions options);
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

  Built build(const hal::Variant& variant) const;
  const hal::Program& rare_program(const hal::Variant& variant);

  DeviceState& device_;
  Hash key_;
  Source source_;
  KernelOptions options_;
  Reflection reflection_;
  std::vector<Parameter> parameters_;
  messages::Table messages_;
  std::string name_;
  std::shared_ptr<hal::Program> common_;
  std::mutex mutex_;
  std::vector<std::pair<hal::Variant, std::shared_ptr<hal::Program>>> rare_;
};

/// The kernel from the device's cache in memory, where it is put if it is not there.
std::shared_ptr<KernelState> find_kernel(DeviceState& device, std::string_view source,
                                         const KernelOptions& options);

}  // namespace weft::detail
