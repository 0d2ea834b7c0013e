#include <gmock/gmock.h>

#include <memory>
#include <numeric>
#include <vector>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "weft/dlpack.hpp"
#include "weft/indexing.hpp"
#include "weft/ops.hpp"
#include "weft/span.hpp"

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#endif

namespace weft::test {
namespace {

using Floats = std::vector<float>;
constexpr ErrorCode invalid = ErrorCode::invalid_argument;

constexpr const char* shifting = R"(
  var<storage, read> source: array<f32>;
  var<storage, read_write> to: array<f32>;
  @compute @workgroup_size(1) fn main() {
    for (var i = 0u; i < arrayLength(&to); i++) { to[i] = source[i] + 1; }
  })";

std::uint64_t dispatches() { return open_device("cpu").statistics().dispatches; }

TEST(Sharing, WritesAreSeenOnBothSides) {
  Floats values{1, 2, 3};
  const Array a = share(std::span(values));
  values[0] = 10;
  const std::uint64_t before = dispatches();
  a *= 2;
  EXPECT_EQ(dispatches() - before, 1);
  EXPECT_EQ(values, (Floats{20, 4, 6}));
  EXPECT_EQ(export_memory(a[Slice{1}]).data, &values[1]);
}

TEST(Sharing, AnExpressionKeepsTheValuesThatSharedMemoryHad) {
  Floats values{1, 2, 3, 4, 5};
  const Array a = share(std::span(values));
  const Array plus = a + 1, total = sum(a), pairs = a[{Slice{}, new_axis}] * a;
  values.assign(5, 0);
  EXPECT_EQ(plus.to_vector<float>(), (Floats{2, 3, 4, 5, 6}));
  EXPECT_EQ(total.item<float>(), 15);
  const std::uint64_t before = dispatches();
  EXPECT_EQ(sum(pairs).item<float>(), 225);
  EXPECT_EQ(dispatches() - before, 1);
}

TEST(Sharing, ABroadcastOfSharedMemoryStaysLazy) {
  Floats values(1 << 20, 1);
  const Array a = share(std::span(values));
  EXPECT_EQ((a[{Slice{}, new_axis}] + a)[0][5].item<float>(), 2);
}

TEST(Sharing, LazinessCanBeAskedFor) {
  Floats values{1, 2, 3};
  const Array a = share(std::span(values), {.lazy = true});
  const std::uint64_t before = dispatches();
  EXPECT_EQ(sum(a * a + 1).item<float>(), 17);
  EXPECT_EQ(dispatches() - before, 1);
}

TEST(Sharing, AnExportEvaluatesReadersAndEndsWithItsOwner) {
  const Array a = Array({1.0F, 2.0F}), earlier = a + 1;
  ExternalMemory memory = export_memory(a);
  auto* const values = static_cast<float*>(memory.data);
  values[0] = 5;
  const Array during = a + 1;
  values[1] = 7;
  EXPECT_EQ(earlier.to_vector<float>(), (Floats{2, 3}));
  EXPECT_EQ(during.to_vector<float>(), (Floats{6, 3}));
  memory = {};
  const std::uint64_t before = dispatches();
  const Array after = a + 1;
  EXPECT_EQ(dispatches(), before);
  EXPECT_EQ(after.to_vector<float>(), (Floats{6, 8}));
}

TEST(Sharing, AScatterWritesSharedMemory) {
  Floats values{1, 2, 3};
  std::vector<std::int32_t> places{2, 0};
  put_along_axis(share(std::span(values)), share(std::span(places)), Array({8.0F, 9.0F}));
  EXPECT_EQ(values, (Floats{9, 2, 8}));
}

TEST(Sharing, TwoImportsOfOneMemoryOverlap) {
  Floats values(40);
  std::iota(values.begin(), values.end(), 0);
  const std::span all(values);
  share(all.subspan(1), {.lazy = true}).assign(share(all.first(39), {.lazy = true}));
  EXPECT_EQ(values[39], 38);

  const Device cpu = open_device("cpu");
  values[0] = 100;
  cpu.kernel(shifting).run({.groups = 1}, {{"source", import_buffer(cpu, values.data(), 156)},
                                           {"to", import_buffer(cpu, &values[1], 156)}});
  EXPECT_EQ(values[39], 139);
}

TEST(Sharing, ReadOnlyMemoryIsNeverWritten) {
  const Floats values{1, 2};
  const Array a = share(std::span(values));
  EXPECT_TRUE(fails(invalid, {"read-only"}, [&] { a += 1; }));
  EXPECT_TRUE(fails(invalid, {"'to'", "read-only"}, [&] {
    a.device().kernel(shifting).run({.groups = 1}, {{"source", copy(a)}, {"to", a}});
  }));
  EXPECT_TRUE(export_memory(a).read_only);
  EXPECT_TRUE(export_memory(broadcast_to(Array({1.0F}), {2})).read_only);
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"read-only"}, [&] { to_legacy_dlpack(a); }));
}

