#include "backends/cpu/program.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <utility>

#include "backends/cpu/api.hpp"
#include "base/bytes.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "base/threads.hpp"

namespace weft::cpu {
namespace {

using Clock = std::chrono::steady_clock;

// Work that is shorter than this is over before a sleeping thread has woken.
constexpr std::chrono::microseconds brief_time{20};
// About as many instructions.
constexpr std::uint64_t brief_cost = 1 << 17;

// A thread's memory for the workgroup that it is running.
class Scratch {
 public:
  explicit Scratch(std::uint64_t size) : size_(size) {
    if (size <= small_.size()) return;
    large_ = allocate_pages(size);
    if (large_ == nullptr) {
      fail(ErrorCode::out_of_memory, "cannot allocate {} bytes for a workgroup's variables", size);
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (large_ != nullptr) free_pages(large_, size_);
  }

  std::byte* start() { return large_ != nullptr ? large_ : small_.data(); }

 private:
  alignas(64) std::array<std::byte, 16 << 10> small_;
  std::byte* large_ = nullptr;
  std::uint64_t size_;
};

void dump(const ir::Module& module, std::string_view text, std::string_view extension,
          std::string_view contents) {
  const std::optional<std::string> folder = environment("WEFT_CPU_DUMP");
  if (!folder) return;
  const auto tag = static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
  write_file(formatted("{}/{}-{:08x}.{}", *folder, module.entry().name, tag, extension), contents);
}

}  // namespace

Code Code::compile(ir::Module& module, const hal::ProgramOptions& options, const Target& target) {
  const emit::LlvmSource source = emit::llvm(module, {.target = target.vectors,
                                                      .long_arrays = options.variant.long_arrays,
                                                      .aliased = options.variant.aliased,
                                                      .fast_math = options.fast_math,
                                                      .unchecked = options.unchecked});
  dump(module, source.text, "ll", source.text);
  const std::string object = compile_object(source.text, target);
  dump(module, source.text, "o", object);
  return {link_image(object), source.scratch_bytes, source.group_cost};
}

Code Code::decode(std::string_view bytes) {
  Code code;
  ByteReader reader(bytes);
  reader(code.image.bytes, code.image.entry, code.scratch_bytes, code.group_cost);
  if (code.image.entry >= code.image.bytes.size()) fail(ErrorCode::io, "saved code has no entry");
  return code;
}

std::string Code::encoded() const {
  ByteWriter writer;
  writer(image.bytes, image.entry, scratch_bytes, group_cost);
  return writer.take();
}

struct Program::Launch {
  const Program& program;
  const Binding* bindings;
  const std::array<std::uint32_t, 3>& groups;

  // Runs workgroups, which are numbered along x first.
  void operator()(std::uint64_t first, std::uint64_t end) const {
    Scratch scratch(program.scratch_bytes_);
    const DefaultArithmetic arithmetic;
    while (first < end) {
      const std::uint64_t row = first / groups[0], x = first % groups[0];
      const std::uint64_t count = std::min(groups[0] - x, end - first);
      program.entry_(bindings, scratch.start(), groups.data(), x, x + count, row % groups[1],
                     row / groups[1]);
      first += count;
    }
  }
};

Program::Program(const Code& code)
    : pages_(code.image.bytes),
      entry_(reinterpret_cast<Entry*>(pages_.start() + code.image.entry)),
      scratch_bytes_(code.scratch_bytes),
      group_cost_(code.group_cost) {}

void Program::run(std::span<const Binding> bindings, const std::array<std::uint32_t, 3>& groups,
                  std::uint64_t bytes) const {
  std::uint64_t count = std::uint64_t{groups[0]} * groups[1];
  if (count > (std::uint64_t{1} << 62) / groups[2]) {
    fail(ErrorCode::limit_exceeded, "the grid exceeds the CPU's limit of 2^62 workgroups");
  }
  count *= groups[2];
  const Launch launch{*this, bindings.data(), groups};
  if (count == 1 || (group_cost_ != 0 && count <= brief_cost / group_cost_))
    return launch(0, count);
  if (group_cost_ == 0) return run_with_loops(launch, count, bytes);
  parallel_for(count, brief_cost / 8 / group_cost_ + 1, std::cref(launch));
}

// Only a clock can tell how long loops take. A dispatch that is no larger than one which was brief
// starts on the calling thread, and is shared out if it turns out longer.
void Program::run_with_loops(const Launch& launch, std::uint64_t count, std::uint64_t bytes) const {
  std::uint64_t done = 0;
  if (count <= brief_.groups && bytes <= brief_.bytes) {
    const Clock::time_point deadline = Clock::now() + 2 * brief_time;
    do {
      const std::uint64_t end = std::min(count, 4 * done + 1);
      launch(std::exchange(done, end), end);
    } while (done < count && Clock::now() < deadline);
    if (done == count) return;
    brief_ = {};
  }
  std::atomic<Clock::rep> spent = 0;
  parallel_for(count - done, 1, [&](std::uint64_t first, std::uint64_t end) {
    const Clock::time_point start = Clock::now();
    launch(done + first, done + end);
    spent += (Clock::now() - start).count();
  });
  if (done == 0 && Clock::duration(spent) < brief_time) brief_ = {count, bytes};
}

}  // namespace weft::cpu
