// Keeps a device busy with matrix products, and says how fast it went.
//
//   heavy_compute [--size N] [--repeats N] [--type f32|f64|f16|bf16] [--device D] [--no-vendor]

#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <weft/weft.hpp>

namespace {

struct Options {
  std::int64_t size = 1024;
  std::int64_t repeats = 20;
  weft::DType type = weft::DType::f32;
  std::string device;
};

std::int64_t positive(const std::string& name, const std::string& text) {
  std::int64_t number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 1) {
    throw std::invalid_argument(name + " must be a positive number, not '" + text + "'");
  }
  return number;
}

weft::DType type_named(const std::string& name) {
  using enum weft::DType;
  for (const weft::DType type : {f32, f64, f16, bf16}) {
    if (weft::name_of(type) == name) return type;
  }
  throw std::invalid_argument("--type must be f32, f64, f16 or bf16, not '" + name + "'");
}

Options parse(int count, char** words) {
  Options options;
  for (int i = 1; i < count; ++i) {
    const std::string name = words[i];
    const auto value = [&] {
      if (++i == count) throw std::invalid_argument(name + " needs a value");
      return std::string(words[i]);
    };
    if (name == "--size") {
      options.size = positive(name, value());
    } else if (name == "--repeats") {
      options.repeats = positive(name, value());
    } else if (name == "--type") {
      options.type = type_named(value());
    } else if (name == "--device") {
      options.device = value();
    } else if (name == "--no-vendor") {
      weft::allow_vendor_libraries(false);
    } else {
      throw std::invalid_argument(
          "unknown option '" + name +
          "'; there are --size, --repeats, --type, --device and --no-vendor");
    }
  }
  return options;
}

void run(const Options& options) {
  const weft::Device device =
      options.device.empty() ? weft::default_device() : weft::open_device(options.device);
  weft::set_default_device(device);

  // The discrete Hartley transform is a dense matrix that is its own inverse. So the products can
  // go on for ever, and after an even number of them the start must come back.
  const std::int64_t n = options.size;
  const weft::Array i = weft::arange(n);
  const weft::Array angle = weft::astype(weft::outer(i, i) % n, weft::DType::f64) * (2 * M_PI / n);
  const weft::Array transform =
      astype((sin(angle) + cos(angle)) / std::sqrt(n), options.type).eval();
  const weft::Array start = astype(sin(angle * angle), options.type).eval();

  // The first product compiles its kernels and chooses among them.
  weft::matmul(start, transform).eval();
  device.wait();

  const auto began = std::chrono::steady_clock::now();
  weft::Array x = start;
  for (std::int64_t done = 0; done < options.repeats; ++done) x = weft::matmul(x, transform).eval();
  device.wait();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;

  if (options.repeats % 2 == 1) x = weft::matmul(x, transform);
  const double each = taken.count() / static_cast<double>(options.repeats);
  std::printf("%s: %lld products of %lld x %lld, %.3f ms each, %.1f GFLOP/s\n",
              device.info().name.c_str(), static_cast<long long>(options.repeats),
              static_cast<long long>(n), static_cast<long long>(n), each * 1e3,
              2e-9 * std::pow(n, 3) / each);
  std::printf("largest drift from the start: %.2g\n", max(abs(x - start)).item<double>());
}

}  // namespace

int main(int count, char** words) {
  try {
    run(parse(count, words));
    return 0;
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "heavy_compute: %s\n", error.what());
    return 2;
  } catch (const weft::Error& error) {
    std::fprintf(stderr, "heavy_compute: %s\n", error.what());
    return 1;
  }
}
