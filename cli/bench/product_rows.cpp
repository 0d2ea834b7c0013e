#include "cli/bench/product_rows.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "cli/bench/array_timing.hpp"
#include "weft/linalg.hpp"
#include "weft/ops.hpp"

namespace weft::benchmark {
namespace {

// A prime, so that the checked elements fall in every row and column of a tile.
constexpr std::uint64_t sample_step = 4099;

enum class Form : std::uint8_t { plain, tf32, relu, tropical };

struct Work {
  DType type;
  Form form;
  bool own;  // Whether the vendor's library is kept out.
};

Array compute(Form form, const Array& a, const Array& b) {
  if (form == Form::tropical) return matmul(a, b, Semiring::tropical());
  if (form == Form::relu) return maximum(matmul(a, b) + b[0], 0);
  return matmul(a, b, {.tf32 = form == Form::tf32});
}

Expected expected_element(const Work& work, const float* row, const float* column,
                          std::int64_t side) {
  if (work.form == Form::tropical) {
    float least = INFINITY;
    for (std::int64_t k = 0; k < side; ++k) least = std::min(least, row[k] + column[k * side]);
    return {least};
  }
  const auto term = [&](std::uint64_t k) { return double{row[k]} * column[k * side]; };
  const bool is_half = size_of(work.type) == 2;
  Expected sum = expected_sum(side, term, work.form == Form::tf32 ? 1e-4 : is_half ? 4e-6 : 1e-6);
  if (is_half)
    sum.tolerance += (std::abs(sum.value) + 1) * (work.type == DType::f16 ? 0x1p-10 : 0x1p-7);
  if (work.form == Form::relu) sum.value = std::max(sum.value + column[0], 0.0);
  return sum;
}

Measurement measure(Workload& workload, const Work& work, std::int64_t side) {
  std::optional<OwnKernels> own;
  if (work.own) own.emplace();
  const auto factor = [&](std::uint64_t seed) {
    const Array singles(Input(workload.device, side * side, seed).buffer, Shape{side, side});
    return astype(singles, work.type).pin(workload.device).eval();
  };
  const Array a = factor(0), b = factor(1);
  const TimedArray timed = time_array(workload, [&] { return compute(work.form, a, b); });
  const std::vector<float> left = a.to_vector<float>(), right = b.to_vector<float>();
  const auto expected = [&](std::uint64_t i) {
    return expected_element(work, &left[i / side * side], &right[i % side], side);
  };
  require_right(timed.result.to_vector<float>(), expected, sample_step);
  return timed.measurement;
}

}  // namespace

std::vector<Row> product_rows(Backend backend, const Sizes& sizes) {
  const bool on_cpu = backend == Backend::cpu;
  const auto side = static_cast<std::int64_t>((on_cpu ? 2 : 1) * sizes.matrix_side);
  std::vector<Row> rows;
  const auto add = [&](const Work& work, double speed) {
    constexpr std::string_view forms[] = {"", "tf32", "relu", "tropical"};
    const std::string_view form = forms[static_cast<std::size_t>(work.form)];
    const std::string_view type = name_of(work.type);
    Target target{.rivals = {on_cpu ? "OpenBLAS" : "cuBLAS"}, .speed = speed};
    if (work.form == Form::tropical) target.rivals = {"torch.compile", "jax.jit"};
    rows.push_back({.name = formatted("product {}^3 {}{}{}, {}", side, type,
                                      form.empty() ? "" : " ", form, work.own ? "own" : "default"),
                    .work = formatted("product_{}:{}", form.empty() ? type : form, side),
                    .target = speed == 0 || backend == Backend::vulkan ? Target{} : target,
                    .measure = [=](Workload& workload) { return measure(workload, work, side); }});
  };
  const auto add_both = [&](DType type, Form form, double own_speed, double default_speed = 0.97) {
    add({type, form, true}, own_speed);
    if (on_cpu || backend == Backend::cuda) add({type, form, false}, default_speed);
  };
  add_both(DType::f32, Form::plain, on_cpu ? 0.7 : 0.85);
  add_both(DType::f64, Form::plain, 0);
  if (on_cpu) return rows;
  add_both(DType::f16, Form::plain, 0.9);
  add_both(DType::bf16, Form::plain, 0.9);
  add_both(DType::f16, Form::relu, 0, 0);
  if (backend == Backend::cuda) add_both(DType::f32, Form::tf32, 0);
  add({DType::f32, Form::tropical, true}, 2);
  return rows;
}

}  // namespace weft::benchmark
