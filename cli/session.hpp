#pragma once

#include <optional>
#include <string>

#include "weft/device.hpp"

namespace weft::cli {

/// The options that `eval` and `run` share.
struct SessionOptions {
  std::optional<std::string> device;
  std::optional<std::string> memory;
  bool explain = false;
};

/// Opens the device that `--device` names, or else the default one, and makes it the default.
Device select_device(const std::optional<std::string>& id);

/// One command's use of a device, capped by `--memory` and profiled for `--explain`.
class Session {
 public:
  explicit Session(const SessionOptions& options);

  const Device& device() const { return device_; }
  /// Waits for the work, and explains it if that was asked for.
  void finish() const;

 private:
  Device device_;
  bool explain_;
};

}  // namespace weft::cli
