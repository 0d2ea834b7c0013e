#pragma once

#include <string>
#include <vector>

#include "weft/device.hpp"

namespace weft::detail {

/// The devices of a machine. Asking about a back end starts it.
class Catalog {
 public:
  virtual ~Catalog() = default;
  /// False if there is certainly no GPU. It starts nothing.
  virtual bool may_have_gpu() = 0;
  virtual std::vector<AdapterInfo> adapters(Backend backend) = 0;
  /// Why there are no adapters.
  virtual std::string reason(Backend backend) = 0;
  virtual Device open(Backend backend, const std::string& id) = 0;
};

/// Every back end, in the order of preference.
std::vector<Backend> all_backends();

/// Whether a device is a graphics processor, and not an imitation of one.
bool is_gpu(const AdapterInfo& adapter);

/// Opens the device that suits `preference` best, and starts no back end after that one's. Unless
/// the preference names back ends, the device has passed `require_trusted`. Adds to `failures` why
/// better ones were passed over.
Device open_best(Catalog& catalog, const DevicePreference& preference, std::string& failures);

}  // namespace weft::detail
