#pragma once

namespace weft {

/// Whether Weft may call cuBLAS, cuFFT, OpenBLAS and Highway where they are installed and faster.
/// It may, unless `WEFT_VENDOR` is `off` or `0`, or `allow_vendor_libraries` says not.
bool vendor_libraries_allowed();

/// Turns the vendor libraries on or off for the whole process, whatever `WEFT_VENDOR` says. It
/// applies to the arrays that are evaluated from now on.
void allow_vendor_libraries(bool allowed);

}  // namespace weft
