#include "array/product/blas.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <optional>

#include "array/graph/types.hpp"
#include "array/product/pack.hpp"
#include "base/format.hpp"
#include "device/vendor.hpp"

namespace weft::arrays {
namespace {

// A factor as BLAS takes it.
struct Lines {
  bool is_deep;  // Whether they run along the depth.
  int pitch;
};

std::optional<Lines> lines_of(const Factor& factor, std::int64_t depth) {
  const auto lines = [](bool is_deep, std::int64_t count, std::int64_t length, std::int64_t pitch) {
    if (count == 1) pitch = length;
    return pitch < length || pitch > INT_MAX
               ? std::nullopt
               : std::optional(Lines{is_deep, static_cast<int>(pitch)});
  };
  if (std::ranges::min(factor.batch) < 0) return std::nullopt;
  if (factor.deep == 1) return lines(true, factor.count, depth, factor.outer);
  return factor.outer == 1 ? lines(false, depth, factor.count, factor.deep) : std::nullopt;
}

// The addresses of the two factors' buffers and of the output.
using Addresses = std::span<const std::uint64_t>;

void* pointer_to(std::uint64_t address, std::int64_t element, DType type) {
  return reinterpret_cast<void*>(address + static_cast<std::uint64_t>(element) * size_of(type));
}

class Cublas {
 public:
  explicit Cublas(const Library& library) {
    library.bind(create_, "cublasCreate_v2");
    library.bind(set_stream_, "cublasSetStream_v2");
    library.bind(set_math_mode_, "cublasSetMathMode");
    library.bind(multiply_, "cublasGemmStridedBatchedEx");
  }

  // Whether the device has a handle, which this makes the first time.
  bool open(const Device& device) {
    const NativeHandles native = device.native();
    const auto [entry, is_new] = handles_.try_emplace(native.queue, nullptr);
    if (!is_new) return entry->second != nullptr;
    detail::call_vendor(device, "cublas:start", {}, [&, &kept = entry->second](Addresses) {
      constexpr int no_narrow_partial_sums = 16;
      void* handle = nullptr;
      if (create_(&handle) == 0 &&
          set_stream_(handle, reinterpret_cast<void*>(native.queue)) == 0 &&
          set_math_mode_(handle, no_narrow_partial_sums) == 0) {
        kept = handle;
      }
    });
    return entry->second != nullptr;
  }

  // cuBLAS goes by columns, so it is asked for the transpose: the right factor's times the left's.
  void multiply(std::uintptr_t queue, const Product& product, Addresses addresses) const {
    const DType type = product.arithmetic.type;
    const int data = type == DType::f32 ? 0 : type == DType::f64 ? 1 : type == DType::f16 ? 2 : 14;
    const int compute = type == DType::f64 ? 70 : product.arithmetic.tf32 ? 77 : 68;
    const float singles[] = {1, 0};
    const double doubles[] = {1, 0};
    const auto scale = [&](int i) {
      return type == DType::f64 ? static_cast<const void*>(&doubles[i]) : &singles[i];
    };
    const Lines a = *lines_of(product.right, product.depth);
    const Lines b = *lines_of(product.left, product.depth);
    const auto columns = static_cast<int>(product.columns());
    const int status = multiply_(
        handles_.at(queue), a.is_deep ? 1 : 0, b.is_deep ? 0 : 1, columns,
        static_cast<int>(product.rows()), static_cast<int>(product.depth), scale(0),
        pointer_to(addresses[1], product.right.offset, type), data, a.pitch, product.right.batch[0],
        pointer_to(addresses[0], product.left.offset, type), data, b.pitch, product.left.batch[0],
        scale(1), pointer_to(addresses[2], 0, type), data, columns,
        product.rows() * product.columns(), static_cast<int>(product.matrices()), compute, -1);
    constexpr int allocation_failed = 3;
    if (status == 0) return;
    fail(status == allocation_failed ? ErrorCode::out_of_memory : ErrorCode::internal,
         "matmul: cuBLAS failed with status {}; WEFT_VENDOR=off does without it", status);
  }

