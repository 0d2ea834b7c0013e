#include "backends/cuda/signature.hpp"

#include <charconv>
#include <cstdint>

#include "base/format.hpp"
#include "compiler/untyped.hpp"

namespace weft::cuda {
namespace {

// A parameter's number, from the lowest bit: 1 for a pointer, 1 for a pointer to const, 6 for the
// scalar's DType, 4 for the components (0 for any other type), 12 for the alignment, then the size.
// Every name has a prefix, because the user's macros are still defined.
constexpr std::string_view templates = R"(
#line 1 "weft_signature"
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
typedef unsigned long long weft_code;
template <weft_code weft_n> struct weft_is { static constexpr weft_code weft_value = weft_n; };
template <class> struct weft_kind : weft_is<0> {};
template <class, class = void> struct weft_shape : weft_is<0> {};
template <class weft_t> struct weft_shape<weft_t, decltype(void(sizeof(weft_t)))>
    : weft_is<weft_kind<weft_t>::weft_value | alignof(weft_t) << 12 | sizeof(weft_t) << 24> {};
template <class weft_t> struct weft_target : weft_is<weft_shape<weft_t>::weft_value | 1> {};
template <class weft_t> struct weft_target<const weft_t>
    : weft_is<weft_shape<weft_t>::weft_value | 3> {};
template <class weft_t> struct weft_parameter : weft_shape<weft_t> {};
template <class weft_t> struct weft_parameter<weft_t*> : weft_target<weft_t> {};
template <class weft_t> struct weft_parameter<weft_t* __restrict__> : weft_target<weft_t> {};
template <weft_code...> struct weft_codes {};
template <class... weft_t>
__host__ __device__ weft_codes<weft_parameter<weft_t>::weft_value...> weft_describe(void (*)(weft_t...));
template <class> __device__ char weft_signature;
)";

struct Known {
  std::string_view scalar;
  DType type;
  std::string_view vector;  ///< The name of its vectors, without their width.
  std::string_view widths = "234";
};

constexpr Known known_types[] = {
    {"bool", DType::boolean, "", ""},
    {"char", DType::i8, "", ""},
    {"signed char", DType::i8, "char"},
    {"unsigned char", DType::u8, "uchar"},
    {"short", DType::i16, "short"},
    {"unsigned short", DType::u16, "ushort"},
    {"int", DType::i32, "int"},
    {"unsigned", DType::u32, "uint"},
    {"long", DType::i64, "long", "23"},
    {"unsigned long", DType::u64, "ulong", "23"},
    {"long long", DType::i64, "longlong", "23"},
    {"unsigned long long", DType::u64, "ulonglong", "23"},
    {"__half", DType::f16, "__half", "2"},
    {"__nv_bfloat16", DType::bf16, "__nv_bfloat16", "2"},
    {"float", DType::f32, "float"},
    {"double", DType::f64, "double", "23"},
};

Layout array_of(const Layout& element, std::uint64_t count, std::string type) {
  return {.kind = Layout::Kind::array,
          .type = std::move(type),
          .size = count * element.size,
          .align = element.align,
          .count = count,
          .stride = element.size,
          .parts = {element}};
}

BindingInfo binding_of(std::uint64_t code) {
  const bool is_pointer = (code & 1) != 0, is_const = (code & 2) != 0;
  const auto scalar = static_cast<DType>(code >> 2 & 63);
  const std::uint64_t width = code >> 8 & 15, alignment = code >> 12 & 4095, size = code >> 24;
  Layout layout = untyped_layout(is_pointer ? 0 : size);
  if (width != 0) {
    layout = {.type = std::string(name_of(scalar)),
              .size = size_of(scalar),
              .align = size_of(scalar),
              .scalar = scalar};
    if (width > 1) layout = array_of(layout, width, formatted("vec{}<{}>", width, layout.type));
    if (is_pointer) layout = array_of(layout, 0, formatted("array<{}>", layout.type));
  }
  return {.kind = is_pointer ? BindingKind::storage : BindingKind::immediate,
          .layout = layout,
          .reads = true,
          .writes = is_pointer && !is_const,
          .alignment = alignment == 0 ? 1 : alignment};
}

}  // namespace

std::string signature_templates() {
  std::string text(templates);
  const auto add = [&](std::string_view name, DType type, int width) {
    text += formatted("template <> struct weft_kind<{}> : weft_is<{}> {{}};\n", name,
                      static_cast<int>(type) << 2 | width << 8);
  };
  for (const Known& known : known_types) {
    add(known.scalar, known.type, 1);
    for (const char width : known.widths) {
      add(formatted("{}{}", known.vector, width), known.type, width - '0');
    }
  }
  return text;
}

std::string signature_expression(std::string_view kernel) {
  return formatted("&weft_signature<decltype(weft_describe({}))>", kernel);
}

std::vector<BindingInfo> read_signature(std::string_view mangled) {
  std::vector<BindingInfo> bindings;
  for (std::size_t at = mangled.find("Ly"); at != mangled.npos; at = mangled.find("Ly", at + 1)) {
    std::uint64_t code = 0;
    std::from_chars(mangled.data() + at + 2, mangled.data() + mangled.size(), code);
    bindings.push_back(binding_of(code));
  }
  return bindings;
}

}  // namespace weft::cuda
