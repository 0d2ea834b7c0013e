#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/ring.hpp"
#include "device/pool.hpp"
#include "device/profile.hpp"
#include "device/queue.hpp"

namespace weft::detail {

class KernelState;

/// An open device. It is never destroyed, so that handles in globals outlive `main` safely.
struct DeviceState {
  DeviceState(AdapterInfo adapter, std::unique_ptr<hal::Device> driver)
      : info(std::move(adapter)), queue(info.id, std::move(driver)) {}

  const AdapterInfo info;
  Queue queue;
  std::shared_ptr<hal::Textures> plain_textures;  ///< For a driver that has no textures.

  // Under the queue's lock.
  Pool pool{queue, info};
  Profile profile{queue.driver()};
  std::uint64_t dispatches = 0;
  /// The tickets and sizes of staged uploads that may be in flight, and the sum of the sizes.
  Ring<std::pair<hal::Ticket, std::uint64_t>> uploads;
  std::uint64_t upload_bytes = 0;
  /// Room for the dispatch that is being encoded.
  std::vector<hal::Argument> arguments;
  std::vector<Use> uses;

  std::mutex kernels_mutex;
  std::unordered_map<Hash, std::shared_ptr<KernelState>, HashOfHash> kernels;
  std::atomic<std::uint64_t> kernels_compiled = 0;
  std::atomic<std::uint64_t> kernels_from_disk = 0;
  std::atomic<std::uint64_t> kernels_precompiled = 0;
};

/// What `device` refers to; an error that starts with `operation` if it is empty.
DeviceState& state_of(const Device& device, std::string_view operation);

/// A device for a driver that has been opened.
Device adopt_device(AdapterInfo adapter, std::unique_ptr<hal::Device> driver);

}  // namespace weft::detail
