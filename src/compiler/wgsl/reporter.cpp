#include "compiler/wgsl/reporter.hpp"

namespace weft::wgsl {
namespace {

// Each warning looks for its line in the whole source, so their number must be bounded.
constexpr std::size_t most_warnings = 32;

}  // namespace

void Reporter::fail_formatted(Location where, fmt::string_view pattern,
                              fmt::format_args arguments) const {
  fail_at(source, where, format_arguments(pattern, arguments));
}

void Reporter::unsupported(Location where, std::string_view what) const {
  fail_at(source, where, formatted("Weft does not support {}", what), ErrorCode::unsupported);
}

void Reporter::exceeded(const Limit& limit, Location where) const {
  fail_at(source, where, formatted("the limit on {} ({}) is exceeded", limit.name, limit.most),
          ErrorCode::limit_exceeded);
}

std::string Reporter::line_of(Location place, Location from) const {
  return place.file == from.file ? formatted("line {}", place.line)
                                 : formatted("line {} of {}", place.line, source.at(place).file);
}

void Reporter::report(Severity severity, Location where, std::string_view message) {
  if (severity == Severity::error) fail_at(source, where, message);
  if (severity == Severity::off || warnings.size() == most_warnings) return;
  const std::string_view label = severity == Severity::info ? "info" : "warning";
  warnings.push_back(located_message(source, where, formatted("{}: {}", label, message)));
}

}  // namespace weft::wgsl
