#include "jobs.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <cstring>

#include "array/graph/geometry.hpp"
#include "base/misuse.hpp"
#include "foreign.hpp"
#include "gil.hpp"
#include "host_types.hpp"
#include "values.hpp"
#include "weft/map_job.hpp"

namespace weft::python {
namespace {

template <class T>
std::span<T> scalars_in(std::span<std::byte> bytes) {
  return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

// False for a variable that is not a plain value.
bool add_value(Batch& batch, const Variable& variable) {
  return std::visit(
      [&]<class T>(const T& value) {
        if constexpr (!std::is_same_v<T, nb::object>) batch.value(variable.name, value);
        return !std::is_same_v<T, nb::object>;
      },
      variable.value);
}

std::vector<Item> items_of(const nb::object& outputs) {
  const nb::tuple all(outputs);
  const std::shared_ptr<PyObject> held = hold(all);
  std::vector<Item> items;
  items.reserve(all.size());
  while (items.size() < all.size()) items.push_back({held, items.size()});
  return items;
}

std::span<std::byte> rows_of(const HostMemory& memory, BatchSpan span) {
  const std::uint64_t row =
      arrays::count_of(std::span(memory.shape).subspan(1)) * size_of(memory.dtype);
  return {bytes_of(memory).data() + span.first * row, span.count * row};
}

// The one storage variable that the kernel writes, or the one that it only reads.
std::string only_array(const KernelSource& kernel, bool written) {
  std::vector<std::string> names;
  for (const BindingInfo& binding : kernel.reflection.bindings) {
    if (binding.kind == BindingKind::storage && binding.writes == written) {
      names.push_back(binding.name);
    }
  }
  if (names.size() != 1) {
    fail(ErrorCode::invalid_argument, "map: the kernel must {} one storage variable, not {}",
         written ? "write" : "read, and not write,", names.size());
  }
  return names[0];
}

}  // namespace

nb::object range_of(BatchSpan span) {
  return nb::handle(reinterpret_cast<PyObject*>(&PyRange_Type))(span.first, span.end());
}

PythonJob::PythonJob(nb::handle job)
    : job_(nb::borrow(job)),
      label_(nb::cast<std::string>(job.type().attr("__name__"))),
      size_(nb::len(job)),
      shared_bytes_(
          expression::to_integer(Reader().read(job.attr("shared_bytes")), "shared_bytes")),
      uniform_(nb::bool_(nb::getattr(job, "uniform"))) {}

// Python's exceptions stay here, as the executor's threads lack the GIL.
template <class Work>
auto PythonJob::in_python(Work work) const {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    const std::string message =
        formatted("{}: {}", class_name(error.value()), nb::str(error.value()).c_str());
    raised_[message] = std::current_exception();
    throw Error(ErrorCode::invalid_argument, message);
  }
}

std::exception_ptr PythonJob::cause_of(const Error& error) const {
  for (const auto& [message, exception] : raised_) {
    if (std::strstr(error.what(), message.c_str()) != nullptr) return exception;
  }
  return nullptr;
}

ItemBytes PythonJob::item_bytes(std::uint64_t index) const {
  return in_python([&] {
    std::pair<std::uint64_t, std::uint64_t> bytes;
    if (!nb::try_cast(job_.attr("item_bytes")(index), bytes)) {
      fail(Misuse::type, "item_bytes({}) must give two counts of bytes: in and out", index);
    }
    return ItemBytes{bytes.first, bytes.second};
  });
}

std::optional<PythonJob::Download> PythonJob::add_buffer(Batch& batch, const KernelSource& kernel,
                                                         const std::string& name,
                                                         nb::handle object) const {
  if (nb::isinstance(object, nb::module_::import_("weft").attr("Output"))) {
    Download output{name, to_dtype(object.attr("dtype")),
                    expression::to_shape(Reader().read(object.attr("shape")), "Output: 'shape'")};
    const std::uint64_t bytes =
        arrays::checked_count("Output", output.shape) * size_of(output.dtype);
    with_scalar(output.dtype, [&]<class T>(T) { batch.output<T>(name, bytes / sizeof(T)); });
    return output;
  }
  const Array array = has_buffer(object) ? Array(memory_of(object)) : to_array(object);
  const bool written = kernel.writes(name);
  const Unlocked guard;
  array.read_bytes(with_scalar(array.dtype(), [&]<class T>(T) {
    return std::as_writable_bytes(batch.stage<T>(name, array.size_bytes() / sizeof(T),
                                                 written ? BufferRole::in_out : BufferRole::input));
  }));
  return written ? std::optional(Download{name, array.dtype(), array.shape()}) : std::nullopt;
}

void PythonJob::encode(Batch& batch) const {
  in_python([&] {
    const nb::object work = job_.attr("encode")(range_of(batch.span()));
    const nb::object source = nb::getattr(work, "kernel", nb::none());
    if (!nb::isinstance<KernelSource>(source)) {
      fail(Misuse::type, "encode must give a weft.Batch with a weft.Kernel, not a {}",
           class_name(work));
    }
    const auto& kernel = nb::cast<const KernelSource&>(source);
    batch.dispatch(kernel.text, {.threads = to_extent(work.attr("threads"))}, kernel.options);
    std::vector<Download> downloads;
    for (const Variable& variable : variables_of(nb::cast<nb::dict>(work.attr("variables")))) {
      if (add_value(batch, variable)) continue;
      auto download =
          add_buffer(batch, kernel, variable.name, std::get<nb::object>(variable.value));
      if (download) downloads.push_back(std::move(*download));
    }
    downloads_[{batch.span().first, batch.span().count}] = std::move(downloads);
  });
}

std::vector<Item> PythonJob::decode(const BatchResult& result) const {
  return in_python([&] {
    const auto entry = downloads_.extract({result.span().first, result.span().count});
    nb::dict outputs;
    for (const Download& download : entry.mapped()) {
      outputs[download.name.c_str()] = unlocked([&] {
        return Array(result.view<std::byte>(download.name), download.dtype, download.shape);
      });
    }
    return items_of(job_.attr("decode")(range_of(result.span()), outputs));
  });
}

std::optional<std::vector<Item>> PythonJob::cpu_fallback(BatchSpan span) const {
  return in_python([&] {
    const nb::object outputs = job_.attr("cpu_fallback")(range_of(span));
    return outputs.is_none() ? std::nullopt : std::optional(items_of(outputs));
  });
}

ArrayMap::ArrayMap(const KernelSource& kernel, HostMemory input, HostMemory output,
                   std::optional<std::string> first, std::vector<Variable> values)
    : kernel_(kernel),
      input_(std::move(input)),
      output_(std::move(output)),
      first_(std::move(first)),
      values_(std::move(values)),
      input_name_(only_array(kernel, false)),
      output_name_(only_array(kernel, true)) {
  if (input_.shape.empty() || output_.shape.empty()) {
    fail(ErrorCode::invalid_argument, "map: an array of shape () has no items");
  }
  detail::require_mappable(bytes_of(input_), size(), bytes_of(output_), output_.shape[0]);
  for (const Variable& variable : values_) {
    if (!std::holds_alternative<nb::object>(variable.value)) continue;
    fail(Misuse::type, "map: the value '{}' must be made of numbers", variable.name);
  }
}

ItemBytes ArrayMap::item_bytes(std::uint64_t /*index*/) const {
  return {rows_of(input_, {0, 1}).size(), rows_of(output_, {0, 1}).size()};
}

void ArrayMap::encode(Batch& batch) const {
  const BatchSpan span = batch.span();
  batch.dispatch(kernel_.text, {.threads = span.count}, kernel_.options);
  with_scalar(input_.dtype, [&]<class T>(T) {
    batch.input_view(input_name_, scalars_in<T>(rows_of(input_, span)));
  });
  with_scalar(output_.dtype, [&]<class T>(T) {
    batch.output_into(output_name_, scalars_in<T>(rows_of(output_, span)));
  });
  for (const Variable& variable : values_) add_value(batch, variable);
  if (first_) batch.value(*first_, span.first);
}

}  // namespace weft::python
