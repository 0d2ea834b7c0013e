#include "array/fourier/cufft.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "array/fourier/lengths.hpp"
#include "array/fourier/recent.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "device/vendor.hpp"

namespace weft::arrays::fourier {
namespace {

using Addresses = std::span<const std::uint64_t>;
using Long = long long;

// The values of `cufftType`.
enum class Type : int { r2c = 0x2a, c2c = 0x29, d2z = 0x6a, z2z = 0x69 };

// The part of cufft.h that is used. Addresses and streams are passed as the integers that they are.
struct Api {
  explicit Api(const Library& library) {
    library.bind(create, "cufftCreate");
    library.bind(destroy, "cufftDestroy");
    library.bind(set_auto_allocation, "cufftSetAutoAllocation");
    library.bind(make_plan, "cufftMakePlanMany64");
    library.bind(set_stream, "cufftSetStream");
    library.bind(set_work_area, "cufftSetWorkArea");
    library.bind(execute, "cufftXtExec");
  }

  int (*create)(int* plan) = nullptr;
  int (*destroy)(int plan) = nullptr;
  int (*set_auto_allocation)(int plan, int allocates) = nullptr;
  int (*make_plan)(int plan, int rank, Long* lengths, Long* input_lengths, Long input_stride,
                   Long input_distance, Long* output_lengths, Long output_stride,
                   Long output_distance, Type type, Long batch, std::size_t* work_bytes) = nullptr;
  int (*set_stream)(int plan, std::uintptr_t stream) = nullptr;
  int (*set_work_area)(int plan, std::uint64_t address) = nullptr;
  int (*execute)(int plan, std::uint64_t input, std::uint64_t output, int direction) = nullptr;
};

// Dense transforms of the last axes.
struct Problem {
  Device device;
  Type type = Type::c2c;
  std::vector<Long> lengths;
  Long batch = 1;

  bool operator==(const Problem&) const = default;
};

class VendorPlan {
 public:
  VendorPlan(const Api& api, Problem problem) : api_(api), device_(problem.device) {
    const std::uintptr_t stream = device_.native().queue;
    detail::call_vendor(device_, "cuFFT plan", {}, [&](Addresses) {
      created_ = api.create(&handle_) == 0;
      usable_ = created_ && api.set_auto_allocation(handle_, 0) == 0 &&
                api.make_plan(handle_, static_cast<int>(problem.lengths.size()),
                              problem.lengths.data(), nullptr, 1, 0, nullptr, 1, 0, problem.type,
                              problem.batch, &work_bytes_) == 0 &&
                api.set_stream(handle_, stream) == 0;
    });
  }
  VendorPlan(const VendorPlan&) = delete;
  VendorPlan& operator=(const VendorPlan&) = delete;
  ~VendorPlan() {
    if (!created_) return;
    try {
      device_.wait();
      detail::call_vendor(device_, "cuFFT plan", {}, [&](Addresses) { api_.destroy(handle_); });
    } catch (const Error&) {
      return;  // The device is lost, and the plan's memory with it.
    }
  }

  bool usable() const { return usable_; }
  std::uint64_t work_bytes() const { return work_bytes_; }

  void run(const RawBuffer& input, const RawBuffer& output, const RawBuffer& work,
           bool inverse) const {
    int status = 0;
    detail::call_vendor(device_, "cuFFT", {{input}, {output, true}, {work, true}},
                        [&](Addresses at) {
                          status = api_.set_work_area(handle_, at[2]);
                          if (status == 0) {
                            status = api_.execute(handle_, at[0], at[1], inverse ? 1 : -1);
                          }
                        });
    if (status != 0) fail(ErrorCode::internal, "fft: cuFFT failed with status {}", status);
  }

 private:
  const Api& api_;
  Device device_;
  int handle_ = 0;
  std::size_t work_bytes_ = 0;
  bool created_ = false;
  bool usable_ = false;
};

// cuFFT neither scales nor pads, and its transforms to real elements overwrite their input. The
// extra pass that each of these would take costs more than cuFFT gains.
std::optional<Problem> problem_of(const Device& device, const Steps& steps, const Placed& input) {
  const bool from_real = steps.list[0].kind == StepKind::from_real;
  const std::size_t rank = steps.list.size();
  if (steps.scale != 1 || rank > 3 || rank > input.shape.size() ||
      from_real == is_complex(input.dtype) || (from_real && steps.inverse) || !input.aligned ||
      !is_dense(input.shape, input.walk.strides) ||
      input.walk.offset * size_of(input.dtype) % 16 != 0) {
    return std::nullopt;
  }
  const auto first = static_cast<int>(input.shape.size() - rank);
  std::vector<Long> lengths(rank);
  for (const Step& step : steps.list) {
    if (step.kind == StepKind::to_real || step.axis < first || step.length == 1 ||
        step.length != input.shape[step.axis] || lengths[step.axis - first] != 0) {
      return std::nullopt;
    }
    lengths[step.axis - first] = step.length;
  }
  if (from_real && steps.list[0].axis + 1 != std::ssize(input.shape)) return std::nullopt;
  const bool single = steps.precision == DType::f32;
  const Type type = from_real ? (single ? Type::r2c : Type::d2z) : (single ? Type::c2c : Type::z2z);
  return Problem{device, type, lengths, count_of(std::span(input.shape).first(first))};
}

bool has_powers_of_two(const Problem& problem) {
  return std::ranges::all_of(problem.lengths, [](Long length) {
    return std::has_single_bit(static_cast<std::uint64_t>(length));
  });
}

// Weft's chirps are faster than cuFFT's, and than its large radices where those are all it has.
bool has_large_prime(const Problem& problem) {
  constexpr std::int64_t greatest_quick_radix = 31;
  constexpr std::int64_t greatest_radix = 127;
  return std::ranges::any_of(problem.lengths, [](Long length) {
    const std::int64_t prime = factors_of(length)[0];
    return prime > (prime == length ? greatest_quick_radix : greatest_radix);
  });
}

}  // namespace

bool run_cufft(const Device& device, const Steps& steps, const Placed& input,
               const RawBuffer& output) {
  if (device.info().backend != Backend::cuda || !vendor_libraries_allowed()) return false;
  const std::optional<Problem> problem = problem_of(device, steps, input);
  if (!problem || has_large_prime(*problem)) return false;
  static const Api* const api = detail::load_vendor_api<Api>({"libcufft.so.12", "libcufft.so.11"});
  if (api == nullptr) return false;
  // Never destroyed, as a global array may be evaluated after `main` has returned.
  static auto* const known = new Recent<Problem, std::shared_ptr<VendorPlan>>(32);
  const auto plan =
      known->find(*problem, 0, [&] { return std::make_shared<VendorPlan>(*api, *problem); });

  const std::uint64_t size = size_of(input.dtype);
  const std::uint64_t bytes = size * count_of(input.shape);
  if (!plan->usable() || (has_powers_of_two(*problem) && plan->work_bytes() > bytes)) return false;
  RawBuffer work;
  try {
    work = device.allocate(std::max<std::uint64_t>(plan->work_bytes(), 16),
                           {.label = "cuFFT scratch", .zeroed = false});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
    return false;  // Weft's own kernels mostly need none.
  }
  plan->run(input.buffer.slice_bytes(size * input.walk.offset, bytes), output, work, steps.inverse);
  return true;
}

}  // namespace weft::arrays::fourier
