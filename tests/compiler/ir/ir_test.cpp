#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "compiler/ir/builder.hpp"
#include "compiler/ir/dump.hpp"
#include "compiler/ir/overload.hpp"
#include "compiler/ir/validate.hpp"

namespace weft::ir {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Ir : public testing::Test {
 protected:
  Ir() {
    Function* entry = module.new_function();
    *entry = {.name = "main", .result = types.none()};
    module.functions.push_back(entry);
    builder.block = &entry->body;
  }

  Node* integer(Scalar scalar, std::int64_t value) {
    return builder.integer(types.scalar(scalar), value);
  }
  Node* real(Scalar scalar, double value) { return builder.real(types.scalar(scalar), value); }
  std::int64_t fold(Op op, std::vector<Node*> operands) {
    const Node* result = builder.op(op, std::move(operands));
    return decode_integer(result->type->scalar, result->bits());
  }
  std::string result_of(Op op, const std::vector<const Type*>& arguments, bool abstract = false) {
    const auto overload = match_overload(types, op, arguments, abstract);
    return overload ? name_of(*overload->result) : "none";
  }
  void expect_invalid(const std::string& problem) {
    EXPECT_THAT([&] { validate(module); }, ThrowsMessage<Error>(HasSubstr(problem)));
  }

  Module module;
  Types& types = module.types;
  Builder builder{module};
  const Type* u32 = types.scalar(Scalar::u32);
};

TEST_F(Ir, StructuresFollowWgslLayout) {
  const Type* vec3 = types.vector(Scalar::f32, 3);
  const Type* body = types.structure("Body", {{"place", vec3},
                                              {"mass", types.scalar(Scalar::f32)},
                                              {"turn", types.matrix(Scalar::f32, 3, 2)},
                                              {"tag", u32, 12, 32},
                                              {"speed", vec3}});
  std::vector<std::uint64_t> offsets;
  offsets.reserve(body->count);
  for (const Member& member : body->members) offsets.push_back(member.offset);
  EXPECT_THAT(offsets, testing::ElementsAre(0, 12, 16, 64, 80));
  EXPECT_EQ(body->size, 96);
  EXPECT_EQ(types.array(vec3, 5)->size, 80);
}

TEST_F(Ir, SizesOfHugeTypesDoNotWrap) {
  const Type* huge = types.array(types.array(u32, 1ULL << 40), 1ULL << 40);
  EXPECT_GE(huge->size, 1ULL << 62);
}

TEST_F(Ir, OverloadsConvertAbstractArgumentsAsCheaplyAsTheyCan) {
  const Type* whole = types.scalar(Scalar::abstract_int);
  const Type* fraction = types.scalar(Scalar::abstract_float);
  EXPECT_EQ(result_of(Op::add, {whole, whole}, true), "abstract-int");
  EXPECT_EQ(result_of(Op::add, {whole, fraction}, true), "abstract-float");
  EXPECT_EQ(result_of(Op::add, {whole, u32}), "u32");
  EXPECT_EQ(result_of(Op::add, {fraction, u32}), "none");
  EXPECT_EQ(result_of(Op::shift_left, {whole, u32}), "i32");
  EXPECT_EQ(result_of(Op::sqrt, {whole}), "f32");
}

TEST_F(Ir, MatrixProductsNeedMatchingInnerSizes) {
  const Type* two_by_three = types.matrix(Scalar::f32, 2, 3);
  EXPECT_EQ(result_of(Op::matrix_multiply, {two_by_three, types.matrix(Scalar::f32, 4, 2)}),
            "mat4x3<f32>");
  EXPECT_EQ(result_of(Op::matrix_multiply, {two_by_three, types.vector(Scalar::f32, 2)}),
            "vec3<f32>");
  EXPECT_EQ(result_of(Op::matrix_multiply, {two_by_three, two_by_three}), "none");
}

TEST_F(Ir, OperatorsCannotBeCalledByName) {
  EXPECT_EQ(find_builtin("inverseSqrt"), Op::inverse_sqrt);
  for (const char* name : {"add", "less", "load", "matrix_add", "frexp_exponent"}) {
    EXPECT_EQ(find_builtin(name), std::nullopt) << name;
  }
}

TEST_F(Ir, IntegerFoldingIsDefinedEverywhere) {
  EXPECT_EQ(fold(Op::divide, {integer(Scalar::i8, -128), integer(Scalar::i8, -1)}), -128);
  EXPECT_EQ(fold(Op::remainder, {integer(Scalar::i32, 7), integer(Scalar::i32, 0)}), 0);
  EXPECT_EQ(fold(Op::multiply, {integer(Scalar::u16, 65535), integer(Scalar::u16, 65535)}), 1);
  EXPECT_EQ(fold(Op::shift_right, {integer(Scalar::i16, -8), builder.u32(17)}), -4);
  EXPECT_EQ(fold(Op::first_leading_bit, {integer(Scalar::i32, -1)}), -1);
  EXPECT_EQ(fold(Op::extract_bits, {integer(Scalar::i32, 0xf0), builder.u32(4), builder.u32(4)}),
            -1);
  EXPECT_EQ(
      fold(Op::insert_bits, {builder.u32(0), builder.u32(0xff), builder.u32(28), builder.u32(9)}),
      0xf0000000);
  EXPECT_TRUE(module.entry().body.empty());
}

TEST_F(Ir, FoldingReportsWhatAConstantMayNotDo) {
  const auto fault_in = [&](Op op, Node* a, Node* b) {
    builder.fault = Fault::none;
    builder.op(op, {a, b});
    return builder.fault;
  };
  Node* large = integer(Scalar::abstract_int, std::int64_t{1} << 62);
  EXPECT_EQ(fault_in(Op::add, large, large), Fault::overflow);
  EXPECT_EQ(fault_in(Op::subtract, large, large), Fault::none);
  EXPECT_EQ(fault_in(Op::divide, builder.u32(1), builder.u32(0)), Fault::division_by_zero);
  EXPECT_EQ(fault_in(Op::multiply, real(Scalar::f16, 300), real(Scalar::f16, 300)),
            Fault::not_finite);
}

TEST_F(Ir, AFloatOutOfRangeBecomesAnIntegerThatTheFloatHolds) {
  const auto converted = [&](Scalar from, double value, Scalar to) {
    return decode_integer(to, builder.convert(real(from, value), to)->bits());
  };
  EXPECT_EQ(converted(Scalar::f32, 1e20, Scalar::i32), 2147483520);
  EXPECT_EQ(converted(Scalar::f64, 1e20, Scalar::i32), 2147483647);
  EXPECT_EQ(converted(Scalar::f16, -1e20, Scalar::i32), -65504);
  EXPECT_EQ(converted(Scalar::f32, -3, Scalar::u8), 0);
  EXPECT_EQ(converted(Scalar::f32, std::nan(""), Scalar::i64), 0);
}

template <class Narrow>
void expect_ties_go_to_even(std::uint16_t infinity) {
  for (std::uint16_t bits = 0; bits + 1 < infinity; ++bits) {
    const double low = std::bit_cast<Narrow>(bits);
    const double high = std::bit_cast<Narrow>(static_cast<std::uint16_t>(bits + 1));
    const double middle = (low + high) / 2;
    ASSERT_EQ(Narrow(-low).bits, bits | 0x8000);
    ASSERT_EQ(Narrow(middle).bits, bits + bits % 2);
    ASSERT_EQ(Narrow(std::nextafter(middle, low)).bits, bits);
    ASSERT_EQ(Narrow(std::nextafter(middle, high)).bits, bits + 1);
  }
  EXPECT_EQ(Narrow(1e300).bits, infinity);
  EXPECT_TRUE(std::isnan(static_cast<float>(Narrow(std::nan("")))));
}

TEST(NarrowFloats, RoundOnceToTheNearestValue) {
  expect_ties_go_to_even<Half>(0x7c00);
  expect_ties_go_to_even<BFloat16>(0x7f80);
  EXPECT_EQ(Half(1.0).bits, 0x3c00);
  EXPECT_EQ(BFloat16(1.0).bits, 0x3f80);
}

TEST_F(Ir, DumpShowsEachInstructionInItsBlock) {
  Node* count = builder.variable(u32, builder.u32(3));
  count->name = "count";
  Node* test =
      builder.statement(Op::if_, {builder.op(Op::less, {builder.load(count), builder.u32(4)})});
  builder.inside(test->blocks[0], [&] { builder.statement(Op::return_); });
  validate(module);
  EXPECT_EQ(dump(module), R"(
@workgroup_size(1, 1, 1)
fn main() -> void {
  %count.1: ptr<function, u32, read_write> = variable u32(3)
  %2: u32 = load %count.1
  %3: bool = less %2, u32(4)
  if %3 {
    return
  }
}
)");
}

TEST_F(Ir, ValidatorRefusesAValueOutsideItsBlock) {
  Node* loop = builder.statement(Op::loop);
  Node* inner = nullptr;
  builder.inside(loop->blocks[0], [&] { inner = builder.variable(u32); });
  builder.inside(loop->blocks[1], [&] { builder.load(inner); });
  expect_invalid("out of scope");
}

TEST_F(Ir, ValidatorRefusesMismatchedTypes) {
  builder.store(builder.variable(u32), real(Scalar::f32, 1));
  expect_invalid("wrong operands");
}

TEST_F(Ir, ValidatorRefusesAbstractOperands) {
  builder.variable(u32, integer(Scalar::abstract_int, 1));
  expect_invalid("abstract");
}

TEST_F(Ir, ValidatorRefusesAJumpWithNoTarget) {
  builder.statement(Op::break_);
  expect_invalid("nothing to leave");
}

TEST_F(Ir, ValidatorRefusesAFunctionThatCanEndWithoutItsResult) {
  Function* callee = module.new_function();
  *callee = {.name = "silent", .result = u32};
  module.functions.insert(module.functions.begin(), callee);
  expect_invalid("silent can end without a result");
}

}  // namespace
}  // namespace weft::ir
