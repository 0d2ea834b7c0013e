#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/format.hpp"
#include "base/source.hpp"
#include "compiler/wgsl/limits.hpp"

namespace weft::wgsl {

/// What a diagnostic filter makes of a rule, in rising order.
enum class Severity : std::uint8_t { off, info, warning, error };

/// Throws located errors about one source, and collects its warnings.
class Reporter {
 public:
  explicit Reporter(const Source& source) : source(source) {}

  const Source& source;
  std::vector<std::string> warnings;

  /// Refuses an invalid program.
  template <class... Arguments>
  [[noreturn]] void fail(Location where, fmt::format_string<Arguments...> pattern,
                         Arguments&&... arguments) const {
    fail_formatted(where, pattern, fmt::make_format_args(arguments...));
  }
  /// Refuses valid WGSL that Weft cannot translate; `what` is a plural or a name.
  [[noreturn]] void unsupported(Location where, std::string_view what) const;
  /// Refuses an `amount` that is past `limit`.
  void require_within(const Limit& limit, std::uint64_t amount, Location where) const {
    if (amount > limit.most) exceeded(limit, where);
  }
  /// "line 7", in a message about `from`; with the file's name if `place` is in another.
  std::string line_of(Location place, Location from) const;
  /// Throws, warns or does nothing, as `severity` says. Only the first few warnings are kept.
  void report(Severity severity, Location where, std::string_view message);

 private:
  [[noreturn]] void fail_formatted(Location where, fmt::string_view pattern,
                                   fmt::format_args arguments) const;
  [[noreturn]] void exceeded(const Limit& limit, Location where) const;
};

/// Counts one level of nesting while it lives, and refuses a level past the limit.
class Nesting {
 public:
  Nesting(const Reporter& reporter, const Limit& limit, std::uint32_t& depth, Location where)
      : depth_(depth) {
    reporter.require_within(limit, ++depth_, where);
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  std::uint32_t& depth_;
};

}  // namespace weft::wgsl
