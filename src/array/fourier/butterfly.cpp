#include "array/fourier/butterfly.hpp"

#include <vector>

#include "array/fourier/lengths.hpp"
#include "array/fourier/roots.hpp"
#include "base/format.hpp"

namespace weft::arrays::fourier {
namespace {

using Names = std::vector<std::string>;

std::string literal(long double value) { return formatted("{:.17e}", static_cast<double>(value)); }

class Writer {
 public:
  std::string body;

  // The names of the transform of `points`.
  Names transform(const Names& points) {
    const auto count = static_cast<int>(points.size());
    if (count == 1) return points;
    if (count == 2) return {sum(points[0], points[1]), difference(points[0], points[1])};
    const int ways = count % 4 == 0 && count > 4 ? 4 : static_cast<int>(factors_of(count).back());
    return ways == count ? odd_prime(points) : split(points, ways);
  }

 private:
  std::string let(const std::string& value) {
    std::string name = formatted("t{}", values_++);
    body += formatted("  let {} = {};\n", name, value);
    return name;
  }
  std::string sum(const std::string& a, const std::string& b) { return let(a + " + " + b); }
  std::string difference(const std::string& a, const std::string& b) { return let(a + " - " + b); }

  std::string turned(const std::string& value, int power, int order) {
    if (power == 0) return value;
    if (4 * power == order) return let(formatted("Complex({0}.y, -{0}.x)", value));
    if (2 * power == order) return let("-" + value);
    const auto root = unit_root(power, order);
    return let(formatted("Complex({1} * {0}.x - {2} * {0}.y, {2} * {0}.x + {1} * {0}.y)", value,
                         literal(root.real()), literal(root.imag())));
  }

  // Cooley and Tukey's step: every `ways`th point is transformed, and the results are joined.
  Names split(const Names& points, int ways) {
    const auto count = static_cast<int>(points.size());
    const int length = count / ways;
    std::vector<Names> parts(ways);
    for (int point = 0; point < count; ++point) parts[point % ways].push_back(points[point]);
    for (Names& part : parts) part = transform(part);
    Names results(count);
    for (int low = 0; low < length; ++low) {
      Names column;
      for (int way = 0; way < ways; ++way) {
        column.push_back(turned(parts[way][low], way * low, count));
      }
      column = transform(column);
      for (int high = 0; high < ways; ++high) results[low + high * length] = column[high];
    }
    return results;
  }

  // Mirrored points share their cosines, and so do mirrored results.
  Names odd_prime(const Names& points) {
    const auto count = std::ssize(points);
    Names sums(count);
    Names differences(count);
    Names results(count);
    std::string total = points[0];
    for (int j = 1; j <= count / 2; ++j) {
      sums[j] = sum(points[j], points[count - j]);
      differences[j] = difference(points[j], points[count - j]);
      total += " + " + sums[j];
    }
    results[0] = let(total);
    for (std::int64_t k = 1; k <= count / 2; ++k) {
      std::string even = points[0];
      std::string odd;
      for (int j = 1; j <= count / 2; ++j) {
        const auto root = unit_root(j * k, count);
        even += formatted(" + {} * {}", literal(root.real()), sums[j]);
        odd += formatted("{}{} * {}", j > 1 ? " + " : "", literal(root.imag()), differences[j]);
      }
      even = let(even);
      odd = let(formatted("Complex(-{0}.y, {0}.x)", let(odd)));
      results[k] = sum(even, odd);
      results[count - k] = difference(even, odd);
    }
    return results;
  }

  int values_ = 0;
};

}  // namespace

std::string butterfly_source(std::string_view name, int radix) {
  Names points(radix);
  for (int point = 0; point < radix; ++point) points[point] = formatted("x[{}]", point);
  Writer writer;
  std::string results;
  for (const std::string& result : writer.transform(points)) results += result + ", ";
  return formatted(
      "fn {0}(x: array<Complex, {1}>) -> array<Complex, {1}> {{\n{2}"
      "  return array({3});\n}}\n",
      name, radix, writer.body, results);
}

}  // namespace weft::arrays::fourier
