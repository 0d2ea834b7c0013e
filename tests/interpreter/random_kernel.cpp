#include "interpreter/random_kernel.hpp"

#include <array>
#include <initializer_list>
#include <random>
#include <string_view>
#include <utility>

#include "base/format.hpp"

namespace weft::interpreter {
namespace {

// Types are named by their WGSL spelling.
using Type = std::string_view;

constexpr Type scalars[] = {"u32", "i32", "u32", "i32", "u64", "i64", "u8", "i8", "u16", "i16"};
constexpr Type composites[] = {"vec3u", "vec2i", "Inner", "Outer", "array<u32, 5>"};

// A way into a composite. In `path`, "#" stands for any index.
struct Part {
  Type whole;
  std::string_view path;
  Type type;
};

constexpr Part parts[] = {{"vec3u", ".z", "u32"},         {"vec3u", "[#]", "u32"},
                          {"vec2i", ".x", "i32"},         {"vec2i", "[#]", "i32"},
                          {"Inner", ".tag", "u8"},        {"Inner", ".place", "vec3u"},
                          {"Inner", ".wide", "i64"},      {"Outer", ".items[#]", "Inner"},
                          {"Outer", ".pair", "vec2i"},    {"Outer", ".words", "array<u32, 5>"},
                          {"array<u32, 5>", "[#]", "u32"}};

// Each invocation owns one element of `tile` and four of `dst`; `total` is only added to.
constexpr std::string_view prelude = R"(
struct Inner { tag: u8, place: vec3u, wide: i64 }
struct Outer { pair: vec2i, items: array<Inner, 2>, words: array<u32, 5> }
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;
var<workgroup> tile: array<Inner, lanes>;
var<workgroup> total: array<atomic<u32>, 3>;
var<private> me: u32;
var<private> row: u32;
var<private> digest = 1u;
var<private> kept: Outer;
var<private> tested = array(2u, 3u, 5u, 7u, 11u);
const table = array(13u, 17u, 19u, 23u);
fn mix_in(x: u32) { digest = (digest ^ x) * 16777619u + (digest >> 15u); }
fn mix_inner(x: Inner) {
  mix_in(u32(x.tag)); mix_in(dot(x.place, vec3(3u, 5u, 7u))); mix_in(u32(x.wide ^ (x.wide >> 32u)));
}
fn mix_outer(x: Outer) {
  mix_in(u32(x.pair.x - x.pair.y * 3)); mix_inner(x.items[0]); mix_inner(x.items[1]);
  for (var i = 0; i < 5; i++) { mix_in(x.words[i]); }
}
fn hide(x: u32) -> u32 { return x; }
)";

struct Name {
  std::string text;
  Type type;
  bool writable = false;
  std::string_view space;  // Empty unless a function may be given a pointer into it.
};

struct Signature {
  std::string name;
  Type result;
  Type value;    // The first parameter.
  Type pointee;  // The second is a pointer to this.
  std::string_view space;
};

// Fills each "@" of `pattern` in turn. A braced list is evaluated in order, as arguments are not,
// so every compiler draws the random numbers in the same order.
std::string fill(std::string_view pattern, std::initializer_list<std::string_view> pieces) {
  std::string text;
  const auto* piece = pieces.begin();
  for (const char character : pattern) {
    text += character == '@' ? *piece++ : std::string_view(&character, 1);
  }
  return text;
}

bool is_scalar(Type type) { return type[0] == 'u' || type[0] == 'i'; }

// How much a kernel holds. The counts of statements leave out those that are nested.
struct Extent {
  std::uint32_t most_functions;
  std::uint32_t function_statements;
  std::uint32_t phases;  // Of the entry point, with barriers after each.
  std::uint32_t phase_statements;
  int nesting;
};

constexpr Extent full_extent{4, 4, 2, 8, 2};
constexpr Extent brief_extent{1, 2, 1, 4, 1};

class Generator {
 public:
  Generator(std::uint32_t seed, const Extent& extent) : random_(seed), extent_(extent) {}

  RandomKernel kernel() {
    const std::uint32_t lanes = std::array{1U, 3U, 32U, 70U}[below(4)];
    RandomKernel result{.source = formatted("const lanes = {}u;{}", lanes, prelude), .groups = 2};
    for (std::uint32_t count = 1 + below(extent_.most_functions); count > 0; --count) {
      result.source += function();
    }
    result.source += entry();
    for (int i = 0; i < 11; ++i) result.src.push_back(number());
    result.dst_size = std::size_t{4} * lanes * result.groups;
    return result;
  }

