#pragma once

#include "module.hpp"

namespace weft::python {

/// The memory of an object that has `__dlpack__`. `lazy` is as in `Sharing`.
Array import_dlpack(nb::handle object, bool lazy);

}  // namespace weft::python
