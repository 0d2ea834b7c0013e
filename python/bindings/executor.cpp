// `Executor`, and its reports.

#include "weft/executor.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <exception>
#include <new>
#include <utility>

#include "base/misuse.hpp"
#include "foreign.hpp"
#include "gil.hpp"
#include "jobs.hpp"
#include "jobs/config.hpp"
#include "values.hpp"

namespace weft::python {
namespace {

using namespace nb::literals;

// Passes progress and outputs to Python, and lets its exceptions and Ctrl-C end the run.
class Watch {
 public:
  explicit Watch(nb::handle on_progress) : on_progress_(on_progress) {}

  template <class Work>
  void in_python(Work work) {
    const nb::gil_scoped_acquire gil;
    try {
      if (!raised_) work();
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
      stop_.request_stop();
    }
  }

  // `start` runs without the GIL, and must pass on the control that it is given.
  template <class Start>
  JobSummary run(Start start) {
    const auto note = [this](const Progress& progress) {
      in_python([&] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        if (!on_progress_.is_none()) on_progress_(progress.done, progress.total);
      });
    };
    try {
      JobSummary summary = unlocked([&] { return start(JobControl{stop_.get_token(), note}); });
      if (!raised_) return summary;
    } catch (const Error&) {
      if (!raised_) throw;
    }
    std::rethrow_exception(raised_);
  }

 private:
  nb::handle on_progress_;
  std::stop_source stop_;
  std::exception_ptr raised_;
};

nb::object report_of(const JobSummary& summary, nb::handle outputs) {
  const nb::object types = nb::module_::import_("weft._jobs");
  nb::list devices, fallbacks;
  for (const DeviceReport& one : summary.devices) {
    devices.append(
        types.attr("DeviceReport")(one.device, one.batches, one.items, one.splits, one.peak_bytes));
  }
  for (const Fallback& one : summary.fallbacks) {
    fallbacks.append(
        types.attr("Fallback")(range_of(one.span), one.device, name_of(one.phase), one.cause));
  }
  return types.attr("JobReport")(outputs, name_of(summary.path), summary.items,
                                 summary.milliseconds, devices, fallbacks, summary.text());
}

nb::object execute(const Executor& self, nb::handle given, nb::handle sink,
                   nb::handle on_progress) {
  if (!nb::isinstance(given, nb::module_::import_("weft").attr("Job"))) {
    fail(Misuse::type, "execute: the job must be a weft.Job, not a {}", class_name(given));
  }
  const PythonJob job(given);
  Watch watch(on_progress);
  nb::list all;
  const auto deliver = [&](BatchSpan span, const std::vector<Item>& items) {
    watch.in_python([&] {
      nb::list outputs = sink.is_none() ? all : nb::list();
      for (const Item& item : items) outputs.append(nb::handle(item.batch.get())[item.index]);
      if (!sink.is_none()) sink(range_of(span), outputs);
    });
  };
  try {
    return report_of(watch.run([&](const JobControl& c) { return self.stream(job, deliver, c); }),
                     all);
  } catch (const Error& error) {
    if (const std::exception_ptr cause = job.cause_of(error)) std::rethrow_exception(cause);
    throw;
  }
}

// The elements in C order: where they lie if that is possible, and otherwise in a copy.
HostMemory dense_memory(nb::handle object) {
  if (has_buffer(object)) {
    HostMemory memory = memory_of(object);
    const bool aligned = reinterpret_cast<std::uintptr_t>(memory.data) % size_of(memory.dtype) == 0;
    if (aligned && Array(memory).contiguous()) return memory;
  }
  const Array array = has_buffer(object) ? Array(memory_of(object)) : to_array(object);
  return unlocked([&] { return host_copy(array); });
}

nb::object map(const Executor& self, const KernelSource& kernel, nb::handle items, nb::handle out,
               nb::handle dtype, const nb::dict& values, std::optional<std::string> first,
               nb::handle on_progress) {
  if (!out.is_none() && !dtype.is_none()) {
    fail(ErrorCode::invalid_argument, "map: give 'out' or 'dtype', not both");
  }
  if (!out.is_none() && !has_buffer(out)) {
    fail(Misuse::type, "map: 'out' must be host memory such as NumPy's, not a {}", class_name(out));
  }
  const HostMemory input = dense_memory(items);
  const HostMemory output =
      out.is_none() ? allocate_on_host(dtype.is_none() ? input.dtype : to_dtype(dtype), input.shape)
                    : memory_of(out, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS);
  const ArrayMap job(kernel, input, output, std::move(first), variables_of(values));
  const JobSummary summary =
      Watch(on_progress).run([&](const JobControl& control) { return self.execute(job, control); });
  return report_of(summary, out.is_none() ? nb::cast(Array(output)) : nb::borrow(out));
}

void construct(Executor* self, nb::handle file, nb::handle devices,
               std::optional<std::uint64_t> max_batch_items, const nb::kwargs& settings) {
  ExecutorConfig config = file.is_none() ? load_config() : load_config(to_path(file));
  config.telemetry_sink = nullptr;  // Each run returns its report.
  jobs::apply_settings("Executor",
                       nb::cast<std::string>(nb::module_::import_("json").attr("dumps")(settings)),
                       config);
  config.max_batch_items = max_batch_items;
  if (nb::isinstance<nb::str>(devices) || nb::isinstance<Device>(devices)) {
    config.devices = {to_device(devices)};
  } else if (!devices.is_none()) {
    for (const nb::handle device : devices) config.devices.push_back(to_device(device));
    if (config.devices.empty()) fail(ErrorCode::invalid_argument, "Executor: 'devices' is empty");
  }
  unlocked([&] { new (self) Executor(std::move(config)); });
}

}  // namespace

void define_executor(nb::module_& module) {
  nb::class_<Executor>(module, "Executor",
                       "Runs jobs in batches, on every device at once and within their memory.\n"
                       "The other keywords are those of weft.config.json, and override it.")
      .def("__init__", construct, "file"_a = nb::none(), nb::kw_only(), "devices"_a = nb::none(),
           "max_batch_items"_a = nb::none(), "settings"_a)
      .def("execute", execute, "job"_a, nb::kw_only(), "sink"_a = nb::none(),
           "on_progress"_a = nb::none(),
           "Run a job. With a sink, the outputs go there in order and are not kept.")
      .def("map", map, "kernel"_a, "items"_a, nb::kw_only(), "out"_a = nb::none(),
           "dtype"_a = nb::none(), "values"_a = nb::dict(), "first"_a = nb::none(),
           "on_progress"_a = nb::none(),
           "Run one invocation for each row of `items`, from the array that the kernel reads\n"
           "to the one that it writes. `first` names a uniform for the batch's first index.");
}

}  // namespace weft::python
