#include <cctype>
#include <random>

#include "base/format.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "compiler/wgsl/shaders.hpp"
#include "compiler/wgsl/sources.hpp"

namespace weft::wgsl::test {
namespace {

// `first`, then `count` copies of `link`, with the copy's number for {0} and the next for {1}.
std::string linked(std::string first, std::string_view link, int count) {
  for (int i = 0; i < count; ++i) first += formatted(fmt::runtime(link), i, i + 1);
  return first;
}

std::string nested(std::string_view open, std::string_view core, std::string_view close,
                   int depth) {
  return repeated(open, depth) + std::string(core) + repeated(close, depth);
}

TEST(WgslLimits, LeaveRoomForLongGeneratedCode) {
  expect_accepted({
      kernel(repeated("var v# = src[#]; if v# > 0 { dst[#] = v#; }\n", 20000) +
             "storageBarrier();"),
      kernel("loop {" + repeated("var v# = 0; if src[#] > 0 { v#++; break; }", 5000) +
             "storageBarrier(); }"),
      kernel(repeated("if me == # { dst[0] = #; } else ", 5000) + "{}"),
      kernel("switch me {" + repeated("case # { dst[0] = #; }", 5000) + "default {} }"),
      kernel("_ = " + repeated("me * # + ", 20000) + "1;"),
      kernel("_ = " + repeated("src[#] > 0 && ", 5000) + "true;"),
      kernel("_ = vec2(me)" + repeated(".yx", 5000) + ";"),
      kernel(repeated("dst[#] = table[me];", 2000),
             "const table = array(" + repeated("#,", 20000) + ");"),
      linked("const c20000 = 1;", "const c{0} = c{1};", 20000),
      kernel("_ = " + nested("-(", "1", ")", 120) + ";"),
      kernel(nested("if me > # {", "", "}", 126)),
      kernel(nested("if me == 0 {} else if me == 1 {} else {", "", "}", 60)),
  });
}

TEST(WgslLimits, RefuseWhatIsTooDeepOrTooLargeByName) {
  constexpr ErrorCode code = ErrorCode::limit_exceeded;
  constexpr int deep = 50000;
  expect_refused({
      {std::string((1 << 24) + 1, ' '), "limit on source size in bytes (16777216)", code},
      {std::string((1 << 22) + 1, ';'), "tokens in a source", code},
      {repeated("@compute @workgroup_size(1) fn f#() {}", 1025), "entry points", code},
      {"const a = " + repeated("(", deep), "expression nesting", code},
      {"const a = " + repeated("-", deep), "expression nesting", code},
      {"const a = " + repeated("f(", deep), "expression nesting", code},
      {"const a = " + repeated("a[", deep), "expression nesting", code},
      {"alias A = " + nested("array<", "i32", ">", deep) + ";", "expression nesting", code},
      {"const a = " + nested("1 + 1 * (", "1", ")", 200) + ";", "expression nesting", code},
      {"fn f() " + repeated("{", deep), "block nesting", code},
      {"fn f() {" + repeated("loop {", deep), "block nesting", code},
      {"fn f() {" + repeated("switch 1 { default {", deep), "block nesting", code},
      {kernel(nested(repeated("if me == 0 {} else ", 3) + "{", "", "}", 120)), "branch nesting",
       code},
      {linked("alias A0 = i32;", "alias A{1} = array<A{0}, 1>;", 100), "type nesting", code},
      {linked("struct S0 { a: i32 }", "struct S{1} {{ a: S{0}, b: S{0} }}", 60), "type size", code},
      {"alias A = array<i32, 9223372036854775807>;", "type size", code},
      {"struct S {" + repeated("m#: i32,", 5000) + "}", "members of a structure", code},
      {"fn f(" + repeated("p#: i32,", 256) + ") {}", "parameters of a function", code},
      {linked("fn f0() {}", "fn f{1}() {{ f{0}(); }}", 1000), "call depth", code},
      {linked("const c0 = 1;", "const c{1} = array(c{0}, c{0});", 40), "scalars in one value",
       code},
      {"fn f() { var a: array<i32, 100000000>; }", "scalars in one value", code},
      {"alias A = array<i32, 500000>;" + repeated("const c# = array(A(), A());", 20),
       "scalars in all constants", code},
      {repeated("var<private> g#: i32; fn f#() { take(&g#); }", 1025) +
           "fn take(p: ptr<private, i32>) {}",
       "passed by pointer", code},
      {"var a: binding_array<sampler, 2000000>;", "size of a binding array", code},
      {"@compute @workgroup_size(65536, 65536) fn f() {}", "invocations in a workgroup", code},
  });
}

TEST(WgslLimits, RefuseWhatWouldGrowTooLargeLater) {
  const auto refusal = [](const std::string& source) -> std::string {
    try {
      spirv_of(source);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::limit_exceeded) return error.what();
    }
    return "no limit was exceeded";
  };
  expect_parts(refusal(kernel("_ = *bufferView<S19>(&bytes, 0);",
                              linked("var<storage> bytes: buffer; struct S0 { a: i32 }",
                                     "struct S{1} {{ a: S{0}, b: S{0} }}", 19))),
               {"test.wgsl:5:", "through views of buffers"});
  expect_parts(refusal(kernel("switch me { case " + repeated("#,", 16384) + "{} default {} }")),
               {"16384 cases"});
}

constexpr std::string_view varied = R"(enable f16;
diagnostic(warning, subgroup_uniformity);
struct Body { @align(16) place: vec3f, @size(8) mass: f16, turn: mat2x2<f32> }
struct Scene { count: atomic<u32>, bodies: array<Body> }
alias Row = array<i32, 4>;
const table = array(1, 2, 3, 0x10);
@id(1) override width: u32 = 8;
@group(0) @binding(1) var<storage, read_write> scene: Scene;
var<uniform> rate: f32;
var<workgroup> tile: array<u32, width * 2>;
var<private> seed = vec2(1u, width);
const_assert table[1] == 2;
fn total(row: ptr<function, Row>, scale: i32) -> i32 {
  var sum = 0;
  for (var i = 0; i < 4; i++) { sum += row[i] * scale; if sum > 9 { return sum; } }
  return sum >> 1;
}
@compute @workgroup_size(width, 1) fn main(@builtin(local_invocation_index) me: u32) {
  var row: Row = table;
  let body = &scene.bodies[me % arrayLength(&scene.bodies)];
  storeRun(&tile, me, loadRun<2>(&tile, 0));
  workgroupBarrier();
  loop {
    let old = atomicAdd(&scene.count, 1);
    var place = (*body).place.zyx * clamp(rate, 0.5, 2e3);
    switch old { case 0, 1 { continue; } default { place.x /= f32(body.mass + 1h); } }
    continuing { body.place = place; break if old > 3 || total(&row, -1) == 0; }
  }
  if me < 2 { seed.y ^= bitcast<u32>(rate); } else if !bool(me) { _ = subgroupAdd(seed); }
  while rate > 0 { body.turn = mat2x2(1, 0, 0, rate) * body.turn; break; }
})";

