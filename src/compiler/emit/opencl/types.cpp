#include "compiler/emit/opencl/types.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "compiler/emit/opencl/scalars.hpp"

namespace weft::emit {

using namespace ir;

std::string_view opencl_space(Space space) {
  if (space == Space::workgroup) return "local ";
  return space >= Space::uniform ? "global " : "";
}

OpenClTypes::OpenClTypes(Names& names)
    : CppTypes(names,
               [](Scalar scalar, Bits bits) { return OpenClSyntax().literal(scalar, bits); }) {}

// An alignment of 0 leaves that of the member.
std::string OpenClTypes::wrap(std::string name, std::uint64_t alignment, std::string_view member) {
  if (!declared_.insert(name).second) return name;
  const std::string aligned =
      alignment == 0 ? "" : formatted("alignas({}) ", std::min(alignment, widest_access));
  declarations_ += formatted("typedef struct {}{{ {}; }} {};\n", aligned, member, name);
  return name;
}

std::string OpenClTypes::slot(const Type& sequence) {
  const std::string& element = name(*sequence.element);
  if (sequence.stride == sequence.element->size) return element;
  return wrap("padded_" + element, sequence.stride, element + " value");
}

std::string OpenClTypes::run(const Type& run) {
  return wrap("run_" + name(run), run.size, name(run) + " values");
}

std::string OpenClTypes::spell(const Type& type) {
  if (type.is_pointer()) return name(*type.element) + "*";
  if (type.is_vector() || type.is_matrix() || type.is(Type::Kind::array)) {
    const std::string element = slot(type);
    // A vec3 takes three scalars. Where WGSL gives it the room of four, it is padded.
    const bool is_aligned = type.is_vector() && type.count != 3;
    return wrap(formatted("{}{}_{}", type.is_vector() ? "vec" : "array", type.count, element),
                is_aligned ? type.size : 0, formatted("{} at[{}]", element, type.count));
  }
  std::string spelling = CppTypes::spell(type);
  if (type.is(Type::Kind::structure))
    declarations_ += formatted("typedef struct {0} {0};\n", spelling);
  return spelling;
}

std::string OpenClTypes::braced(const Type& type, const std::string& list) {
  std::string braces = formatted("{{{}}}", list.empty() ? "0" : list);
  return initializes_ ? braces : formatted("(({}){})", name(type), braces);
}

std::string OpenClTypes::initializer(const Type& type, const Bits* leaves) {
  initializes_ = true;
  std::string text = constant(type, leaves);
  initializes_ = false;
  return text;
}

}  // namespace weft::emit
