#include "math/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <random>

#include "base/format.hpp"
#include "support/full_run.hpp"

namespace weft::test {
namespace {

using Wide = long double;
constexpr Wide half_pi = std::numbers::pi_v<Wide> / 2;

template <Wide (*Function)(Wide)>
MathFunction unary(const std::string& name, Domain domain = Domain::plain) {
  return {name, name + "(x)", [](Wide x, Wide) { return Function(x); }, 4, domain};
}

Wide scaled(Wide x, Wide n) {
  return std::ldexp(x, std::isnan(n) ? 0 : static_cast<int>(std::clamp<Wide>(n, -5000, 5000)));
}

Wide exponent_of(Wide x, Wide /*unused*/) {
  return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0;
}

Wide fraction_of(Wide x, Wide y) { return scaled(x, -exponent_of(x, y)); }

template <class T>
class Arguments {
 public:
  explicit Arguments(Domain domain) {
    add_specials();
    add_edges();
    if (domain == Domain::angles) add_multiples_of_half_pi();
    for (int round = 0; round < (is_full_run() ? 20'000 : 500); ++round) add_samples(domain);
  }

  std::vector<std::array<T, 2>> pairs;

 private:
  using Limits = std::numeric_limits<T>;
  static constexpr int least_exponent = Limits::min_exponent - Limits::digits;

  void add(Wide x, Wide y) { pairs.push_back({static_cast<T>(x), static_cast<T>(y)}); }
  Wide between(Wide low, Wide high) { return low + (high - low) * std::ldexp(Wide(bits_()), -64); }
  Wide with_exponent(int low, int high) {
    const Wide size = std::exp2(between(low, high));
    return bits_() % 2 == 0 ? size : -size;
  }
  Wide anything() { return with_exponent(least_exponent, Limits::max_exponent); }

  void add_specials() {
    std::vector<T> values{0, 0.5, 1, 1.5, 2, 3, 10, 1000, T(1e10), 1 / Limits::epsilon() + 1};
    values.insert(values.end(), {Limits::denorm_min(), 3 * Limits::denorm_min(), Limits::min(),
                                 Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
    for (const T x : values) {
      for (const T y : values) pairs.insert(pairs.end(), {{x, y}, {-x, y}, {x, -y}, {-x, -y}});
    }
  }

  void add_neighbours(Wide centre, int steps) {
    T x = static_cast<T>(centre);
    for (int i = 0; i < steps; ++i) x = std::nextafter(x, T(0));
    for (int i = 0; i <= 2 * steps; ++i) {
      add(i % 2 == 0 ? x : -x, with_exponent(-2, 40));
      add(i % 2 == 0 ? -x : x, with_exponent(-2, 40));
      x = std::nextafter(x, Limits::infinity());
    }
  }

  // Where a result overflows or underflows, and where a function changes its method.
  void add_edges() {
    for (const int power : {Limits::max_exponent, Limits::max_exponent + 1,
                            1 - Limits::min_exponent, -least_exponent, 1 - least_exponent}) {
      add_neighbours(power, 4);
      add_neighbours(power * std::numbers::ln2_v<Wide>, 4);
    }
    for (const Wide edge : {0.5, 0.75, 1.0, std::sqrt(0.5), std::sqrt(2.0), std::log(2.0) / 2, 4.0,
                            6.0, 86.0, 707.0, 0x3p11, 0x3p21}) {
      add_neighbours(edge, 8);
    }
  }

  void add_multiples_of_half_pi() {
    for (int count = 1; count < 4200; ++count) add(count * half_pi, 0);
    for (int i = 0; i < 1000; ++i) add(std::round(with_exponent(12, 30)) * half_pi, 0);
    // The f32 and the f64 that are nearest to a multiple of pi/2.
    add(std::ldexp(Wide(16367173), 72), 0);
    add(std::ldexp(Wide(6381956970095103), 797), 0);
  }

  void add_samples(Domain domain) {
    add(anything(), anything());
    add(with_exponent(-Limits::digits - 4, 30), with_exponent(-Limits::digits - 4, 30));
    add(with_exponent(-4, 11), with_exponent(-4, 4));
    add(between(-1.5, 1.5), between(-1.5, 1.5));
    add(between(-8, 8), between(-8, 8));
    const Wide near_one = 1 + with_exponent(-Limits::digits, -1);
    add(near_one, anything());
    add(-near_one, std::round(with_exponent(0, 30)));
    const Wide any = anything();
    add(any, any * with_exponent(-3, 3));
    if (domain == Domain::scales) add(anything(), between(least_exponent, -least_exponent));
    if (domain != Domain::powers) return;
    for (const Wide base : {std::abs(any), near_one, between(0.5, 2)}) {
      add(base, between(least_exponent, Limits::max_exponent) / std::log2(base));
    }
  }

  std::mt19937_64 bits_{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): the sweep must repeat.
};

template <class T>
double error_in_ulp(T actual, Wide expected) {
  using Limits = std::numeric_limits<T>;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (std::isnan(expected) || std::isnan(actual)) {
    return std::isnan(expected) == std::isnan(actual) ? 0 : wrong;
  }
  if (std::signbit(actual) != std::signbit(expected)) return wrong;
  // An infinity stands for the power of two after the largest float, and for all beyond.
  const Wide overflow = std::ldexp(Wide(1), Limits::max_exponent);
  const Wide size = std::min(std::abs(expected), overflow);
  if (size == 0 || std::abs(expected) >= 2 * overflow) return actual == T(expected) ? 0 : wrong;
  const int binade = std::clamp(std::ilogb(size) + 1, Limits::min_exponent, Limits::max_exponent);
  const Wide distance = std::abs(std::min<Wide>(std::abs(actual), overflow) - size);
  return static_cast<double>(std::ldexp(distance, Limits::digits - binade));
}

}  // namespace

const std::vector<MathFunction>& library_functions() {
  static const std::vector<MathFunction> functions{
      unary<std::exp>("exp"),
      unary<std::exp2>("exp2"),
      unary<std::expm1>("expm1"),
      unary<std::log>("log"),
      unary<std::log2>("log2"),
      unary<std::log10>("log10"),
      unary<std::log1p>("log1p"),
      unary<std::cbrt>("cbrt"),
      unary<std::erf>("erf"),
      unary<std::sin>("sin", Domain::angles),
      unary<std::cos>("cos", Domain::angles),
      unary<std::tan>("tan", Domain::angles),
      unary<std::asin>("asin"),
      unary<std::acos>("acos"),
      unary<std::atan>("atan"),
      unary<std::sinh>("sinh"),
      unary<std::cosh>("cosh"),
      unary<std::tanh>("tanh"),
      unary<std::asinh>("asinh"),
      unary<std::acosh>("acosh"),
      unary<std::atanh>("atanh"),
      {"pow", "pow(x, y)", std::pow, 4, Domain::powers},
      {"hypot", "hypot(x, y)", std::hypot},
      {"atan2", "atan2(x, y)", std::atan2},
      {"remainder", "x % y", std::fmod, 0},
      {"ldexp", "ldexp(x, i32(y))", scaled, 0.5, Domain::scales},
      {"frexp_fraction", "frexp(x).fract", fraction_of, 0},
      {"frexp_exponent", "T(frexp(x).exp)", exponent_of, 0},
  };
  return functions;
}

template <class T>
Sweep<T>::Sweep(const MathFunction& function) : expression_(function.expression) {
  const Arguments<T> arguments(function.domain);
  for (const std::array<T, 2>& pair : arguments.pairs) {
    cases_.push_back({pair, function.reference(pair[0], pair[1])});
  }
}

template <class T>
void Sweep<T>::drop_subnormals() {
  const auto is_tiny = [](Wide x) { return x != 0 && std::abs(x) < std::numeric_limits<T>::min(); };
  std::erase_if(cases_, [&](const Case& one) {
    return is_tiny(one.arguments[0]) || is_tiny(one.arguments[1]) || is_tiny(one.expected);
  });
}

template <class T>
WorstError Sweep<T>::measure(const KernelRunner& run) const {
  const std::string source = formatted(R"(
    alias T = f{};
    var<storage, read_write> values: array<vec2<T>>;
    @compute @workgroup_size({}) fn main(@builtin(global_invocation_id) id: vec3u) {{
      if id.x >= arrayLength(&values) {{ return; }}
      let x = values[id.x].x;
      let y = values[id.x].y;
      values[id.x].x = {};
    }})",
                                       8 * sizeof(T), sweep_group_size, expression_);
  std::vector<std::array<T, 2>> values;
  values.reserve(cases_.size());
  for (const Case& one : cases_) values.push_back(one.arguments);
  run(source, std::as_writable_bytes(std::span(values)), values.size());

  WorstError worst;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    const auto& [arguments, expected] = cases_[i];
    const double ulp = error_in_ulp(values[i][0], expected);
    if (ulp <= worst.ulp) continue;
    worst = {ulp, formatted("f{} {} at x = {}, y = {} is {}, not {}", 8 * sizeof(T), expression_,
                            arguments[0], arguments[1], values[i][0], static_cast<T>(expected))};
  }
  return worst;
}

template class Sweep<float>;
template class Sweep<double>;

}  // namespace weft::test
