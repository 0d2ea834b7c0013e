#include "device/kernel_log.hpp"

#include <algorithm>
#include <cstdio>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "compiler/messages/table.hpp"
#include "device/access.hpp"
#include "device/text_handler.hpp"
#include "device/transfer.hpp"
#include "weft/kernel_print.hpp"

namespace weft {
namespace {

using detail::Slice;

/// Never destroyed, so that it is there for the destructors of globals.
detail::TextHandler& printer() {
  static auto* const instance = new detail::TextHandler;
  return *instance;
}

void deliver(const std::vector<std::string>& lines) {
  if (const auto handler = printer().get()) {
    for (const std::string& line : lines) handler(line);
    return;
  }
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

std::vector<std::uint32_t> read_words(const Slice& log, std::uint64_t first, std::uint64_t count) {
  std::vector<std::uint32_t> words(count);
  detail::read_back(log.part(4 * first, 4 * count), std::as_writable_bytes(std::span(words)));
  return words;
}

void report(const detail::KernelState& kernel, const Slice& log) {
  using namespace messages;
  const Table& table = kernel.messages();
  const std::vector<std::uint32_t> head = read_words(log, 0, prints_word);
  if (const std::uint32_t used = head[used_word]; used != 0) {
    const std::uint32_t room = table.log_words - prints_word;
    std::vector<std::string> lines =
        table.printed_lines(read_words(log, prints_word, std::min(used, room)));
    if (used > room) {
      lines.push_back(formatted("[{} printed more than the limit of {} bytes; the rest is dropped]",
                                kernel.name(), 4 * room));
    }
    deliver(lines);
  }
  if (head[failed_word] == 0) return;
  throw Error(ErrorCode::kernel_fault,
              table.failure(kernel.source_with_imports(), std::span(head).subspan(failure_word)));
}

}  // namespace

void set_print_handler(std::function<void(std::string_view line)> handler) {
  printer().set(std::move(handler));
}

void detail::run_with_log(const KernelState& kernel,
                          const std::function<void(const Slice&)>& dispatch) {
  const RawBuffer buffer =
      allocate(kernel.device(), Memory::device, 4 * std::uint64_t{kernel.messages().log_words},
               "the log of print and assert");
  const Slice log = Access::slice(buffer);
  queue_fill(log.part(0, 4 * messages::prints_word), std::byte{0});
  try {
    dispatch(log);
  } catch (const Error& error) {
    // What was printed before the checker stopped the kernel is what explains the fault.
    if (error.code() == ErrorCode::kernel_fault) report(kernel, log);
    throw;
  }
  report(kernel, log);
}

}  // namespace weft
