// `Device`, and the settings of the process.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "array/location.hpp"
#include "gil.hpp"
#include "values.hpp"
#include "weft/threads.hpp"
#include "weft/vendor.hpp"

namespace weft::python {
namespace {

using namespace nb::literals;

nb::tuple devices() {
  const std::vector<AdapterInfo> all = unlocked(adapters);
  nb::list opened;
  for (const AdapterInfo& info : all) opened.append(unlocked([&] { return open_device(info.id); }));
  return nb::tuple(opened);
}

nb::dict reasons_for_absence() {
  nb::dict reasons;
  for (const AbsentBackend& absent : unlocked(absent_backends)) {
    reasons[nb::cast(name_of(absent.backend))] = absent.reason;
  }
  return reasons;
}

nb::dict statistics_of(const Device& self) {
  const DeviceStatistics now = unlocked([&] { return self.statistics(); });
  nb::dict counters;
  counters["bytes_in_use"] = now.bytes_in_use;
  counters["bytes_pooled"] = now.bytes_pooled;
  counters["peak_bytes"] = now.peak_bytes;
  counters["dispatches"] = now.dispatches;
  counters["kernels_compiled"] = now.kernels_compiled;
  counters["kernels_from_disk"] = now.kernels_from_disk;
  return counters;
}

// The device of `array`, unless a new array would be there anyway.
std::optional<Device> unusual_device(const Array& array) {
  const Device device = arrays::settled_device_of(array);
  return device && device != default_device() ? std::optional(device) : std::nullopt;
}

// Whether the device's kernels can hold elements of `type`. All can hold the 16-bit floats.
bool supports(const Device& self, DType type) {
  const Features& features = self.info().features;
  if (type == DType::f64 || type == DType::c128) return features.f64;
  return (type != DType::i64 && type != DType::u64) || features.int64;
}

}  // namespace

void define_devices(nb::module_& module) {
  const auto released = nb::call_guard<Unlocked>();
  nb::class_<Device> device(module, "Device", "An open device, such as Device('cuda:1').");
  for (const auto& [name, member] : {std::pair{"id", &AdapterInfo::id},
                                     {"name", &AdapterInfo::name},
                                     {"driver", &AdapterInfo::driver}}) {
    device.def_prop_ro(name, [member](const Device& self) { return self.info().*member; });
  }
  device
      .def(
          "__init__",
          [](Device* self, const std::string& id) { new (self) Device(open_device(id)); },
          "id"_a = "auto", released)
      .def_prop_ro("backend", [](const Device& self) { return name_of(self.info().backend); })
      .def_prop_ro("memory_bytes", [](const Device& self) { return self.info().memory_bytes; })
      .def("supports", supports, "dtype"_a, "Whether the device computes with that type.")
      .def("wait", &Device::wait, released, "Wait for all the work that is queued.")
      .def("trim", &Device::trim, released, "Give the pool's free memory back to the system.")
      .def("set_memory_limit", &Device::set_memory_limit, "nbytes"_a.none(), released,
           "Cap the memory that Weft holds on the device; None lifts the cap.")
      .def("statistics", statistics_of, "Counters of memory, dispatches and compilations.")
      .def(
          "__eq__", [](const Device& a, const Device& b) { return a == b; }, nb::is_operator())
      .def("__hash__", [](const Device& self) { return nb::hash(nb::cast(self.info().id)); })
      .def("__str__", [](const Device& self) { return self.info().id; })
      .def("__repr__", [](const Device& self) { return "Device('" + self.info().id + "')"; })
      .def("__reduce__", [](const Device& self) {
        return nb::make_tuple(nb::type<Device>(), nb::make_tuple(self.info().id));
      });

  module.def("devices", devices, "Open every device, in the order in which 'auto' prefers them.")
      .def("absent_backends", reasons_for_absence, "Why each back end without a device has none.")
      .def("default_device", default_device, released,
           "The device that was set, else the one that WEFT_DEVICE names, else the best.")
      .def(
          "set_default_device",
          [](nb::handle given) {
            unlocked([chosen = to_device(given)] { set_default_device(chosen); });
          },
          "device"_a.none(), "Set where arrays and kernels run; None undoes that.")
      .def("unusual_device", unusual_device, released)
      .def("thread_count", thread_count, "The most threads that work on the CPU uses.")
      .def("set_thread_count", set_thread_count, "count"_a, released,
           "Set `thread_count`; 0 goes back to the default.")
      .def("allow_vendor_libraries", allow_vendor_libraries, "allowed"_a,
           "Turn the use of cuBLAS, cuFFT, OpenBLAS and Highway on or off.");
}

}  // namespace weft::python