constexpr std::string_view shader = R"(enable dual_source_blending;
struct In { @builtin(position) place: vec4f, @location(0) @interpolate(flat, either) layer: u32 }
struct Out { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
struct Tail { first: f32, rest: array<vec2f> }
var pictures: binding_array<texture_2d_array<f32>, 4>;
var depths: texture_depth_2d;
var marks: texture_storage_2d<r32uint, read_write>;
var linear: sampler;
var compare: sampler_comparison;
var<storage, read_write> bytes: buffer<64>;
var<storage> tails: binding_array<Tail, 2>;
const split = frexp(1.5);
fn look(picture: texture_2d_array<f32>, how: sampler, at: vec2f, layer: u32) -> vec4f {
  return textureSample(picture, how, at, layer, vec2(1, -2)) + textureLoad(picture, vec2(layer), 0, 1);
}
fn tail(p: ptr<storage, buffer, read_write>, layer: u32) -> vec2f {
  let view = bufferArrayView<Tail>(p, layer, 24);
  view.first = f32(bufferLength(p) + arrayLength(&view.rest));
  return view.rest[layer] + tails[layer].rest[split.exp];
}
@fragment fn main(in: In, @builtin(front_facing) front: bool) -> Out {
  let at = dpdx(in.place.xy) * split.fract;
  let colour = look(pictures[in.layer], linear, at, in.layer);
  if front { discard; } else { textureStore(marks, textureDimensions(depths), vec4(in.layer)); }
  return Out(colour, textureGatherCompare(depths, compare, tail(&bytes, in.layer), at.x));
})";

std::vector<std::string> pieces_of(std::string_view text) {
  const auto is_word = [](char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string> pieces;
  for (const char character : text) {
    const bool joins = !pieces.empty() && (character == ' ' || character == '\n' ||
                                           (is_word(character) && is_word(pieces.back().back())));
    (joins ? pieces.back() : pieces.emplace_back()) += character;
  }
  return pieces;
}

std::string mutated(std::vector<std::string> pieces, std::mt19937& random) {
  const auto any = [&]() -> std::string& { return pieces[random() % pieces.size()]; };
  for (auto edits = 1 + random() % 2; edits > 0; --edits) {
    std::string& piece = any();
    switch (random() % 8) {
      case 0: piece.clear(); break;
      case 1: piece += any(); break;
      case 2: piece += static_cast<char>(random()); break;
      default:
        // A word for a word and a mark for a mark, so that many results get past the parser.
        const auto is_word = [](const std::string& text) {
          return text[0] >= 'A' && text[0] <= 'z';
        };
        std::string other = any();
        while (is_word(other) != is_word(piece)) other = any();
        piece = other;
    }
  }
  std::string text;
  for (const std::string& piece : pieces) text += piece;
  return text;
}

// `compile` may throw only a located error.
template <class Compile>
void expect_mutations_handled(std::string_view source, int rounds, const Compile& compile) {
  compile(std::string(source));
  const std::vector<std::string> pieces = pieces_of(source);
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string text = mutated(pieces, random);
    try {
      compile(text);
      ++accepted;
    } catch (const Error& error) {
      const std::string_view message = error.what();
      ASSERT_NE(error.code(), ErrorCode::internal) << message << "\n" << text;
      ASSERT_TRUE(message.starts_with("test.wgsl:") && std::isdigit(message[10])) << message << "\n"
                                                                                  << text;
    }
  }
  EXPECT_GT(accepted, rounds / 100);
}

TEST(WgslMutation, GivesValidIrOrALocatedError) {
  expect_mutations_handled(varied, 10000, [](const std::string& text) {
    ir::validate(*translate({"test.wgsl", text}));
  });
}

TEST(WgslMutation, GivesValidSpirvOrALocatedErrorForAShader) {
  expect_mutations_handled(shader, 3000, [](const std::string& text) { spirv_of(text); });
}

}  // namespace
}  // namespace weft::wgsl::test
