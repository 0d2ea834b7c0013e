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

/// Prints a peer's line (see cli/bench/peers.hpp), given the value that it ended with.
inline void print_relay(const char* peer, std::uint32_t count, double time, std::uint32_t value) {
  if (value == relay_total(count)) {
    std::printf("time\t%s\trelay:%u\t%.6f\n", peer, count, time);
  } else {
    std::printf("error\t%s\trelay:%u\twrong result: %u\n", peer, count, value);
  }
}

/// A peer's `main`, which calls `run(device_name, count)`.
template <class Run>
int relay_main(std::span<char* const> arguments, const Run& run) {
  if (arguments.size() != 3 || !std::string_view(arguments[2]).starts_with("relay:")) {
    std::fprintf(stderr, "usage: %s DEVICE_NAME relay:COUNT\n", arguments[0]);
    return 2;
  }
  try {
    run(std::string(arguments[1]), std::stoul(arguments[2] + sizeof "relay"));
    return 0;
  } catch (const std::exception& error) {
    std::printf("absent\t%s\n", error.what());
    return 1;
  }
}

}  // namespace weft::benchmark
