#include "metal/workgroup.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/pages.hpp"
#include "metal/stand_in/host.h"

namespace weft::metal::test {
namespace {

constexpr std::uint32_t lanes = 32;
constexpr std::size_t stack_bytes = 1 << 18;
constexpr unsigned char arbitrary = 0xa5;

/// One invocation's stack. Switches use `_longjmp`, which unlike `swapcontext` makes no system
/// call.
struct Fiber {
  enum class State : std::uint8_t { ready, meeting, at_barrier, done };

  State state = State::done;
  std::jmp_buf place;
  void* first_frame = nullptr;  ///< Null until it has started.
  /// Where it waits to meet others: the return address of each call, outermost first, then zeros.
  std::array<std::uintptr_t, 32> path;
  unsigned value = 0;
};

struct Workgroup {
  const std::function<void(std::uint32_t)>* invocation = nullptr;
  std::array<Fiber, 1024> fibers;
  std::uint32_t running = 0;
  std::jmp_buf scheduler;
  std::array<Meeting, 1024 / lanes> meetings;
  alignas(16) std::array<unsigned char, threadgroup_bytes> memory;
  std::size_t declared = 0;  ///< The bytes of `memory` that the running invocation has asked for.
  std::size_t spoiled = 0;   ///< Those that have been made arbitrary.
  bool discarded = false;
} group;

// Stacks are left in the middle of a kernel, so nothing more can run.
void stop(const char* reason) {
  std::fprintf(stderr, "%s\n", reason);
  std::abort();
}

void start(std::uint32_t index) {
  group.declared = 0;
  (*group.invocation)(index);
}

void yield(Fiber::State state) {
  Fiber& fiber = group.fibers[group.running];
  fiber.state = state;
  if (_setjmp(fiber.place) == 0) _longjmp(group.scheduler, 1);
}

void serve() {
  group.fibers[group.running].first_frame = __builtin_frame_address(0);
  for (;;) {
    start(group.running);
    yield(Fiber::State::done);
  }
}

void resume(std::uint32_t index) {
  group.running = index;
  if (_setjmp(group.scheduler) != 0) return;
  if (group.fibers[index].first_frame != nullptr) _longjmp(group.fibers[index].place, 1);
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = allocate_pages(stack_bytes), .ss_size = stack_bytes};
  makecontext(&context, serve, 0);
  setcontext(&context);
}

// Unoptimised code lies in the order of its source. So the lanes that wait at the earliest place
// meet first, and those that have left a branch or a loop wait for the rest.
void run_subgroup(std::uint32_t first, std::uint32_t end) {
  for (;;) {
    const Fiber* earliest = nullptr;
    for (std::uint32_t i = first; i < end; ++i) {
      const Fiber& fiber = group.fibers[i];
      if (fiber.state == Fiber::State::ready) resume(i);
      if (fiber.state != Fiber::State::meeting) continue;
      if (earliest == nullptr || fiber.path < earliest->path) earliest = &fiber;
    }
    if (earliest == nullptr) return;
    Meeting& meeting = group.meetings[first / lanes];
    std::memset(&meeting, arbitrary, sizeof meeting);
    meeting.active = 0;
    for (std::uint32_t i = first; i < end; ++i) {
      Fiber& fiber = group.fibers[i];
      if (fiber.state != Fiber::State::meeting || fiber.path != earliest->path) continue;
      meeting.active |= 1U << (i - first);
      meeting.values[i - first] = fiber.value;
      fiber.state = Fiber::State::ready;
    }
  }
}

}  // namespace

void run_workgroup(std::uint32_t count, bool cooperate,
                   const std::function<void(std::uint32_t)>& invocation) {
  group.invocation = &invocation;
  group.spoiled = 0;
  group.discarded = false;
  for (std::uint32_t i = 0; !cooperate && i < count; ++i) start(i);
  for (std::uint32_t waiting = cooperate ? count : 0; waiting != 0;) {
    if (waiting != count) stop("only part of a workgroup reached a barrier");
    for (std::uint32_t i = 0; i < count; ++i) group.fibers[i].state = Fiber::State::ready;
    for (std::uint32_t i = 0; i < count; i += lanes) run_subgroup(i, std::min(i + lanes, count));
    waiting = 0;
    for (std::uint32_t i = 0; i < count; ++i)
      waiting += group.fibers[i].state != Fiber::State::done;
  }
}

bool has_discarded() { return group.discarded; }

}  // namespace weft::metal::test

using namespace weft::metal::test;

Meeting stand_in_meet(unsigned value) {
  Fiber& fiber = group.fibers[group.running];
  fiber.value = value;
  fiber.path = {};
  std::size_t depth = 0;
  for (void* frame = __builtin_frame_address(0); frame != fiber.first_frame;
       frame = *static_cast<void**>(frame)) {
    fiber.path.at(depth++) = static_cast<std::uintptr_t*>(frame)[1];
  }
  std::reverse(fiber.path.data(), fiber.path.data() + depth);
  yield(Fiber::State::meeting);
  Meeting meeting = group.meetings[group.running / lanes];
  meeting.lane = group.running % lanes;
  return meeting;
}

void stand_in_barrier() { yield(Fiber::State::at_barrier); }

void stand_in_discard() { group.discarded = true; }

unsigned long stand_in_threadgroup(unsigned long bytes) {
  const std::size_t first = group.declared;
  group.declared += (bytes + 15) / 16 * 16;
  if (group.declared > threadgroup_bytes) stop("a kernel has too much threadgroup memory");
  if (group.declared > group.spoiled) {
    std::memset(&group.memory[first], arbitrary, bytes);
    group.spoiled = group.declared;
  }
  return reinterpret_cast<std::uintptr_t>(&group.memory[first]);
}
