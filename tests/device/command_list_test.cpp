#include "device/fake_device.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_argument;

/// Gives kernels a copy of a buffer and then copies it back, as a strided array does.
class Copied final : public Bindable {
 public:
  explicit Copied(RawBuffer home) : home_(std::move(home)) {}

  RawBuffer bind(const Device& device, const BindingInfo& /*binding*/) const override {
    RawBuffer copy = device.allocate(home_.size_bytes());
    copy.copy_from(home_);
    device.kernel(add_source).run({.threads = 1}, {{"x", copy}, {"amount", 0}});
    return copy;
  }
  void written(const RawBuffer& bound) const override { home_.copy_from(bound); }
  std::unique_ptr<Bindable> retain() const override { return std::make_unique<Copied>(*this); }

 private:
  RawBuffer home_;
};

/// Gives kernels whichever buffer a variable holds, and counts the writes.
class Indirect final : public Bindable {
 public:
  Indirect(const RawBuffer& buffer, int& writes) : buffer_(buffer), writes_(writes) {}

  RawBuffer bind(const Device&, const BindingInfo&) const override { return buffer_; }
  void written(const RawBuffer& /*bound*/) const override { ++writes_; }
  std::unique_ptr<Bindable> retain() const override { return std::make_unique<Indirect>(*this); }

 private:
  const RawBuffer& buffer_;
  int& writes_;
};

class Lists : public OnAny {
 protected:
  void SetUp() override {
    OnAny::SetUp();
    if (!device) return;
    add = device.kernel(add_source);
    twice = device.kernel(twice_source);
    x = device.upload(Words{1, 2});
    y = device.buffer<std::uint32_t>(2);
    list = device.record();
  }

  Kernel add, twice;
  Buffer<std::uint32_t> x, y;
  CommandList list;
};
INSTANTIATE_TEST_SUITE_P(On, Lists, real_and_fake_devices(), device_name);

TEST_P(Lists, RunInOrderOnEachReplayAndNotBefore) {
  const auto z = device.buffer<std::uint32_t>(3);
  list.replay();
  EXPECT_EQ(list.run(add, {.threads = 2}, {{"x", x}, {"amount", 1}}), 0);
  list.run(twice, {.threads = 2}, {{"source", x}, {"to", y}});
  list.run(add, {.threads = 0}, {{"x", y}, {"amount", 1}});
  list.fill(z, std::byte{1});
  list.copy(z.slice(0, 2), y);
  list.copy(z.slice(1, 2), z.slice(0, 2));
  EXPECT_EQ(list.fill(z.slice(0, 0), {}), 6);
  EXPECT_EQ(x.read(), (Words{1, 2}));
  const std::uint64_t before = device.statistics().dispatches;
  list.replay();
  list.replay();
  EXPECT_EQ(z.read(), (Words{6, 6, 8}));
  EXPECT_EQ(device.statistics().dispatches - before, 4);
}

TEST_P(Lists, NewArgumentsChangeLaterReplaysOnly) {
  for (int i = 0; i < 100; ++i) list.run(add, {.threads = 2}, {{"x", x}, {"amount", 1}});
  list.replay();
  list.replay({{"amount", 10}});
  list.set(7, {{"x", y.slice(1, 1)}, {"amount", 5}});
  list.replay();
  list.set(8, {{"x", y}, {"amount", device.upload(Words{1000})}});
  list.replay({{"spare", 0}});
  EXPECT_EQ(x.read(), (Words{3071, 3072}));
  EXPECT_EQ(y.read(), (Words{1000, 1010}));
}

TEST_P(Lists, NewBuffersCanMakeCommandsDependent) {
  list.run(add, {.threads = 2}, {{"x", device.buffer<std::uint32_t>(2)}, {"amount", 1}});
  list.run(twice, {.threads = 2}, {{"source", x}, {"to", y}});
  list.replay();
  list.set(0, {{"x", x}});
  list.replay();
  EXPECT_EQ(y.read(), (Words{4, 6}));
}

TEST_P(Lists, ChangeOneMemberAndKeepTheRest) {
  const Kernel sum = device.kernel(R"(
    struct Pair { a: u32, b: u32 }
    var<uniform> pair: Pair;
    var<storage> more: Pair;
    var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(1) fn main() { out[0] += pair.a + pair.b; out[1] += more.a + more.b; })");
  list.run(sum, {.groups = 1}, {{"pair", {1, 2}}, {"more", {3, 4}}, {"out", y}});
  list.replay();
  list.replay({{"pair.b", 20}, {"more.a", 30}});
  EXPECT_EQ(y.read(), (Words{24, 41}));
}

