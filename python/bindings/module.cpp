#include "module.hpp"

#include <nanobind/stl/string.h>

#include <string>

#include "base/library_folders.hpp"
#include "gil.hpp"
#include "weft/kernel_print.hpp"
#include "weft/notice.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_core, module) {
  using namespace weft::python;
  // Global arrays and kernels rightly outlive the interpreter's own clean-up.
  nb::set_leak_warnings(false);
  module.attr("__version__") = WEFT_VERSION;
  module.def("add_library_folder", weft::add_library_folder);

  define_errors(module);
  define_devices(module);
  nb::class_<weft::Array> array = define_array(module);
  define_reading(array);
  define_dlpack(module, array);
  define_functions(module);
  define_kernel(module);
  define_executor(module);

  weft::set_notice_handler([](std::string_view message) {
    defer([text = std::string(message)] {
      nb::module_::import_("logging").attr("getLogger")("weft").attr("warning")("weft: %s", text);
    });
  });
  weft::set_print_handler([](std::string_view line) {
    defer([text = std::string(line)] { nb::print(text.c_str()); });
  });
}
