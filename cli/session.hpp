#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/device.hpp"

namespace weft::cli {

/// The options that `eval` and `run` share.
struct SessionOptions {
  std::optional<std::string> device;
  std::optional<std::string> memory;
  std::optional<std::string> trace;
  bool explain = false;
};

/// Opens the device that `--device` names, or else the default one, and makes it the default.
Device select_device(const std::optional<std::string>& id);

class JobWatch;

/// One command's use of its devices: as the configuration file says, capped by `--memory` and
/// profiled for `--explain`.
class Session {
 public:
  explicit Session(const SessionOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// The default device, which this opens if "auto" has not needed it yet.
  Device device();
  /// Waits for the work, and explains it if that was asked for.
  void finish();

 private:
  struct Used {
    Device device;
    std::string reason;  ///< Empty if the user chose it.
  };
  void use(const Device& device, std::string_view reason);

  std::vector<Used> used_;
  bool explain_;
  std::shared_ptr<JobWatch> watch_;
};

}  // namespace weft::cli