TEST(Sharing, BadDescriptionsAreRefused) {
  Floats values(4);
  auto* const odd = reinterpret_cast<std::byte*>(values.data()) + 1;
  EXPECT_TRUE(fails(invalid, {"aligned"}, [&] { import_memory({.data = odd, .shape = {1}}); }));
  EXPECT_TRUE(fails(invalid, {"null"}, [&] { import_memory({.shape = {1}}); }));
  EXPECT_TRUE(
      fails(invalid, {"strides"}, [&] { import_memory(host_memory(&values[0], {2}, {1, 1})); }));
  EXPECT_TRUE(fails(invalid, {"(3,)", "(4,)"}, [&] { copy_to(zeros({3}), std::span(values)); }));
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"cpu:0", "streams"},
                    [&] { wait_for_stream(open_device("cpu"), nullptr); }));
  EXPECT_EQ(import_memory({.shape = {0, 3}}).shape(), (Shape{0, 3}));
}

using Exports = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, Exports, testing::Values("vulkan"), device_name);

TEST_P(Exports, MoveToTheHostUnlessPinned) {
  set_default_device(device);
  const Array a = (Array({1.0F, 2.0F}) + 1).eval();
  set_default_device({});
  EXPECT_EQ(static_cast<float*>(export_memory(a).data)[1], 3);
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"pinned to vulkan"},
                    [&] { export_memory(zeros({2}).pin(device)); }));
}

#if __has_include(<dlpack/dlpack.h>)

struct Producer {
  Floats values{0, 1, 2, 3, 4, 5, 6};
  std::int64_t shape[2]{3, 2}, strides[2]{-1, 3};
  int deleted = 0;
  DLManagedTensorVersioned managed{
      {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
      this,
      [](auto* self) { ++static_cast<Producer*>(self->manager_ctx)->deleted; },
      0,
      {values.data(), {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, strides, 3 * sizeof(float)}};
};

TEST(Dlpack, ATensorIsUsedWhereItLiesAndDeletedOnce) {
  Producer producer;
  Array row = from_dlpack(&producer.managed)[2];
  EXPECT_EQ(row.to_vector<float>(), (Floats{1, 4}));
  row.assign(-1);
  EXPECT_EQ(producer.values, (Floats{0, -1, 2, 3, -1, 5, 6}));
  EXPECT_EQ(producer.deleted, 0);
  row = Array();
  EXPECT_EQ(producer.deleted, 1);
}

TEST(Dlpack, ATensorThatIsRefusedIsDeleted) {
  const auto refuses = [](ErrorCode code, std::string_view word, auto change) {
    Producer producer;
    change(producer.managed);
    EXPECT_TRUE(fails(code, {word}, [&] { from_dlpack(&producer.managed).assign(0); }));
    EXPECT_EQ(producer.deleted, 1) << word;
  };
  using Managed = DLManagedTensorVersioned;
  refuses(ErrorCode::unsupported, "DLPack 2.", [](Managed& m) { m.version.major = 2; });
  refuses(ErrorCode::unsupported, "4 lanes", [](Managed& m) { m.dl_tensor.dtype.lanes = 4; });
  refuses(ErrorCode::unsupported, "type 8", [](Managed& m) { m.dl_tensor.device = {kDLMetal, 0}; });
  refuses(invalid, "-1 axes", [](Managed& m) { m.dl_tensor.ndim = -1; });
  refuses(invalid, "read-only", [](Managed& m) { m.flags = DLPACK_FLAG_BITMASK_READ_ONLY; });
}

TEST(Dlpack, AnExportOutlivesItsArray) {
  DLManagedTensorVersioned* const managed =
      to_dlpack(transpose(Array({1.0, 2.0, 3.0, 4.0, 5.0, 6.0}, Shape{2, 3})));
  const DLTensor& tensor = managed->dl_tensor;
  EXPECT_EQ(managed->version.major, DLPACK_MAJOR_VERSION);
  EXPECT_EQ(managed->flags, 0);
  EXPECT_EQ(tensor.device.device_type, kDLCPU);
  EXPECT_THAT(std::span(tensor.shape, tensor.ndim), testing::ElementsAre(3, 2));
  EXPECT_EQ(static_cast<double*>(tensor.data)[2 * tensor.strides[0] + tensor.strides[1]], 6);
  managed->deleter(managed);
}

TEST(Dlpack, EveryTypeHasItsCodeAndComesBack) {
  const std::vector<DLDataTypeCode> codes{kDLBool,   kDLInt,   kDLUInt,  kDLInt,     kDLUInt,
                                          kDLInt,    kDLUInt,  kDLInt,   kDLUInt,    kDLFloat,
                                          kDLBfloat, kDLFloat, kDLFloat, kDLComplex, kDLComplex};
  for (std::size_t index = 0; index < codes.size(); ++index) {
    const auto dtype = static_cast<DType>(index);
    DLManagedTensor* const managed =
        to_legacy_dlpack(Array(std::vector<std::byte>(size_of(dtype)), dtype, Shape{}));
    EXPECT_EQ(managed->dl_tensor.dtype.code, codes[index]) << name_of(dtype);
    EXPECT_EQ(managed->dl_tensor.dtype.bits, 8 * size_of(dtype));
    EXPECT_EQ(from_dlpack(managed).dtype(), dtype);
  }
}

#else

TEST(Dlpack, IsHeldAgainstItsHeader) { GTEST_SKIP() << "dlpack.h is not installed"; }

#endif

}  // namespace
}  // namespace weft::test
