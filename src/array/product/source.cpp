#include "array/product/source.hpp"

#include <cstring>
#include <utility>

#include "array/codegen/expression.hpp"
#include "array/codegen/kernel_files.hpp"
#include "array/graph/types.hpp"
#include "array/schedule/tuning.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

// `min` and `max` are one instruction, but drop a NaN. There is none unless a weight is one, or is
// the infinity that is not the semiring's zero.
std::string sum_functions(const Arithmetic& arithmetic) {
  using Kind = Semiring::Kind;
  const bool least = arithmetic.kind == Kind::tropical;
  const bool has_quick = (least || arithmetic.kind == Kind::max_plus) && is_real(arithmetic.type);
  const std::string_view exact =
      arithmetic.is_ordinary() ? "sum + a * b" : "semiring_plus(sum, semiring_times(a, b))";
  const std::string_view quick = least ? "min(sum, a + b)" : "max(sum, a + b)";
  const std::string_view unruly = least ? "!(x > -semiring_zero())" : "!(x < -semiring_zero())";
  return formatted(
      "const IS_CHEAP = {};\nconst HAS_QUICK = {};\n"
      "fn accumulate(sum: Sum, a: Sum, b: Sum) -> Sum {{ return {}; }}\n"
      "fn accumulate_quickly(sum: Sum, a: Sum, b: Sum) -> Sum {{ return {}; }}\n"
      "fn is_unruly(x: Sum) -> bool {{ return {}; }}\n",
      arithmetic.is_cheap(), has_quick, exact, has_quick ? quick : exact,
      has_quick ? unruly : "false");
}

std::string finish_function(std::string_view stored, std::string_view value) {
  return formatted(
      "alias Stored = {};\n"
      "fn finish(row: Index, column: Index, sum: Sum) -> Stored {{ return {}; }}\n",
      stored, value);
}

}  // namespace

ProductDispatch::ProductDispatch(const Device& device, const Product& product, std::int64_t extent)
    : device_(device),
      arithmetic_(product.arithmetic),
      // On a processor, positions that cannot wrap become pointers that step.
      wide_(device.info().backend == Backend::cpu ||
            extent >= tuning_for(device.info()).narrow_limit),
      prelude_(formatted("alias Index = {};\nalias Element = {};\nalias Sum = {};\n",
                         wide_ ? "u64" : "u32", name_of(arithmetic_.type),
                         name_of(wide_type(arithmetic_.type)))) {
  prelude_ += arithmetic_.source + sum_functions(arithmetic_);
  define("BATCH_AXES", static_cast<int>(product.batch.size()));
}

void ProductDispatch::define(std::string_view name, int value) {
  prelude_ += formatted("const {} = {};\n", name, value);
}

void ProductDispatch::define(std::string_view name, bool value) {
  prelude_ += formatted("const {} = {};\n", name, value);
}

void ProductDispatch::finish_with(const Epilogue* epilogue) {
  epilogue_ = epilogue;
  if (epilogue == nullptr) {
    prelude_ += finish_function("Element", "Element(sum)");
    return;
  }
  prelude_ += epilogue->source;
  prelude_ +=
      finish_function(memory_name(epilogue->dtype),
                      formatted("epilogue(epilogue_Index(row), epilogue_Index(column), {}(sum))",
                                register_name(arithmetic_.type)));
}

void ProductDispatch::leave_unfinished() { prelude_ += finish_function("Sum", "sum"); }

void ProductDispatch::add(std::initializer_list<std::int64_t> values) {
  for (const std::int64_t value : values) {
    const auto narrow = static_cast<std::uint32_t>(value);
    const std::size_t size = wide_ ? sizeof value : sizeof narrow;
    parameters_.resize(parameters_.size() + size);
    std::memcpy(&parameters_[parameters_.size() - size],
                wide_ ? static_cast<const void*>(&value) : &narrow, size);
  }
}

void ProductDispatch::add(const std::vector<std::int64_t>& values) {
  for (const std::int64_t value : values) add({value});
}

void ProductDispatch::add(const Factor& factor, int run) {
  add({factor.offset / run, factor.outer / run, factor.deep / run});
  for (const std::int64_t stride : factor.batch) add({stride / run});
}

void ProductDispatch::run(const std::vector<std::string_view>& files, std::int64_t groups,
                          std::vector<Argument> arguments, std::vector<std::string> unchecked) {
  const bool uses_f16 =
      arithmetic_.type == DType::f16 ||
      (epilogue_ != nullptr && (epilogue_->uses_f16 || epilogue_->dtype == DType::f16));
  std::string text = formatted("{}{}{}", uses_f16 ? "enable f16;\n" : "",
                               matrices_ ? "enable subgroup_matrix;\n" : "", prelude_);
  for (const std::string_view file : files) text += kernel_file(formatted("product_{}.wgsl", file));
  std::string name =
      formatted("matmul{}{}.{}", arithmetic_.is_ordinary() ? "" : "_",
                arithmetic_.is_ordinary() ? "" : arithmetic_.name, name_of(arithmetic_.type));
  arguments.emplace_back("params", std::span<const std::byte>(parameters_));
  if (epilogue_ != nullptr) {
    name += formatted(",{}", epilogue_->name);
    arguments.insert(arguments.end(), epilogue_->arguments.begin(), epilogue_->arguments.end());
  }
  device_
      .kernel(text, {.file = std::move(name),
                     .unchecked = std::move(unchecked),
                     .fast_math = matrices_ && arithmetic_.tf32})
      .run({.groups = groups}, arguments);
}

}  // namespace weft::arrays
