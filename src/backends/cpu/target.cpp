#include "backends/cpu/target.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <array>
#include <optional>
#include <vector>

#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::cpu {
namespace {

#if defined(__x86_64__) && defined(__ELF__)

// Lowest first.
std::vector<Target> reached_targets() {
  constexpr std::string_view triple = "x86_64-unknown-linux-gnu";
  std::vector<Target> targets;
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) return targets;
  targets.push_back({"sse4", triple, {R"("target-cpu"="x86-64-v2")", 4}});
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("f16c")) {
    return targets;
  }
  targets.push_back({"avx2",
                     triple,
                     {.attributes = R"("target-cpu"="x86-64-v3" "target-features"="+fast-gather")",
                      .lanes = 8,
                      .gathers = true,
                      .converts_halves = true,
                      .fuses = true}});
  if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512cd")) {
    return targets;
  }
  targets.push_back({"avx512",
                     triple,
                     {.attributes = R"("target-cpu"="x86-64-v4" "prefer-vector-width"="512")",
                      .lanes = 16,
                      .gathers = true,
                      .mask_registers = true,
                      .converts_halves = true,
                      .fuses = true}});
  return targets;
}

constexpr std::uint64_t default_control = 0x1f80;
constexpr std::uint64_t status_flags = 0x3f;
std::uint64_t control() { return __builtin_ia32_stmxcsr(); }
void set_control(std::uint64_t bits) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(bits)); }

#elif defined(__aarch64__) && defined(__ELF__)

std::vector<Target> reached_targets() {
  return {{"neon",
           "aarch64-unknown-linux-gnu",
           {.attributes = R"("target-features"="+neon")",
            .lanes = 4,
            .converts_halves = true,
            .fuses = true}}};
}

constexpr std::uint64_t default_control = 0;
constexpr std::uint64_t status_flags = 0;
std::uint64_t control() {
  std::uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void set_control(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }

#else

std::vector<Target> reached_targets() { return {}; }

constexpr std::uint64_t default_control = 0;
constexpr std::uint64_t status_flags = 0;
std::uint64_t control() { return 0; }
void set_control(std::uint64_t /*bits*/) {}

#endif

bool is_default(std::uint64_t bits) { return (bits & ~status_flags) == default_control; }

}  // namespace

const Target* host_target() {
  // Never destroyed, so that a kernel can still be compiled while the program exits.
  static const auto* const targets = new std::vector(reached_targets());
  const std::optional<std::string> wanted = environment("WEFT_CPU_TARGET");
  if (!wanted) return targets->empty() ? nullptr : &targets->back();
  std::string names;
  for (const Target& target : *targets) {
    if (target.name == *wanted) return &target;
    names += formatted("{}{}", names.empty() ? "" : ", ", target.name);
  }
  fail(ErrorCode::invalid_argument, "WEFT_CPU_TARGET is '{}', and this processor has {}", *wanted,
       names.empty() ? "no target" : names);
}

std::string processor_name() {
#ifdef __x86_64__
  std::array<unsigned, 13> words{};
  for (unsigned part = 0; part < 3; ++part) {
    unsigned* const out = &words[4 * part];
    __get_cpuid(0x80000002 + part, out, out + 1, out + 2, out + 3);
  }
  std::string name(reinterpret_cast<const char*>(words.data()));
  name.erase(name.find_last_not_of(' ') + 1);
  name.erase(0, name.find_first_not_of(' '));
  if (!name.empty()) return name;
#endif
  return "CPU";
}

DefaultArithmetic::DefaultArithmetic() : before_(control()) {
  if (!is_default(before_)) set_control(default_control);
}

DefaultArithmetic::~DefaultArithmetic() {
  if (!is_default(before_)) set_control(before_);
}

}  // namespace weft::cpu
