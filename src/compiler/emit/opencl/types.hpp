#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compiler/emit/c/cpp_types.hpp"

namespace weft::emit {

/// What qualifies a pointer into `space`, with a blank after it; nothing for private memory.
std::string_view opencl_space(ir::Space space);

/// Spells types in OpenCL C, which has no templates: each vector and array is a structure of its
/// own. OpenCL's vectors would not do, since an index into one must be a constant.
class OpenClTypes final : public CppTypes {
 public:
  explicit OpenClTypes(Names& names);

  std::string slot(const ir::Type& sequence) override;
  std::string initializer(const ir::Type& type, const ir::Bits* leaves) override;
  /// A structure whose member `values` is the array `run`, aligned for wide accesses.
  std::string run(const ir::Type& run);

 private:
  std::string spell(const ir::Type& type) override;
  std::string braced(const ir::Type& type, const std::string& list) override;
  std::string wrap(std::string name, std::uint64_t alignment, std::string_view member);

  std::set<std::string> declared_;
  bool initializes_ = false;
};

}  // namespace weft::emit
