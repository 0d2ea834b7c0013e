// Arrays with users' kernels and buffers.

#include "fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

constexpr const char* scale_source = R"(
  var<storage, read_write> signal: array<f32>;
  var<uniform> rate: f32;
  @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&signal) { signal[id.x] *= rate; }
  })";

class ArrayArguments : public ArraysOnDevice {
 protected:
  void scale(const Array& a, float rate) {
    device.kernel(scale_source).run({.threads = a.size()}, {{"signal", a}, {"rate", rate}});
  }
};
INSTANTIATE_TEST_SUITE_P(On, ArrayArguments, every_device(), device_name);

TEST_P(ArrayArguments, AContiguousArrayIsBoundWithNoCopy) {
  const Array a = Array({1.0F, 2.0F, 3.0F, 4.0F}).pin(device);
  EXPECT_EQ(dispatches([&] { EXPECT_EQ(extra_bytes([&] { scale(a[Slice{1, 3}], 10); }), 0U); }),
            1U);
  EXPECT_THAT(doubles(a), ElementsAre(1, 20, 30, 4));
}

TEST_P(ArrayArguments, AKernelsWriteComesAfterThePendingReaders) {
  const Array a = Array({1.0F, 2.0F}) + 1, before = a + 1;
  scale(a, 10);
  EXPECT_THAT(doubles(before), ElementsAre(3, 4));
  EXPECT_THAT(doubles(a + 1), ElementsAre(21, 31));
}

TEST_P(ArrayArguments, AStridedArrayIsCopiedInAndBack) {
  const Array a({1.0F, 2.0F, 3.0F, 4.0F}, Shape{2, 2});
  const Array before = a + 0;
  scale(a[{Slice{}, 1}], 10);
  EXPECT_THAT(doubles(a), ElementsAre(1, 20, 3, 40));
  EXPECT_THAT(doubles(before), ElementsAre(1, 2, 3, 4));
}

TEST_P(ArrayArguments, AMisalignedArrayIsCopiedInAndBack) {
  const Array a({1.0F, 2.0F, 3.0F, 4.0F, 5.0F});
  const Kernel reverse = device.kernel(R"(
    var<storage, read_write> v: array<vec4f>;
    @compute @workgroup_size(1) fn main() { v[0] = v[0].wzyx; })");
  reverse.run({.groups = 1}, {{"v", a[Slice{1}]}});
  EXPECT_THAT(doubles(a), ElementsAre(1, 5, 4, 3, 2));
}

TEST_P(ArrayArguments, ABroadcastArrayCanBeReadButNotWritten) {
  const Array repeated = broadcast_to(Array({2.0F}), {3}), total = zeros({});
  const Kernel add_up = device.kernel(R"(
    var<storage> terms: array<f32>;
    var<storage, read_write> total: f32;
    @compute @workgroup_size(1) fn main() { total = terms[0] + terms[1] + terms[2]; })");
  add_up.run({.groups = 1}, {{"terms", repeated}, {"total", total}});
  EXPECT_EQ(total.item<float>(), 6);
  EXPECT_TRUE(refused({"signal", "repeat"}, [&] { scale(repeated, 2); }));
}

TEST_P(ArrayArguments, TheTypeMustMatchUnlessTheVariableMixesScalars) {
  EXPECT_TRUE(refused({"signal", "array<f32>", "f64"}, [&] { scale(Array({1.0}), 2); }));
  const Array words({7U, 0U});
  const Kernel convert = device.kernel(R"(
    struct Item { count: u32, weight: f32 }
    var<storage, read_write> items: array<Item>;
    @compute @workgroup_size(1) fn main() { items[0].weight = f32(items[0].count); })");
  convert.run({.groups = 1}, {{"items", words}});
  EXPECT_THAT(doubles(words), ElementsAre(7, 0x40e00000));
}

TEST_P(ArrayArguments, RowsOfThreeDoNotFillPaddedVectors) {
  const auto run = [&](const std::string& element, const Array& points) {
    const Kernel mark = device.kernel("var<storage, read_write> points: array<" + element + R"(>;
      @compute @workgroup_size(1) fn main() { points[1][0] = 7; })");
    mark.run({.groups = 1}, {{"points", points}});
    return points[{1, 0}].item<float>();
  };
  EXPECT_TRUE(refused({"points", "(4, 3)", "pads"}, [&] { run("vec3f", zeros({4, 3})); }));
  EXPECT_EQ(run("vec3f", zeros({3, 4})), 7);
  EXPECT_EQ(run("array<f32, 3>", zeros({4, 3})), 7);
}

TEST_P(ArrayArguments, AnArrayPinnedElsewhereIsRefused) {
  const Array a = ones({2}).pin(open_device(GetParam() == "cpu" ? "check" : "cpu"));
  EXPECT_TRUE(refused({"signal", "pinned"}, [&] { scale(a, 2); }));
}

TEST_P(ArrayArguments, EachReplaySeesTheArrayAsItIsThen) {
  const Array a({1.0F, 1.0F, 1.0F});
  for (const std::int64_t step : {1, 2}) {
    a.assign(1);
    CommandList list = device.record();
    list.run(device.kernel(scale_source), {.threads = 3},
             {{"signal", a[Slice{.step = step}]}, {"rate", 2}});
    list.replay();
    const Array between = a + 0;
    a[0] = 5;
    list.replay();
    EXPECT_THAT(doubles(between), ElementsAre(2, step == 1 ? 2 : 1, 2));
    EXPECT_THAT(doubles(a), ElementsAre(10, step == 1 ? 4 : 1, 4));
  }
}

TEST_P(ArrayArguments, AnArrayAndItsBufferShareMemory) {
  const Buffer<int> buffer = device.upload(std::vector{1, 2, 3, 4, 5, 6, 7});
  const Array tail(buffer.slice(1, 6), Shape{2, 3});
  tail *= 2;
  EXPECT_THAT(buffer.read(), ElementsAre(1, 4, 6, 8, 10, 12, 14));
  EXPECT_THAT(doubles(sum(tail)), ElementsAre(54));

  const Array a = arange(4, DType::i32);
  Buffer<int>(a[Slice{2}].buffer()).write(std::vector{8, 9});
  EXPECT_THAT(doubles(a), ElementsAre(0, 1, 8, 9));
}

TEST_P(ArrayArguments, ABufferMayEndWithinARun) {
  const Buffer<int> buffer = device.upload(std::vector{1, 2, 3, 4, 5, 6, 100, 100});
  const Array head(buffer.slice(0, 6));
  EXPECT_THAT(doubles(head + 1), ElementsAre(2, 3, 4, 5, 6, 7));
  EXPECT_THAT(doubles(max(head)), ElementsAre(6));
  head += 1;
  EXPECT_THAT(buffer.read(), ElementsAre(2, 3, 4, 5, 6, 7, 100, 100));
}

TEST_P(ArrayArguments, TwoArraysOverOneBufferSeeEachOthersWrites) {
  const Buffer<int> buffer = device.upload(std::vector{1, 2, 3, 4});
  const Array head(buffer.slice(0, 3)), tail(buffer.slice(1, 3));
  const Array before = head * 10;
  tail.assign(head);
  EXPECT_THAT(buffer.read(), ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(doubles(before), ElementsAre(10, 20, 30));
}

}  // namespace
}  // namespace weft::test