 private:
  int (*create_)(void** handle) = nullptr;
  int (*set_stream_)(void* handle, void* stream) = nullptr;
  int (*set_math_mode_)(void* handle, int mode) = nullptr;
  int (*multiply_)(void* handle, int turn_a, int turn_b, int m, int n, int k, const void* alpha,
                   const void* a, int a_type, int a_pitch, long long a_stride, const void* b,
                   int b_type, int b_pitch, long long b_stride, const void* beta, void* c,
                   int c_type, int c_pitch, long long c_stride, int count, int compute_type,
                   int algorithm) = nullptr;
  std::map<std::uintptr_t, void*> handles_;  // by stream; null where cuBLAS could not start
};

class OpenBlas {
 public:
  explicit OpenBlas(const Library& library) {
    library.bind(singles_, "cblas_sgemm");
    library.bind(doubles_, "cblas_dgemm");
  }

  void multiply(const Product& product, Addresses addresses) const {
    product.arithmetic.type == DType::f32 ? multiply(singles_, product, addresses)
                                          : multiply(doubles_, product, addresses);
  }

 private:
  template <class T>
  using Gemm = void (*)(int order, int turn_a, int turn_b, int m, int n, int k, T alpha,
                        const void* a, int a_pitch, const void* b, int b_pitch, T beta, void* c,
                        int c_pitch);

  template <class T>
  static void multiply(Gemm<T> gemm, const Product& product, Addresses addresses) {
    constexpr int by_rows = 101, straight = 111, turned = 112;
    const DType type = product.arithmetic.type;
    const Lines a = *lines_of(product.left, product.depth);
    const Lines b = *lines_of(product.right, product.depth);
    const auto columns = static_cast<int>(product.columns());
    for (std::int64_t i = 0; i < product.matrices(); ++i) {
      gemm(by_rows, a.is_deep ? straight : turned, b.is_deep ? turned : straight,
           static_cast<int>(product.rows()), columns, static_cast<int>(product.depth), 1,
           pointer_to(addresses[0], product.left.offset + i * product.left.batch[0], type), a.pitch,
           pointer_to(addresses[1], product.right.offset + i * product.right.batch[0], type),
           b.pitch, 0, pointer_to(addresses[2], i * product.rows() * columns, type), columns);
    }
  }

  Gemm<float> singles_ = nullptr;
  Gemm<double> doubles_ = nullptr;
};

Cublas* cublas() {
  static auto* const loaded =
      detail::load_vendor_api<Cublas>({"libcublas.so.13", "libcublas.so.12"});
  return loaded;
}

const OpenBlas* openblas() {
  static const auto* const loaded =
      detail::load_vendor_api<OpenBlas>({"libopenblas.so.0", "libopenblas.0.dylib"});
  return loaded;
}

}  // namespace

bool blas_could_do(const AdapterInfo& device, const Product& product) {
  const DType type = product.arithmetic.type;
  const bool has_type =
      device.backend == Backend::cuda
          ? is_real(type) && (type != DType::bf16 || device.matrix_units.async_copies)
          : device.backend == Backend::cpu && (type == DType::f32 || type == DType::f64);
  return has_type && product.arithmetic.is_ordinary() && product.batch.size() == 1 &&
         std::max({product.rows(), product.columns(), product.depth, product.matrices()}) <=
             INT_MAX &&
         vendor_libraries_allowed();
}

bool has_blas(const Device& device) {
  if (device.info().backend == Backend::cpu) return openblas() != nullptr;
  return cublas() != nullptr && cublas()->open(device);
}

void call_blas(const Device& device, const Product& given, const RawBuffer& output) {
  Product product = given;
  const int run = static_cast<int>(16 / size_of(product.arithmetic.type));
  for (Factor* factor : {&product.left, &product.right}) {
    if (!lines_of(*factor, product.depth)) *factor = pack_lines(device, product, *factor, run);
  }
  const bool on_cuda = device.info().backend == Backend::cuda;
  const std::uintptr_t queue = device.native().queue;
  detail::call_vendor(
      device,
      formatted("matmul.{}:{}", name_of(product.arithmetic.type), on_cuda ? "cublas" : "openblas"),
      {{product.left.buffer}, {product.right.buffer}, {output, true}}, [&](Addresses addresses) {
        on_cuda ? cublas()->multiply(queue, product, addresses)
                : openblas()->multiply(product, addresses);
      });
}

}  // namespace weft::arrays
