#pragma once

#include <string_view>

#include "array/evaluation/fusion.hpp"
#include "device/features.hpp"

// Work that the device of "auto" cannot do goes to the CPU. The caller holds `lock_graph`.

namespace weft::arrays {

/// Whether `program` or `result` has f64 in it, and `device` has none.
bool lacks_doubles_for(const Program& program, const Storage& result, const Device& device);

/// The CPU, after a notice that `device` lacks `features`. No device if the user chose that one,
/// by naming it or by pinning an array to it.
Device substitute_for(const Program& program, const Storage& result, const Device& device,
                      std::string_view features);

/// Lets "auto" choose anew for later work on what a substitute holds.
void release_from_substitute(const Program& program, Storage& result);

/// Calls `work` with `device`, or with its substitute if it lacks a feature. `work` must change no
/// elements before it has its kernels.
template <class Work>
void where_able(const Program& program, Storage& result, const Device& device, const Work& work) {
  Device other;
  // The usual case is seen beforehand, so that its data need not travel there and back.
  if (lacks_doubles_for(program, result, device)) {
    other = substitute_for(program, result, device, "f64");
  }
  if (!other) {
    try {
      return work(device);
    } catch (const detail::MissingFeature& refusal) {
      other = substitute_for(program, result, device, refusal.names());
      if (!other) throw;
    }
  }
  work(other);
  release_from_substitute(program, result);
}

}  // namespace weft::arrays