 private:
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
  std::string_view one_of(std::initializer_list<std::string_view> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::uint32_t number() {
    constexpr std::uint32_t edges[] = {0xffffffff, 0x80000000, 0x7fffffff, 32, 255, 0xfffffffe};
    if (below(2) == 0) return below(6);
    return below(2) == 0 ? edges[below(std::size(edges))] : static_cast<std::uint32_t>(random_());
  }
  Type any_scalar() { return scalars[below(std::size(scalars))]; }
  Type any_type() {
    return below(2) == 0 ? any_scalar() : composites[below(std::size(composites))];
  }
  std::string new_name() { return formatted("v{}", next_name_++); }

  // Expressions. None is constant, as those may be refused for what is defined at run time.

  // A number near the arrays' lengths, whose range a compiler can work out, or get wrong.
  std::string small(Type type, int depth) {
    const std::string constant = std::to_string(1 + below(5));
    if (depth <= 0 || below(3) == 0) {
      return fill(one_of({"((@) & @)", "((@) % @)", "min(@, @)", "clamp(@, 0, @)"}),
                  {below(3) == 0 ? fill("@(me)", {type}) : expression(type, 0), constant});
    }
    if (below(6) == 0) return fill("@(@)", {type, small(any_scalar(), depth - 1)});
    if (below(4) == 0) return fill("(@ @ 1)", {small(type, depth - 1), one_of({"<<", ">>"})});
    return fill("(@ @ @)", {small(type, depth - 1), one_of({"+", "-", "*", "/", "%", "|", "^"}),
                            below(2) == 0 ? constant : small(type, depth - 1)});
  }

  std::string index(int depth) {
    switch (below(7)) {
      case 4:
      case 5: return small(any_scalar(), 2);
      case 0: return expression(any_scalar(), depth);
      case 1: return fill("@ % 4", {expression(one_of({"i32", "i64", "i8"}), depth)});
      case 2: return fill("@ & 1", {expression("u32", depth)});
      case 3: return fill("@ % @", {expression("u32", depth), one_of({"2", "3", "5", "6"})});
      default: return std::string(one_of({"0", "1"}));
    }
  }

  // Goes into `name` until it has the type `wanted`, or can go no further.
  Name descend(Name name, Type wanted, int depth) {
    while (name.type != wanted && !is_scalar(name.type)) {
      const Part& part = parts[below(std::size(parts))];
      if (part.whole != name.type) continue;
      for (const char character : part.path) {
        name.text += character == '#' ? index(depth) : std::string(1, character);
      }
      if (part.whole.starts_with("vec")) name.space = {};
      name.type = part.type;
    }
    return name;
  }

  // Something in scope, or a part of it, that passes `suits`; it has no text if none was found.
  template <class Suits>
  Name find(Type wanted, int depth, Suits suits) {
    for (int attempt = 0; attempt < 6 && depth >= 0; ++attempt) {
      Name name = descend(scope_[below(scope_.size())], wanted, depth - 1);
      if (suits(name)) return name;
    }
    return {};
  }

  std::string condition(int depth) {
    if (depth > 0 && below(4) == 0) {
      return fill("(@ @ !@)",
                  {condition(depth - 1), one_of({"&&", "||", "!="}), condition(depth - 1)});
    }
    if (below(3) == 0) return fill("((@ & 1) == 0)", {expression("u32", depth - 1)});
    const Type type = any_scalar();
    return fill("((@) @ (@))", {expression(type, depth - 1), one_of({"<", "<=", ">", ">=", "!="}),
                                expression(type, depth - 1)});
  }

  std::string construct(Type type, int depth) {
    const auto of = [&](Type part) { return expression(part, depth - 1); };
    if (type == "vec3u") return fill("vec3u(@, vec2u(@).yx)", {of("u32"), of("vec2i")});
    if (type == "vec2i") return fill("vec2i(@, @)", {of("i32"), of("i32")});
    if (type == "Inner") return fill("Inner(@, @, @)", {of("u8"), of("vec3u"), of("i64")});
    if (type == "Outer") {
      return fill("Outer(@, array(@, Inner()), @)",
                  {of("vec2i"), of("Inner"), of("array<u32, 5>")});
    }
    if (!is_scalar(type)) return fill("array(@, 7u, me, @, 0u)", {of("u32"), of("u32")});
    if (depth > 0)
      return fill("@(@)", {type, below(6) == 0 ? condition(depth - 1) : of(any_scalar())});
    const std::string literal = std::to_string(number());
    return fill(one_of({"@(hide(@u))", "@(src[(me + @u) % 12u])", "@(row + @u)"}), {type, literal});
  }

  std::string arithmetic(Type type, int depth) {
    const auto same = [&] { return expression(type, depth - 1); };
    const Type count = type == "vec3u" ? "vec3u" : type == "vec2i" ? "vec2u" : "u32";
    switch (below(8)) {
      case 0:
        return fill("(@ @ @(@))",
                    {same(), one_of({"<<", ">>"}), count, expression("u32", depth - 1)});
      case 1: return fill("@(@, @)", {one_of({"min", "max"}), same(), same()});
      case 2: return fill("select(@, @, @)", {same(), same(), condition(depth - 1)});
      case 3:
        return fill("@(@)", {one_of({"~", "abs", "countOneBits", "reverseBits", "firstLeadingBit",
                                     "countLeadingZeros", "countTrailingZeros"}),
                             same()});
      case 4:
        return fill("(@ @ @)", {same(), one_of({"+", "*", "/", "%"}), one_of({"1", "3", "100"})});
      default:
        return fill("(@ @ @)", {same(), one_of({"+", "-", "*", "/", "%", "&", "|", "^"}), same()});
    }
  }

  std::string expression(Type type, int depth) {
    const std::uint32_t choice = below(8);
    if (depth > 0 && choice < 4 && (is_scalar(type) || type.starts_with("vec"))) {
      return "(" + arithmetic(type, depth) + ")";
    }
    if (depth > 0 && choice == 4 && type == "u32") return fill("src[@]", {index(depth - 1)});
    if (choice < 7) {
      const Name found = find(type, depth, [&](const Name& name) { return name.type == type; });
      if (!found.text.empty()) return found.text;
    }
    return construct(type, depth);
  }

  // Statements.

  static std::string observe(const Name& name) {
    const std::string& x = name.text;
    if (name.type == "Inner") return fill("mix_inner(@);\n", {x});
    if (name.type == "Outer") return fill("mix_outer(@);\n", {x});
    if (is_scalar(name.type)) return fill("mix_in(u32(@) + u32(u64(@) >> 32u));\n", {x, x});
    return fill("mix_in(u32(@[0]) + u32(@[1]) * 3u);\n", {x, x});
  }

  std::string declaration() {
    const Type type = any_type();
    const std::string value = expression(type, 3);
    const bool writable = below(3) != 0;
    scope_.push_back({new_name(), type, writable, writable ? "function" : ""});
    if (writable && below(4) == 0) return fill("var @: @;\n", {scope_.back().text, type});
    return fill("@ @ = @;\n", {writable ? "var" : "let", scope_.back().text, value});
  }

  std::string assignment() {
    const Name target = find(any_type(), 2, [](const Name& name) { return name.writable; });
    if (target.text.empty()) return declaration();
    const std::string_view op = is_scalar(target.type) ? one_of({"", "+", "^", "/", "*"}) : "";
    return fill("@ @= @;\n", {target.text, op, expression(target.type, 3)});
  }

  std::string pointer_declaration() {
    Name target = find(any_type(), 2, [](const Name& name) { return !name.space.empty(); });
    if (target.text.empty()) return declaration();
    const std::string name = new_name();
    const std::string place = std::exchange(target.text, "(*" + name + ")");
    scope_.push_back(target);
    return fill("let @ = &@;\n", {name, place});
  }

  // A pointer is to a variable of the caller, or to one that only the entry point names, so that
  // no function reaches the same memory under two names.
  std::string call() {
    if (functions_.empty()) return assignment();
    const Signature callee = functions_[below(functions_.size())];
    const auto suits = [&](const Name& name) {
      return name.type == callee.pointee && name.space == callee.space;
    };
    Name target;
    for (int attempt = 0; attempt < 4 && target.text.empty(); ++attempt) {
      target = find(callee.pointee, 2, suits);
    }
    if (target.text.empty()) return declaration();
    const std::string value = expression(callee.value, 2);
    scope_.push_back({new_name(), callee.result});
    return fill("let @ = @(@, &@);\n", {scope_.back().text, callee.name, value, target.text});
  }

  // An access under a test that may or may not keep it in bounds.
  std::string tested_access() {
    const std::string i = new_name();
    const Type type = one_of({"u32", "u32", "i32", "u64"});
    const std::string_view array = one_of({"src", "table", "tested"});
    const std::string bound =
        array == "src" ? fill("@(arrayLength(&src))", {type}) : std::to_string(3 + below(3));
    return fill(
        "var @ = @;\nif (@) @ (@) { @ mix_in(@[@]); } else { mix_in(@[@]); }\n",
        {i, fill("@ + @(me % 9u)", {small(type, 1), type}), i, one_of({"<", "<", "<=", ">=", ">"}),
         bound, below(5) == 0 ? i + "++;" : std::string(), array, i, array, i});
  }

  std::string loop(int depth) {
    const std::string i = new_name();
    const std::string limit = below(2) == 0 ? "3u" : fill("@ % 4u", {expression("u32", 1)});
    const bool was_in_loop = std::exchange(in_loop_, true);
    scope_.push_back({i, "u32"});
    const std::string body = block(depth - 1);
    scope_.pop_back();
    in_loop_ = was_in_loop;
    switch (below(3)) {
      case 0: return fill("for (var @ = 0u; @ < (@); @++) @", {i, i, limit, i, body});
      case 1: return fill("var @ = 0u; while @ < (@) { @++; @}\n", {i, i, limit, i, body});
      default:
        return fill("var @ = 0u; loop { @ continuing { @++; mix_in(@); break if @ >= (@); } }\n",
                    {i, body, i, i, i, limit});
    }
  }

  std::string jump() {
    if (in_loop_ && below(4) != 0) return fill("@;", {one_of({"break", "continue"})});
    return result_.empty() ? "mix_in(9u);" : fill("return @;", {expression(result_, 1)});
  }

  std::string statement(int depth) {
    const auto nested = [&] { return block(depth - 1); };
    switch (below(depth > 0 ? 17 : 13)) {
      case 0:
      case 1: return declaration();
      case 2: return pointer_declaration();
      case 3:
      case 4: return call();
      case 5: return fill("if @ { @ }\n", {condition(1), jump()});
      case 6: return fill("atomicAdd(&total[@], @);\n", {index(1), expression("u32", 1)});
      case 7: return tested_access();
      case 8: return fill("tested[@] += loadRun<4>(&src, @)[@];\n", {index(1), index(1), index(0)});
      case 13: return fill("if @ @", {condition(2), nested()});
      case 14: return fill("if @ @ else @", {condition(2), nested(), nested()});
      case 15: return loop(depth);
      case 16:
        return fill("switch @ % 4 {\ncase -1, 2: @default: @case 0: { if @ { break; } @} }\n",
                    {expression("i32", 2), nested(), nested(), condition(1), nested()});
      default: return assignment();
    }
  }

  // What the statements declare goes into the digest at their end.
  std::string statements(std::uint32_t count, int depth) {
    const std::size_t outer = scope_.size();
    std::string text;
    for (; count > 0; --count) text += statement(depth);
    for (; scope_.size() > outer; scope_.pop_back()) text += observe(scope_.back());
    return text;
  }

  std::string block(int depth) { return fill("{\n@}\n", {statements(1 + below(3), depth)}); }

  std::string function() {
    const Signature signature{new_name(), any_type(), any_type(),
                              one_of({"Inner", "Inner", "u32", "vec3u"}),
                              one_of({"function", "private", "workgroup"})};
    scope_ = {{"x", signature.value},
              {"(*p)", signature.pointee, true, signature.space},
              {"digest", "u32"},
              {"dst[row * 4u + 1u]", "u32", true}};
    result_ = signature.result;
    const std::string text =
        fill("fn @(x: @, p: ptr<@, @>) -> @ {\n@return @;\n}\n",
             {signature.name, signature.value, signature.space, signature.pointee, result_,
              statements(extent_.function_statements, extent_.nesting), expression(result_, 2)});
    functions_.push_back(signature);
    return text;
  }

  std::string entry() {
    scope_ = {{"local", "Outer", true, "function"},
              {"kept", "Outer", true, "private"},
              {"tile[me]", "Inner", true, "workgroup"},
              {"dst[row * 4u + 2u]", "u32", true},
              {"digest", "u32"},
              {"row", "u32"}};
    result_ = {};
    std::string text = R"(@compute @workgroup_size(lanes)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) id: vec3u) {
me = lane; row = id.x; mix_in(src[me]);
)";
    text += fill("var local = @;\n", {construct("Outer", 0)});
    for (std::uint32_t phase = 0; phase < extent_.phases; ++phase) {
      text += statements(extent_.phase_statements, extent_.nesting);
      text +=
          "workgroupBarrier(); mix_inner(tile[me + 1u]);\n"
          "mix_in(atomicLoad(&total[me % 3u])); workgroupBarrier();\n";
    }
    return text +
           "mix_outer(local); mix_outer(kept); mix_in(tested[me % 5u]); dst[row * 4u] = "
           "digest;\n}\n";
  }

  std::mt19937 random_;
  Extent extent_;
  std::vector<Name> scope_;
  std::vector<Signature> functions_;
  Type
      result_;  // Of the function at hand; empty in the entry point, which must reach its barriers.
  bool in_loop_ = false;
  std::uint32_t next_name_ = 0;
};

}  // namespace

RandomKernel random_kernel(std::uint32_t seed, KernelLength length) {
  return Generator(seed, length == KernelLength::brief ? brief_extent : full_extent).kernel();
}

}  // namespace weft::interpreter