TEST_P(Lists, ARefusedChangeChangesNothing) {
  list.run(add, {.threads = 2}, {{"x", x}, {"amount", 1}});
  list.run(twice, {.threads = 2}, {{"source", x}, {"to", y}});
  list.fill(device.allocate(4), {});
  EXPECT_TRUE(fails(invalid, {"'to'"}, [&] { list.replay({{"amount", 9}, {"to", 1}}); }));
  EXPECT_TRUE(fails(invalid, {"'other'"}, [&] { list.replay({{"amount", 9}, {"other", 1}}); }));
  EXPECT_TRUE(fails(invalid, {"'to'"}, [&] { list.set(0, {{"amount", 9}, {"to", y}}); }));
  EXPECT_TRUE(fails(invalid, {"command 2"}, [&] { list.set(2, {}); }));
  EXPECT_TRUE(fails(invalid, {"command 3"}, [&] { list.set(3, {}); }));
  EXPECT_TRUE(fails(invalid, {"'amount'"}, [&] { list.run(add, {.threads = 1}, {{"x", x}}); }));
  const Device other = open_fake(std::make_shared<FakeState>());
  EXPECT_TRUE(fails(invalid, {"fake:0"}, [&] { list.fill(other.allocate(4), {}); }));
  EXPECT_TRUE(
      fails(invalid, {"fake:0"}, [&] { list.run(other.kernel(add_source), {.groups = 1}); }));
  EXPECT_EQ(list.size(), 3);
  list.replay();
  EXPECT_EQ(y.read(), (Words{4, 6}));
}

TEST_P(Lists, KeepWhatTheyUseButNoticeARelease) {
  list.run(add, {.threads = 2}, {{"x", x}, {"amount", 1}});
  list.run(twice, {.threads = 2}, {{"source", device.upload(Words{5, 6})}, {"to", y}});
  const auto reuse = device.upload(Words{0, 0});
  list.replay();
  EXPECT_EQ(y.read(), (Words{10, 12}));
  y.release();
  EXPECT_TRUE(fails(invalid, {"'to'", "released"}, [&] { list.replay(); }));
  list.replay({{"to", reuse}});
  list = {};
  EXPECT_EQ(x.read(), (Words{3, 4}));
}

TEST_P(Lists, CopiesOfABindableAreMadeBetweenCommands) {
  add.run({.threads = 2}, {{"x", Copied(x)}, {"amount", 1}});
  list.run(add, {.threads = 2}, {{"x", Copied(x)}, {"amount", 10}});
  list.run(add, {.threads = 2}, {{"x", Copied(x)}, {"amount", 100}});
  list.run(twice, {.threads = 2}, {{"source", x}, {"to", y}});
  list.replay();
  list.replay();
  EXPECT_EQ(y.read(), (Words{444, 446}));
}

TEST_P(Lists, FollowABindableThatMoves) {
  RawBuffer target = x;
  int writes = 0;
  list.run(add, {.threads = 2}, {{"x", Indirect(target, writes)}, {"amount", 1}});
  list.replay();
  target = device.allocate(3);
  EXPECT_TRUE(fails(invalid, {"'x'"}, [&] { list.replay(); }));
  target = y;
  list.replay();
  list.replay();
  EXPECT_EQ(x.read(), (Words{2, 3}));
  EXPECT_EQ(y.read(), (Words{2, 2}));
  EXPECT_EQ(writes, 3);
}

using Recordings = OnFake;

TEST_F(Recordings, AreMadeOnceAndUpdatedOnlyWhereArgumentsChange) {
  const auto x = device.buffer<std::uint32_t>(70 * 32), y = device.buffer<std::uint32_t>(1);
  const Kernel add = device.kernel(add_source);
  CommandList list = device.record();
  list.run(add, {.groups = 70}, {{"x", x}, {"amount", 1}});
  list.run(add, {.groups = 1}, {{"x", y}, {"amount", 1}});
  list.replay();
  list.set(1, {{"amount", 5}});
  list.replay();
  EXPECT_EQ(fake->updates, 1);
  list.replay({{"amount", 10}});
  EXPECT_EQ(fake->updates, 4);
  EXPECT_EQ(fake->recordings, 1);
  EXPECT_EQ(x.read(), Words(x.size(), 12));
  EXPECT_EQ(y.read(), Words{16});
}

TEST_F(Recordings, ThatTheDriverRefusesAreQueuedOneByOne) {
  fake->refuses_recordings = true;
  const auto x = device.buffer<std::uint32_t>(1);
  CommandList list = device.record();
  list.run(device.kernel(add_source), {.threads = 1}, {{"x", x}, {"amount", 1}});
  list.replay();
  list.replay({{"amount", 2}});
  EXPECT_EQ(x.read(), Words{3});
}

}  // namespace
}  // namespace weft::test
