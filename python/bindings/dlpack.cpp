// Python's protocol for DLPack: capsules, streams and the choice to copy.

#include "dlpack.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "array/interop/dlpack_abi.hpp"
#include "array/location.hpp"
#include "base/misuse.hpp"
#include "gil.hpp"
#include "values.hpp"

namespace weft::python {
namespace {

using namespace nb::literals;
using dlpack::Legacy;
using dlpack::Versioned;
using Pair = std::pair<std::int32_t, std::int32_t>;

template <class Managed>
constexpr const char* fresh_name =
    std::is_same_v<Managed, Legacy> ? "dltensor" : "dltensor_versioned";
template <class Managed>
constexpr const char* used_name =
    std::is_same_v<Managed, Legacy> ? "used_dltensor" : "used_dltensor_versioned";

void* stream_at(std::intptr_t handle) {
  constexpr std::intptr_t legacy_default = 1;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python passes streams as integers.
  return handle == legacy_default ? nullptr : reinterpret_cast<void*>(handle);
}

// A producer's tensor with a deleter that needs no GIL, as the producer's own may.
struct Import {
  Versioned managed{.major = dlpack::major_version};
  std::shared_ptr<void> original;
  std::shared_ptr<PyObject> stream;
};

template <class Managed>
bool take_from(nb::handle capsule, Import& import) {
  if (PyCapsule_IsValid(capsule.ptr(), fresh_name<Managed>) == 0) return false;
  auto* const given =
      static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), fresh_name<Managed>));
  PyCapsule_SetName(capsule.ptr(), used_name<Managed>);
  import.original = std::shared_ptr<Managed>(given, [](Managed* done) {
    if (done->deleter != nullptr) defer([done] { done->deleter(done); });
  });
  if constexpr (std::is_same_v<Managed, Versioned>) {
    import.managed.major = given->major;
    if (given->major != dlpack::major_version) return true;  // `from_dlpack` refuses it.
    import.managed.flags = given->flags;
  }
  import.managed.tensor = given->tensor;
  return true;
}

nb::object request_capsule(nb::handle object, nb::handle stream) {
  const nb::object method = object.attr("__dlpack__");
  try {
    return method("stream"_a = stream, "max_version"_a = nb::make_tuple(dlpack::major_version, 0));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
  }
  return method("stream"_a = stream);  // A producer from before DLPack 1.0.
}

template <class Managed>
nb::object capsule_of(Managed* managed) {
  return nb::steal(PyCapsule_New(managed, fresh_name<Managed>, [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, fresh_name<Managed>) == 0) return;  // A consumer has it.
    auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, fresh_name<Managed>));
    unused->deleter(unused);
  }));
}

// Where `array` is exported from: its own device, or the host if no other library can reach that.
Device home_of(const Array& array) {
  try {
    return export_device(array);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported || !array.device()) throw;
    return open_device("cpu");
  }
}

struct Request {
  std::optional<std::intptr_t> stream;
  bool versioned = false;
  std::optional<Pair> device;
  std::optional<bool> copy;
};

void* export_tensor(const Array& array, const Device& device, const Request& request) {
  const bool unordered = request.stream == -1;
  const Sharing sharing{.stream =
                            stream_at(unordered ? static_cast<std::intptr_t>(device.native().queue)
                                                : request.stream.value_or(0))};
  if (request.versioned) return to_dlpack(array, sharing);
  return to_legacy_dlpack(array, sharing);
}

// Shares the elements if that is allowed and possible, and otherwise exports a copy.
void* export_array(const Array& array, const Request& request) {
  Device device = home_of(array);
  bool copies = request.copy == true;
  if (request.device &&
      dlpack_device(device) != DlpackDevice{request.device->first, request.device->second}) {
    if (request.copy == false) {
      fail(ErrorCode::unsupported, "__dlpack__: an array on {} needs a copy to reach that device",
           device.info().id);
    }
    device = open_dlpack_device({request.device->first, request.device->second});
    copies = true;
  }
  // PyTorch ends the process on a negative stride.
  const bool reversed =
      std::ranges::any_of(array.strides(), [](auto stride) { return stride < 0; });
  // Sharing would take the array away from its device for good.
  const bool moves = array.device() && array.device() != device;
  if (request.copy == false || (!copies && !reversed && !moves)) {
    try {
      return export_tensor(array, device, request);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unsupported || request.copy == false) throw;
    }
  }
  void* const tensor = export_tensor(arrays::copy_on(array, device), device, request);
  if (request.versioned) static_cast<Versioned*>(tensor)->flags |= dlpack::copied_flag;
  return tensor;
}

nb::object export_capsule(const Array& self, std::optional<std::intptr_t> stream,
                          std::optional<Pair> max_version, std::optional<Pair> device,
                          std::optional<bool> copy) {
  const Request request{stream, max_version && max_version->first >= 1, device, copy};
  try {
    void* const tensor = unlocked([&] { return export_array(self, request); });
    return request.versioned ? capsule_of(static_cast<Versioned*>(tensor))
                             : capsule_of(static_cast<Legacy*>(tensor));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
    throw nb::buffer_error(error.what());
  }
}

Pair device_numbers(const Array& self) {
  const DlpackDevice device = unlocked([&] { return dlpack_device(home_of(self)); });
  return {device.type, device.index};
}

}  // namespace

Array import_dlpack(nb::handle object, bool lazy) {
  if (!nb::hasattr(object, "__dlpack__")) {
    throw nb::attribute_error(formatted("a {} has no __dlpack__", class_name(object)).c_str());
  }
  const nb::object producers = nb::module_::import_("weft._producers");
  const nb::object place = object.attr("__dlpack_device__")();
  const DlpackDevice numbers{nb::cast<std::int32_t>(nb::int_(nb::object(place[0]))),
                             nb::cast<std::int32_t>(place[1])};
  const Device device = unlocked([&] { return open_dlpack_device(numbers); });

  auto import = std::make_unique<Import>();
  Sharing sharing{.lazy = lazy};
  nb::object stream = nb::none();
  if (device.info().backend == Backend::cuda) {
    const nb::object current = producers.attr("current_stream")(object, numbers.index);
    // Weft orders itself with a stream that it knows, and any other producer does that for it.
    stream = current.is_none() ? nb::int_(device.native().queue) : nb::int_(-1);
    if (!current.is_none()) {
      sharing.stream = stream_at(nb::cast<std::intptr_t>(current[0]));
      import->stream = hold(current);
    }
  }
  const nb::object capsule = request_capsule(object, stream);
  if (!take_from<Versioned>(capsule, *import) && !take_from<Legacy>(capsule, *import)) {
    fail(Misuse::type, "__dlpack__ of a {} gave no unused DLPack capsule", class_name(object));
  }
  if (nb::cast<bool>(producers.attr("is_immutable")(object))) {
    import->managed.flags |= dlpack::read_only_flag;
  }
  import->managed.context = import.get();
  import->managed.deleter = [](Versioned* self) { delete static_cast<Import*>(self->context); };
  auto* const tensor = reinterpret_cast<DLManagedTensorVersioned*>(&import.release()->managed);
  return unlocked([&] { return from_dlpack(tensor, sharing); });
}

void define_dlpack(nb::module_& module, nb::class_<Array>& array) {
  module.def("import_dlpack", import_dlpack, "x"_a.none(), "lazy"_a);
  array.def("__dlpack_device__", device_numbers)
      .def("__dlpack__", export_capsule, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none());
}

}  // namespace weft::python
