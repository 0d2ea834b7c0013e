#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <span>
#include <string>
#include <vector>

// What Weft and its peers share for the work "relay:N": N runs of kernels/relay.wgsl, where run i
// adds i, and the two buffers change places each time.

namespace weft::benchmark {

/// The elements in each buffer.
inline constexpr std::uint32_t relay_elements = 64;
/// How many times the N runs are made.
inline constexpr std::uint32_t relay_rounds = 61;

/// Every element of the first buffer at the end, if `count` is even.
constexpr std::uint32_t relay_total(std::uint32_t count) {
  return relay_rounds * (count * (count - 1) / 2);
}

/// The median of the host's time to `submit` one round. Each then gets a `wait`, which is not
/// timed.
template <class Submit, class Wait>
double relay_milliseconds(const Submit& submit, const Wait& wait) {
  std::vector<double> samples(relay_rounds);
  for (double& sample : samples) {
    const auto start = std::chrono::steady_clock::now();
    submit();
    const auto elapsed = std::chrono::steady_clock::now() - start;
    sample = std::chrono::duration<double, std::milli>(elapsed).count();
    wait();
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

/// Prints a peer's line (see cli/bench/peers.hpp).
inline void print_time(const char* peer, const char* work, std::uint32_t count, double time,
                       bool is_right) {
  if (is_right) {
    std::printf("time\t%s\t%s:%u\t%.6f\n", peer, work, count, time);
  } else {
    std::printf("error\t%s\t%s:%u\twrong result\n", peer, work, count);
  }
}

/// A peer's `main`. It calls `open(device_name)`, and then `relay` or `draws` with what that gave
/// and a count, for each work.
template <class Open, class Relay, class Draws>
int peer_main(std::span<char* const> arguments, Open open, Relay relay, Draws draws) {
  const auto is_work = [](std::string_view work) {
    return work.starts_with("relay:") || work.starts_with("draws:");
  };
  if (arguments.size() < 3 || !std::ranges::all_of(arguments.subspan(2), is_work)) {
    std::fprintf(stderr, "usage: %s DEVICE_NAME {relay|draws}:COUNT...\n", arguments[0]);
    return 2;
  }
  try {
    auto&& device = open(arguments[1]);
    for (const std::string work : arguments.subspan(2)) {
      const auto count = static_cast<std::uint32_t>(std::stoul(work.substr(work.find(':') + 1)));
      work.starts_with("relay:") ? relay(device, count) : draws(device, count);
    }
    return 0;
  } catch (const std::exception& error) {
    std::printf("absent\t%s\n", error.what());
    return 1;
  }
}

}  // namespace weft::benchmark
