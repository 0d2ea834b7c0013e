#include "compiler/wgsl/semantics/names.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "compiler/wgsl/semantics/call.hpp"
#include "compiler/wgsl/semantics/handle_types.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using Kind = Declaration::Kind;

// clang-format off
constexpr std::string_view common_types[] = {
    "bool", "i32", "u32", "f32", "f16", "i64", "u64", "f64", "bf16", "i8", "u8", "i16", "u16",
    "vec2", "vec3", "vec4", "vec2f", "vec3f", "vec4f", "vec2i", "vec3i", "vec4i", "vec2u", "vec3u",
    "vec4u", "mat2x2", "mat3x3", "mat4x4", "mat2x2f", "mat3x3f", "mat4x4f", "array", "atomic", "ptr"};

// What other shading languages call WGSL's types.
constexpr std::pair<std::string_view, std::string_view> foreign_types[] = {
    {"float", "f32"}, {"double", "f64"}, {"half", "f16"}, {"int", "i32"}, {"uint", "u32"},
    {"float2", "vec2f"}, {"float3", "vec3f"}, {"float4", "vec4f"}, {"uint3", "vec3u"},
    {"uvec3", "vec3u"}, {"mat4", "mat4x4f"}};
// clang-format on

std::string_view description_of(Kind kind) {
  switch (kind) {
    case Kind::const_: return "a constant";
    case Kind::override_: return "an override";
    case Kind::let: return "a value";
    case Kind::var: return "a variable";
    case Kind::parameter: return "a parameter";
    case Kind::function: return "a function";
    default: return "a type";
  }
}

// The globals, the earlier locals of the function at hand, and the predeclared names.
std::vector<std::string_view> nearby_names(const Context& context, bool only_types) {
  std::vector<std::string_view> names;
  for (const Declaration& declaration : context.program.declarations) {
    const bool is_type = declaration.kind == Kind::alias || declaration.kind == Kind::structure;
    const bool is_earlier_local = declaration.number > context.global->number &&
                                  context.entities[declaration.number].value.node != nullptr;
    if (only_types ? is_type : declaration.is_global || is_earlier_local) {
      names.push_back(declaration.name);
    }
  }
  names.insert(names.end(), std::begin(common_types), std::end(common_types));
  const std::vector<std::string_view> resources = resource_type_names();
  names.insert(names.end(), resources.begin(), resources.end());
  if (only_types) return names;
  const std::vector<std::string_view> functions = builtin_function_names();
  names.insert(names.end(), functions.begin(), functions.end());
  return names;
}

}  // namespace

void refuse_name(Context& context, const Expression& expression, std::string_view wanted) {
  const std::string_view name = expression.name;
  const Location where = expression.location;
  if (const Declaration* target = expression.target) {
    context.fail(where, "'{}' is {} (declared on {}), not {}", name, description_of(target->kind),
                 context.reporter.line_of(target->location, where), wanted);
  }
  if (parse_type_name(name) || is_resource_type(name)) {
    context.fail(where, "'{}' is a type, not {}", name, wanted);
  }
  if (is_builtin_function(name)) context.fail(where, "'{}' is a function, not {}", name, wanted);
  for (const Declaration* global : context.program.globals) {
    if (global->name != name) continue;
    context.fail(where, "'{}' is declared on {}, but is not imported here", name,
                 context.reporter.line_of(global->location, where));
  }
  const bool only_types = wanted == "a type";
  const std::string_view noun = only_types ? "type" : wanted == "a function" ? "function" : "name";
  for (const auto& [foreign, own] : foreign_types) {
    if (name != foreign || noun == "name") continue;
    context.fail(where, "unknown {} '{}'; did you mean '{}'?", noun, name, own);
  }
  context.fail(where, "unknown {} '{}'{}", noun, name,
               did_you_mean(name, nearby_names(context, only_types)));
}

}  // namespace weft::wgsl
