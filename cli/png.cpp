#include "cli/png.hpp"

#include "base/format.hpp"

bool weft::cli::is_png_path(std::string_view path) {
  return path.ends_with(".png") || path.ends_with(".PNG");
}

#if WEFT_WITH_PNG

#include <png.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <csetjmp>
#include <cstring>
#include <limits>
#include <memory>
#include <vector>

#include "array/graph/geometry.hpp"
#include "base/file.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"

namespace weft::cli {
namespace {

constexpr std::int64_t longest_side = 0x7fffffff;

/// One use of libpng, which reports an error by jumping out of its caller.
struct Codec {
  png_structp png = nullptr;
  png_infop info = nullptr;
  std::array<char, 256> fault{};
  std::string_view input;
  std::string output;

  static Codec& of(png_structp png) { return *static_cast<Codec*>(png_get_error_ptr(png)); }
  static void on_error(png_structp png, const char* message) {
    std::strncpy(of(png).fault.data(), message, of(png).fault.size() - 1);
    png_longjmp(png, 1);
  }
  static void on_warning(png_structp /*png*/, const char* /*message*/) {}

  /// Whether `calls` ended well. It must hold nothing that has a destructor.
  template <class Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;  // NOLINT: libpng has no other way.
    calls();
    return true;
  }
};

struct Reader : Codec {
  Reader() {
    png = png_create_read_struct(PNG_LIBPNG_VER_STRING, static_cast<Codec*>(this), on_error,
                                 on_warning);
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, longest_side, longest_side);
    png_set_read_fn(png, nullptr, [](png_structp from, png_bytep bytes, std::size_t size) {
      std::string_view& rest = of(from).input;
      if (size > rest.size()) png_error(from, "it is cut short");
      std::memcpy(bytes, rest.data(), size);
      rest.remove_prefix(size);
    });
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct Writer : Codec {
  Writer() {
    png = png_create_write_struct(PNG_LIBPNG_VER_STRING, static_cast<Codec*>(this), on_error,
                                  on_warning);
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, longest_side, longest_side);
    const auto append = [](png_structp to, png_bytep bytes, std::size_t size) {
      of(to).output.append(reinterpret_cast<const char*>(bytes), size);
    };
    png_set_write_fn(png, nullptr, append, [](png_structp /*to*/) {});
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { png_destroy_write_struct(&png, &info); }
};

void use_native_order(png_structp png) {
  if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
}

std::vector<png_bytep> rows_of(std::vector<std::byte>& samples, std::size_t height) {
  std::vector<png_bytep> rows(height);
  for (std::size_t row = 0; row < height; ++row) {
    rows[row] = reinterpret_cast<png_bytep>(&samples[samples.size() / height * row]);
  }
  return rows;
}

std::vector<std::byte> levels_of(const Array& array, const std::string& path) {
  const std::vector<double> values = array.to_vector<double>();
  double least = std::numeric_limits<double>::infinity(), most = -least;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  const bool is_integer = array.dtype() > DType::boolean && array.dtype() <= DType::u64;
  double black = 0, white = !is_integer && most <= 1 ? 1 : 255;
  if (least < 0 || most > 255) {
    black = least == most ? std::min(least, 0.0) : least;
    white = least == most ? std::max(most, 0.0) : most;
    tell(formatted("weft: '{}' shows {:g} as black and {:g} as white", path, black, white));
  }
  std::vector<std::byte> levels(values.size());
  std::ranges::transform(values, levels.begin(), [&](double value) {
    // Halving keeps the differences finite.
    const double share = (value / 2 - black / 2) / (white / 2 - black / 2);
    return static_cast<std::byte>(share > 0 ? std::lround(255 * std::min(share, 1.0)) : 0);
  });
  return levels;
}

}  // namespace

Array load_png(const std::string& path) {
  const std::string file = read_file(path);
  Reader reader;
  reader.input = file;
  png_structp png = reader.png;
  png_infop info = reader.info;
  const auto run = [&](const auto& calls) {
    if (reader.attempt(calls)) return;
    fail(ErrorCode::io, "cannot read '{}' as PNG: {}", path, reader.fault.data());
  };
  run([&] {
    png_read_info(png, info);
    // Deflate shrinks nothing to under a thousandth or so, and a false size must not be allocated.
    if (png_get_rowbytes(png, info) / 1100.0 * png_get_image_height(png, info) > file.size()) {
      png_error(png, "it is too short for the size that it states");
    }
    png_set_expand(png);
    use_native_order(png);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  Shape shape{png_get_image_height(png, info), png_get_image_width(png, info)};
  if (png_get_channels(png, info) > 1) shape.push_back(png_get_channels(png, info));
  const DType dtype = png_get_bit_depth(png, info) == 16 ? DType::u16 : DType::u8;
  const auto samples =
      std::make_shared<std::vector<std::byte>>(png_get_rowbytes(png, info) * shape[0]);
  std::vector<png_bytep> rows = rows_of(*samples, shape[0]);
  run([&] {
    png_read_image(png, rows.data());
    png_read_end(png, nullptr);
  });
  return Array(HostMemory{samples, samples->data(), dtype, shape});
}

std::string encode_png(const Array& array, const std::string& path) {
  const Shape& shape = array.shape();
  const std::int64_t channels = shape.size() == 3 ? shape[2] : 1;
  if (shape.size() < 2 || shape.size() > 3 || channels > 4 || array.size() == 0 ||
      std::max(shape[0], shape[1]) > longest_side) {
    fail(ErrorCode::invalid_argument,
         "cannot save '{}': a picture has shape (height, width) or (height, width, 1 to 4 "
         "channels), and this has {}",
         path, arrays::text_of(shape));
  }
  if (array.dtype() == DType::c64 || array.dtype() == DType::c128) {
    fail(ErrorCode::invalid_argument, "cannot save '{}': its type is {}; take its abs or real part",
         path, name_of(array.dtype()));
  }
  const bool is_deep = array.dtype() == DType::u16;
  std::vector<std::byte> samples =
      is_deep || array.dtype() == DType::u8 ? bytes_of(array) : levels_of(array, path);
  std::vector<png_bytep> rows = rows_of(samples, shape[0]);
  constexpr std::array kinds{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                             PNG_COLOR_TYPE_RGB_ALPHA};
  Writer writer;
  const bool written = writer.attempt([&] {
    png_set_IHDR(writer.png, writer.info, shape[1], shape[0], is_deep ? 16 : 8, kinds[channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(writer.png, writer.info);
    use_native_order(writer.png);
    png_write_image(writer.png, rows.data());
    png_write_end(writer.png, nullptr);
  });
  if (!written) fail(ErrorCode::io, "cannot save '{}': {}", path, writer.fault.data());
  return std::move(writer.output);
}

}  // namespace weft::cli

#else

weft::Array weft::cli::load_png(const std::string& path) {
  fail(ErrorCode::unsupported, "cannot read '{}': this weft was built without libpng", path);
}

std::string weft::cli::encode_png(const Array& /*array*/, const std::string& path) {
  fail(ErrorCode::unsupported, "cannot save '{}': this weft was built without libpng", path);
}

#endif
