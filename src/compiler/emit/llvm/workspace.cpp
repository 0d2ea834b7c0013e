#include "compiler/emit/llvm/workspace.hpp"

#include <algorithm>
#include <bit>

#include "base/format.hpp"
#include "base/rounding.hpp"

namespace weft::simd {
namespace {

constexpr std::uint64_t line_bytes = 64;

std::uint64_t take(std::uint64_t& used, std::uint64_t bytes) {
  require_scratch(bytes);
  require_scratch(used + bytes);
  const std::uint64_t offset = round_up(used, std::min(std::bit_ceil(bytes), line_bytes));
  used = offset + bytes;
  return offset;
}

// It keeps every register, so that a call on a rare path costs the usual one nothing.
constexpr std::string_view mover = R"(
define internal preserve_allcc void {0}(ptr %base, ptr %spots, i64 %lanes) noinline #0 {{
entry:
  %values = getelementptr i8, ptr %spots, i64 {2}
  br label %test
test:
  %left = phi i64 [%lanes, %entry], [%rest, %move]
  %none = icmp eq i64 %left, 0
  br i1 %none, label %done, label %move
move:
  %lane = call i64 @llvm.cttz(i64 %left, i1 true)
  %entry_of_lane = getelementptr i64, ptr %spots, i64 %lane
  %offset = load i64, ptr %entry_of_lane
  %far = getelementptr {1}, ptr %base, i64 %offset
  %near = getelementptr {1}, ptr %values, i64 %lane
  %value = load {1}, ptr %{3}, align 1
  store {1} %value, ptr %{4}, align 1
  %less = add i64 %left, -1
  %rest = and i64 %left, %less
  br label %test
done:
  ret void
}}
)";

}  // namespace

void require_scratch(std::uint64_t bytes) {
  constexpr std::uint64_t most_bytes = 1 << 28;
  if (bytes <= most_bytes) return;
  fail(ErrorCode::unsupported, "its variables take over {} bytes", most_bytes);
}

Operand Workspace::invariant(Form form, const std::string& instruction) {
  const auto [entry, is_new] = names_.try_emplace(instruction, formatted("%p{}", names_.size()));
  if (is_new) prologue += formatted("  {} = {}\n", entry->second, instruction);
  return {form, entry->second};
}

Operand Workspace::invariant_load(Form form, const Operand& pointer, std::uint64_t offset) {
  const Operand address =
      invariant(pointer.form, formatted("getelementptr i8, {}, i64 {}", pointer.typed(), offset));
  return invariant(
      form, formatted("load {}, {}, align 1, !invariant.load !0", form.text(), address.typed()));
}

Operand Workspace::table(const std::string& bytes) {
  const auto [entry, is_new] = names_.try_emplace("@" + bytes, formatted("@t{}", names_.size()));
  if (is_new) {
    definitions += formatted("{} = private constant [{} x i8] c\"", entry->second, bytes.size());
    for (const char byte : bytes) {
      definitions += formatted("\\{:02X}", static_cast<unsigned char>(byte));
    }
    definitions += "\", align 16\n";
  }
  return {{Element::pointer}, entry->second};
}

Operand Workspace::spot(Spot which) {
  return invariant({Element::pointer}, formatted("getelementptr i8, ptr %scratch, i64 {}",
                                                 static_cast<std::uint64_t>(which) * spot_bytes));
}

std::string Workspace::lane_mover(bool stores, std::uint64_t bytes) {
  std::string name = formatted("@{}{}", stores ? "scatter" : "gather", bytes);
  if (names_.try_emplace("#" + name).second) {
    definitions += formatted(mover, name, Form{integer_element(bytes)}.text(), spot_bytes,
                             stores ? "near" : "far", stores ? "far" : "near");
  }
  return name;
}

std::uint64_t Workspace::share(std::uint64_t bytes) { return take(shared_bytes, bytes); }

std::uint64_t Workspace::reserve(std::uint64_t bytes) { return take(own_bytes, bytes); }

}  // namespace weft::simd
