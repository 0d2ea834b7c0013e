#pragma once

#include <nanobind/nanobind.h>

#include "weft/array.hpp"

// The parts of the module `weft._core`, each in the file of its name. weft/_core.pyi has the types.

namespace weft::python {

namespace nb = nanobind;

void define_errors(nb::module_& module);
void define_devices(nb::module_& module);
nb::class_<Array> define_array(nb::module_& module);
void define_reading(nb::class_<Array>& array);
void define_dlpack(nb::module_& module, nb::class_<Array>& array);
void define_functions(nb::module_& module);
void define_kernel(nb::module_& module);
void define_executor(nb::module_& module);

}  // namespace weft::python
