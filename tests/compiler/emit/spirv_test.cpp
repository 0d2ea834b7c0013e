#include "support/spirv.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/ir/builder.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "weft/error.hpp"

namespace weft::emit {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

const SpirvOptions addresses{.arguments = SpirvArguments::addresses};

SpirvModule encode(const std::string& declarations, const std::string& body,
                   SpirvOptions options = {}) {
  const std::string source =
      "enable f16;\n" + declarations +
      "\n@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {" + body +
      "}";
  options.validate = true;
  SpirvModule module = spirv(*wgsl::translate({"k.wgsl", source}, "", {}), options);
  EXPECT_EQ(spirv_faults(module.words), "") << source;
  return module;
}

std::string text_of(const std::string& declarations, const std::string& body,
                    const SpirvOptions& options = {}) {
  return spirv_text(encode(declarations, body, options).words);
}

std::size_t count(const std::string& text, std::string_view part) {
  std::size_t found = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

std::string array_of(const std::string& type) {
  return "var<storage, read_write> a: array<" + type + ">;";
}

const std::string three_bindings =
    "var<uniform> scale: vec4f; var<storage, read_write> a: array<f32>; var<uniform> shift: f32;";
const std::string uses_three = "a[i] = scale.x + shift;";

TEST(SpirvArguments, TheBlockHoldsAddressesThenLengthsThenValues) {
  const SpirvModule module = encode(three_bindings, uses_three, addresses);
  EXPECT_THAT(module.arguments, testing::ElementsAre(FieldsAre(true, 16, 16, 0, 0, 0, 0),
                                                     FieldsAre(false, 0, 8, 4, 8, 0, 0),
                                                     FieldsAre(true, 32, 4, 0, 0, 0, 0)));
  EXPECT_EQ(module.block_size, 36U);
  EXPECT_FALSE(module.block_in_memory);
}

TEST(SpirvArguments, VariantsChangeTheBlock) {
  SpirvOptions options = addresses;
  options.long_arrays = options.split_grid = true;
  options.in_buffer = {true, true, false, true};
  options.max_push_constant_bytes = 48;
  const SpirvModule module = encode(three_bindings, uses_three, options);
  EXPECT_THAT(module.arguments, testing::ElementsAre(FieldsAre(false, 0, 8, 0, 0, 0, 0),
                                                     FieldsAre(false, 8, 8, 8, 16, 0, 0),
                                                     FieldsAre(true, 24, 4, 0, 0, 0, 0),
                                                     FieldsAre(true, 28, 24, 0, 0, 0, 0)));
  EXPECT_TRUE(module.block_in_memory);
}

TEST(SpirvArguments, BindingsThatAreLeftOutTakeFreeNumbers) {
  const std::string text = text_of(
      "var<storage, read_write> a: u32; @group(0) @binding(0) var<storage> b: u32;"
      "@group(2) @binding(7) var<storage> c: u32; var<uniform> d: u32;",
      "a = b + c + d;");
  EXPECT_THAT(text, AllOf(HasSubstr("%a Binding 1"), HasSubstr("%b Binding 0"),
                          HasSubstr("%c DescriptorSet 2"), HasSubstr("%c Binding 7"),
                          HasSubstr("%d Binding 2"), HasSubstr("%b NonWritable")));
}

TEST(SpirvArguments, UniformsOfAnyLayoutAreValid) {
  for (const std::string type : {"mat2x2f", "mat3x2f", "mat4x4h", "mat3x3f", "mat2x3<f64>"}) {
    const std::string declarations =
        "struct U { x: f32, m: " + type + ", y: f32 }" + "var<uniform> u: U;" + array_of("U");
    encode(declarations, "a[0] = u; a[1].x = f32(u.m[i][i]);");
    encode(declarations, "a[0] = u; a[1].x = f32(u.m[i][i]);", addresses);
  }
}

TEST(SpirvArguments, PushConstantsAreCopiedOnlyIfTheyAreIndexed) {
  const std::string declarations = "var<immediate> u: array<vec4f, 2>;" + array_of("vec4f");
  for (const SpirvOptions& options : {SpirvOptions{}, addresses}) {
    EXPECT_THAT(text_of(declarations, "a[i] = u[1];", options), Not(HasSubstr("Private")));
    EXPECT_THAT(text_of(declarations, "a[i] = u[i];", options), HasSubstr("Private"));
  }
}

TEST(SpirvMemory, ARunIsOneAccessOfSixteenBytes) {
  for (const auto& [type, length] : {std::pair{"u8", "16"}, {"f16", "8"}, {"f32", "4"}}) {
    const std::string text =
        text_of(array_of(type), std::string("storeRun(&a, i, loadRun<") + length + ">(&a, i + 1));",
                addresses);
    EXPECT_EQ(count(text, "Aligned 16"), 2U) << type;
  }
}

TEST(SpirvMemory, WhatIsOnlyReadIsNonWritableUnlessItMayBeAliased) {
  const std::string declarations = "var<storage> b: array<f32>;" + array_of("f32");
  EXPECT_THAT(text_of(declarations, "a[i] = b[i];", addresses), HasSubstr("NonWritable"));
  SpirvOptions aliased = addresses;
  aliased.aliased = true;
  EXPECT_THAT(text_of(declarations, "a[i] = b[i];", aliased), Not(HasSubstr("NonWritable")));
}

TEST(SpirvMemory, AStorageBarrierMakesWritesCoherent) {
  for (const SpirvOptions& options : {SpirvOptions{}, addresses}) {
    EXPECT_THAT(text_of(array_of("u32"), "a[i] = 1; storageBarrier();", options),
                HasSubstr("Coherent"));
    EXPECT_THAT(text_of(array_of("u32"), "a[i] = 1;", options), Not(HasSubstr("Coherent")));
  }
}

TEST(SpirvMemory, OneTypeIsLaidOutOnlyWhereTheHostSeesIt) {
  const std::string text =
      text_of("struct S { x: array<u32, 2> } var<workgroup> w: S;" + array_of("S"), "w = a[i];");
  EXPECT_THAT(text, HasSubstr("OpCopyLogical"));
  EXPECT_EQ(count(text, "OpTypeArray"), 2U);
  EXPECT_EQ(count(text, "ArrayStride 4"), 1U);
}

TEST(SpirvMemory, ALongArrayIsMovedByALoop) {
  EXPECT_LT(encode(array_of("array<u32, 5000>"), "a[0] = a[1];", addresses).words.size(), 1000U);
}

TEST(SpirvMemory, AConstantTableIsDeclaredOnceAndNeverCopied) {
  const std::string text =
      text_of("const t = array(3u, 1, 4, 1);" + array_of("u32"), "a[i] = t[i % 4] + t[a[i] % 4];");
  EXPECT_EQ(count(text, "OpConstantComposite"), 1U);
  EXPECT_EQ(count(text, "OpStore"), 1U);
}

TEST(SpirvArithmetic, OperationsHaveTheirDefinedMeaning) {
  EXPECT_THAT(text_of(array_of("i32"), "a[0] %= a[1];"),
              AllOf(HasSubstr("OpSDiv"), Not(HasSubstr("OpSRem")), Not(HasSubstr("OpSMod"))));
  EXPECT_THAT(text_of(array_of("f32"), "let x = round(a[0]); a[0] = min(x, f32(x != x));"),
              AllOf(HasSubstr("RoundEven"), HasSubstr("NMin"), HasSubstr("OpIsNan")));
  EXPECT_THAT(text_of(array_of("f32"), "a[0] = f32(a[1] != a[2]);"), HasSubstr("FUnordNotEqual"));
}

TEST(SpirvArithmetic, ProductsFuseButNothingIsReassociatedUnlessMathIsFast) {
  const std::string body = "a[0] = a[1] * a[2] + a[3] + a[4];";
  const std::string exact = text_of(array_of("f32"), body, {.preserves_specials = {.f32 = true}});
  EXPECT_THAT(exact, AllOf(HasSubstr("Fma"), HasSubstr("SignedZeroInfNanPreserve 32")));
  EXPECT_EQ(count(exact, "NoContraction"), 2U);
  EXPECT_THAT(text_of(array_of("f32"), body, {.fast_math = true}), Not(HasSubstr("NoContraction")));
}

TEST(SpirvArithmetic, FloatAtomicsUseTheExtensionOnlyWhereTheDeviceHasIt) {
  const std::string declarations = "var<workgroup> w: atomic<f32>;" + array_of("atomic<f32>");
  const std::string text = text_of(declarations, "atomicAdd(&a[0], atomicSub(&w, 1));",
                                   {.storage_atomics = {.add_f32 = true}});
  EXPECT_EQ(count(text, "OpAtomicFAddEXT"), 1U);
  EXPECT_EQ(count(text, "OpAtomicCompareExchange"), 1U);
}

TEST(SpirvFlow, CodeThatCannotBeReachedIsValid) {
  encode(array_of("u32"), "loop { if i == 0 { return; } else { break; } continuing { a[0]++; } }");
  encode(array_of("u32"), "loop { switch i { case 1 { continue; } default { return; } } }");
  encode("fn f(x: u32) -> u32 { if x > 1 { return 1; } else { return 2; } }" + array_of("u32"),
         "a[0] = f(i);");
}

TEST(SpirvFlow, ABreakMayStandAnywhereInAContinuingBlock) {
  const auto module = wgsl::translate(
      {"k.wgsl", array_of("u32") + "@compute @workgroup_size(1) fn main() {"
                                   "  loop { continuing { a[0]++; break if a[0] > 3; } } }"},
      "", {});
  ir::walk(*module, [&](ir::Node& node) {
    if (node.op == ir::Op::loop) ir::Builder(*module, &node.blocks[1]).statement(ir::Op::break_);
  });
  const SpirvModule result = spirv(*module, {.validate = true});
  EXPECT_EQ(spirv_faults(result.words), "");
  EXPECT_THAT(spirv_text(result.words), HasSubstr("OpSwitch"));
}

TEST(SpirvLimits, WhatSpirvCannotSayIsRefused) {
  EXPECT_THAT([] { encode("var<storage, read_write> a: array<u32, 2000000000>;", "a[i] = 1;"); },
              ThrowsMessage<Error>(HasSubstr("array<u32, 2000000000> takes 8000000000 bytes")));
}

}  // namespace
}  // namespace weft::emit
