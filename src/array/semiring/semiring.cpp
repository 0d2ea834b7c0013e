#include "weft/semiring.hpp"

#include <limits>
#include <utility>

#include "base/format.hpp"

namespace weft {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// Two equal infinities have no difference.
constexpr std::string_view log_excess = "log1p(exp(-select(abs(a - b), 0, a == b)))";

}  // namespace

Semiring::Semiring(std::string name, Number zero, Number one, std::string plus, std::string times)
    : name_(std::move(name)),
      zero_(zero),
      one_(one),
      plus_(std::move(plus)),
      times_(std::move(times)) {}

Semiring Semiring::of_kind(Kind kind) && {
  kind_ = kind;
  return std::move(*this);
}

Semiring Semiring::probability() {
  return Semiring("probability", 0, 1, "a + b", "a * b").of_kind(Kind::probability);
}

Semiring Semiring::tropical() {
  return Semiring("tropical", infinity, 0, "select(b, a, (a < b) | (a != a))", "a + b")
      .of_kind(Kind::tropical);
}

Semiring Semiring::max_plus() {
  return Semiring("max_plus", -infinity, 0, "select(b, a, (a > b) | (a != a))", "a + b")
      .of_kind(Kind::max_plus);
}

Semiring Semiring::log() {
  return Semiring("log", -infinity, 0, formatted("max(a, b) + {}", log_excess), "a + b")
      .of_kind(Kind::log);
}

Semiring Semiring::negated_log() {
  return Semiring("negated_log", infinity, 0, formatted("min(a, b) - {}", log_excess), "a + b")
      .of_kind(Kind::negated_log);
}

Semiring Semiring::named(std::string_view name) {
  if (name == "max-plus") return max_plus();
  std::string names;
  for (const auto make : {probability, tropical, max_plus, log, negated_log}) {
    Semiring semiring = make();
    if (semiring.name() == name) return semiring;
    names += formatted("{}{}", names.empty() ? "" : ", ", semiring.name());
  }
  fail(ErrorCode::invalid_argument, "no semiring is called '{}'; there are {}", name, names);
}

}  // namespace weft
