#pragma once

#include <array>
#include <cstdint>

#include "interpreter/code.hpp"

// The messages of strict mode. Each function throws a located `ErrorCode::kernel_fault`.

namespace weft::interpreter {

/// Names one invocation of a dispatch.
struct Invocation {
  std::array<std::uint32_t, 3> workgroup{};
  std::uint32_t lane = 0;
};

/// How memory is used.
enum class Use : std::uint8_t { read, write, atomic_read, atomic_write };

/// One of the two accesses of a race.
struct Racer {
  const Access* access = nullptr;
  Use use = Use::read;
  Invocation invocation;
  std::uint64_t offset = 0;  ///< Of a contested byte, within the variable.
};

/// `index` of `access` had the value `position`, in an array of `length` elements.
[[noreturn]] void fail_out_of_bounds(const Code& code, const Access& access, const Index& index,
                                     Bits position, std::uint64_t length, const Invocation& who);

/// `access`, at `offset`, does not fit in a binding of `size` bytes.
[[noreturn]] void fail_past_binding(const Code& code, const Access& access, std::uint64_t offset,
                                    std::uint64_t size, const Invocation& who);

/// Nothing orders the two accesses.
[[noreturn]] void fail_race(const Code& code, const Racer& later, const Racer& earlier);

/// The condition of the step `assertion` is false for `who`.
[[noreturn]] void fail_assertion(const Code& code, const Step& assertion, const Invocation& who);

/// Only `arrived` invocations reached the barrier, and `absent` is not among them.
[[noreturn]] void fail_divergent_barrier(const Code& code, const Step& barrier,
                                         std::uint32_t arrived, const Invocation& absent);

}  // namespace weft::interpreter
