#include "spirv_module/exports.hpp"

const weft::foreign::ModuleExports* weft_spirv_exports() {
  using namespace weft::foreign;
  static constexpr ModuleExports exports{validate, freeze, capability_name, compile_glsl};
  return &exports;
}
