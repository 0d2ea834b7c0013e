#include <array>
#include <cmath>
#include <limits>

#include "device/fake_device.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_argument;
using Floats = std::vector<float>;

constexpr const char* params_source = R"(
  struct Inner { a: f32, b: i32 }
  struct Params { scale: f32, origin: vec3f, count: u32, inner: Inner }
  var<uniform> params: Params;
  var<storage, read_write> out: array<f32>;
  @compute @workgroup_size(1) fn main() {
    out[0] = params.scale; out[1] = params.origin.z; out[2] = f32(params.count);
    out[3] = params.inner.a; out[4] = f32(params.inner.b);
  })";

struct Params {
  float scale;
  alignas(16) std::array<float, 3> origin;
  std::uint32_t count;
  struct {
    float a;
    std::int32_t b;
  } inner;
};

/// A kernel whose only variable is `v`, of `type`.
Kernel reader_of(const Device& device, const std::string& type, const std::string& scalar,
                 const std::string& declarations = "") {
  return device.kernel(declarations + "var<storage> v: " + type + R"(;
    var<storage, read_write> out: f32;
    @compute @workgroup_size(1) fn main() { out = f32()" +
                       scalar + "); }");
}

class Kernels : public OnAny {
 protected:
  /// What a `reader_of` finds in `argument`.
  float read_through(const Kernel& reader, const Argument& argument) {
    const auto out = device.buffer<float>(1);
    reader.run({.groups = 1}, {argument, {"out", out}});
    return out.read()[0];
  }
};
INSTANTIATE_TEST_SUITE_P(On, Kernels, real_and_fake_devices(), device_name);

TEST_P(Kernels, SeeEarlierWritesAndOnlyTheirSlice) {
  const auto x = device.upload(Words{1, 2, 3, 4, 5});
  const auto y = device.buffer<std::uint32_t>(5), z = device.buffer<std::uint32_t>(5);
  device.kernel(add_source).run({.threads = 5}, {{"amount", 10}, {"x", x.slice(1, 3)}});
  y.copy_from(x);
  device.kernel(twice_source).run({.threads = 5}, {{"source", y}, {"to", z}});
  EXPECT_EQ(z.read(), (Words{2, 24, 26, 28, 10}));
}

TEST_P(Kernels, KeepADroppedBufferUntilTheyHaveRun) {
  const auto out = device.buffer<std::uint32_t>(2);
  device.kernel(twice_source)
      .run({.threads = 2}, {{"source", device.upload(Words{1, 2})}, {"to", out}});
  const auto reuse = device.upload(Words{8, 9});
  device.trim();
  EXPECT_EQ(out.read(), (Words{2, 4}));
}

TEST_P(Kernels, DoNothingOnAnEmptyGrid) {
  const auto x = device.upload(Words{1});
  const Kernel add = device.kernel(add_source);
  add.run({.threads = 0}, {{"x", x}, {"amount", 1}});
  add.run({.groups = {4, 0, 1}}, {{"x", x}, {"amount", 1}});
  EXPECT_EQ(x.read(), Words{1});
}

TEST_P(Kernels, RefuseAGridThatMakesNoSense) {
  const Kernel idle = device.kernel("@compute @workgroup_size(1) fn idle() {}");
  idle.run({.groups = 1});
  EXPECT_TRUE(fails(invalid, {"idle", "threads or groups"}, [&] { idle.run({}); }));
  EXPECT_TRUE(fails(invalid, {"either"}, [&] { idle.run({.threads = 1, .groups = 1}); }));
  EXPECT_TRUE(fails(invalid, {"along y", "-2"}, [&] { idle.run({.threads = {1, -2}}); }));
  EXPECT_TRUE(
      fails(ErrorCode::limit_exceeded, {"4294967296"}, [&] { idle.run({.groups = 1LL << 32}); }));
}

TEST_P(Kernels, LargeGridsAreSplitUnseen) {
  const Kernel mark = device.kernel(R"(
    var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(1)
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) size: vec3u) {
      let index = id.x + size.x * (id.y + size.y * id.z);
      out[index] += index + size.z;
    })");
  const std::vector<Extent> grids = GetParam() == "fake"
                                        ? std::vector<Extent>{{130, 9, 3}}
                                        : std::vector<Extent>{{70000}, {1, 70000}, {1, 1, 70000}};
  for (const Extent& grid : grids) {
    Words expected(grid.x * grid.y * grid.z);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i + grid.z;
    const auto out = device.buffer<std::uint32_t>(expected.size());
    mark.run({.groups = grid}, {{"out", out}});
    EXPECT_TRUE(out.read() == expected);
  }
}

TEST_P(Kernels, TakeOneBufferTwice) {
  const Kernel kernel = device.kernel(R"(
    var<storage, read_write> a: array<u32>;
    var<storage, read_write> b: array<u32>;
    @compute @workgroup_size(1) fn main() { b[0] = 1; a[0] = 2; a[1] = b[0]; })");
  const auto x = device.buffer<std::uint32_t>(2);
  kernel.run({.groups = 1}, {{"a", x}, {"b", x}});
  EXPECT_EQ(x.read(), (Words{2, 2}));
}

TEST_P(Kernels, TakeAStructureInEveryForm) {
  const Kernel kernel = device.kernel(params_source);
  const auto result = [&](std::vector<Argument> arguments) {
    const auto out = device.buffer<float>(5);
    arguments.emplace_back("out", out);
    kernel.run({.groups = 1}, arguments);
    return out.read();
  };
  const Floats expected = {0.5, 3, 4, 5, -6};
  const Params params{0.5, {1, 2, 3}, 4, {5, -6}};
  EXPECT_EQ(result({{"params", params}}), expected);
  EXPECT_EQ(result({{"params", std::as_bytes(std::span(&params, 1))}}), expected);
  EXPECT_EQ(result({{"params", device.upload(std::span(&params, 1))}}), expected);
  EXPECT_EQ(result({{"params", {0.5, 1, 2, 3, 4, 5, -6}}}), expected);
  EXPECT_EQ(result({{"params.inner.b", -6},
                    {"params.scale", 0.5},
                    {"params.origin", params.origin},
                    {"params.count", 4.0},
                    {"params.inner.a", 5}}),
            expected);
  EXPECT_TRUE(fails(invalid, {"'params.inner.a'", "missing"}, [&] {
    result({{"params.inner.b", 1},
            {"params.scale", 1},
            {"params.origin", {1, 2, 3}},
            {"params.count", 1}});
  }));
  EXPECT_TRUE(fails(invalid, {"params.scale", "twice"},
                    [&] { result({{"params", params}, {"params.scale", 1}}); }));
  EXPECT_TRUE(
      fails(invalid, {"params.size", "scale, origin"}, [&] { result({{"params.size", 1}}); }));
  EXPECT_TRUE(fails(invalid, {"not a structure"}, [&] { result({{"params.scale.x", 1}}); }));
  EXPECT_TRUE(fails(invalid, {"7 numbers, not 2"}, [&] { result({{"params", {1, 2}}}); }));
}

TEST_P(Kernels, TakeValuesForReadOnlyStorageAndForLargeUniforms) {
  EXPECT_EQ(read_through(reader_of(device, "array<vec3f>", "v[1].y + f32(arrayLength(&v))"),
                         {"v", {1, 2, 3, 4, 50, 6}}),
            52);
  const Kernel headed =
      reader_of(device, "S", "v.n + v.rest[1]", "struct S { n: u32, rest: array<u32> }");
  EXPECT_EQ(read_through(headed, {"v", {10, 1, 2}}), 12);
  EXPECT_EQ(read_through(headed, {"v", std::array<std::uint32_t, 3>{10, 1, 3}}), 13);
  std::array<float, 2048> table{};
  table.back() = 7;
  EXPECT_EQ(read_through(device.kernel(R"(
    var<uniform> v: array<vec4f, 512>;
    var<storage, read_write> out: f32;
    @compute @workgroup_size(1) fn main() { out = v[511].w; })"),
                         {"v", table}),
            7);
}

TEST_P(Kernels, RefuseArgumentsThatDoNotFit) {
  const Kernel add = device.kernel(add_source);
  const auto x = device.buffer<std::uint32_t>(4);
  const auto gone = device.buffer<std::uint32_t>(4, {.label = "old"});
  const auto elsewhere = open_fake(std::make_shared<FakeState>()).buffer<std::uint32_t>(4);
  gone.release();
  const auto refused = [&](std::initializer_list<std::string_view> words, Arguments arguments) {
    return fails(invalid, words, [&] { add.run({.threads = 4}, arguments); });
  };
  EXPECT_TRUE(refused({"'add'", "'amount'", "missing"}, {{"x", x}}));
  EXPECT_TRUE(refused({"'y'", "x, amount"}, {{"x", x}, {"amount", 1}, {"y", 1}}));
  EXPECT_TRUE(refused({"'x'", "twice"}, {{"x", x}, {"amount", 1}, {"x", x}}));
  EXPECT_TRUE(refused({"'amount'", "too small"}, {{"x", x}, {"amount", device.allocate(2)}}));
  EXPECT_TRUE(refused({"'x'", "whole number"}, {{"x", x.slice_bytes(0, 6)}, {"amount", 1}}));
  EXPECT_TRUE(refused({"'x'", "byte 2", "aligned"}, {{"x", x.slice_bytes(2, 4)}, {"amount", 1}}));
  EXPECT_TRUE(refused({"'x'", "is on fake:0"}, {{"x", elsewhere}, {"amount", 1}}));
  EXPECT_TRUE(refused({"'x'", "'old'", "released"}, {{"x", gone}, {"amount", 1}}));
  EXPECT_TRUE(refused({"'x'", "no buffer"}, {{"x", RawBuffer()}, {"amount", 1}}));
  EXPECT_TRUE(refused({"'x'", "writes"}, {{"x", {1, 2}}, {"amount", 1}}));
  EXPECT_TRUE(refused({"'x'", "f32", "u32"}, {{"x", Buffer<float>(x)}, {"amount", 1}}));
  EXPECT_TRUE(refused({"'amount'", "-1 does not fit u32"}, {{"x", x}, {"amount", -1}}));
  add.run({.threads = 4}, {{"x", x}, {"amount", 1}, {"spare", 1}, {"spare.member", 1}});
  EXPECT_EQ(x.read(), Words(4, 1));
}

TEST_P(Kernels, RefuseHostTypesOfAnotherLayout) {
  struct Packed {
    float position[3], mass, velocity[3];
  };
  struct Swapped {
    float position[3];
    std::uint32_t mass;
    float velocity[3], padding;
  };
  struct Shifted {
    float position[3];
    alignas(16) float mass;
    float velocity[3];
  };
  struct Padded {
    float position[3], mass, velocity[3];
    std::uint32_t padding;
  };
  struct alignas(16) Aligned {
    std::array<float, 3> position;
    float mass, velocity[3];
  };
  const std::string body = "struct Body { position: vec3f, mass: f32, velocity: vec3f }";
  for (const Kernel& reader :
       {reader_of(device, "array<Body>", "v[0].mass", body),
        reader_of(device, "Body", "v.mass", body),
        reader_of(device, "All", "v.all[0].mass", body + "struct All { all: array<Body> }")}) {
    const auto refused = [&](std::string_view words, const auto& value) {
      return fails(invalid, {"'v'", words},
                   [&] { read_through(reader, {"v", device.upload(std::vector(8, value))}); }) &&
             fails(invalid, {"'v'", words}, [&] { read_through(reader, {"v", value}); });
    };
    EXPECT_TRUE(refused("28 bytes", Packed{}));
    EXPECT_TRUE(refused("mass is f32 at byte 12, where the host's type has u32", Swapped{}));
    EXPECT_TRUE(refused("mass is f32 at byte 12, where the host's type has no", Shifted{}));
    EXPECT_EQ(read_through(reader, {"v", device.upload(std::vector{Padded{.mass = 2}})}), 2);
    EXPECT_EQ(read_through(reader, {"v", Aligned{.mass = 3}}), 3);
    EXPECT_EQ(read_through(reader, {"v", device.upload(Floats(8, 4))}), 4);
  }
  EXPECT_TRUE(fails(invalid, {"12 bytes", "takes 16"}, [&] {
    read_through(reader_of(device, "array<vec3f>", "v[0].x"),
                 {"v", device.buffer<std::array<float, 3>>(4)});
  }));
}

TEST_P(Kernels, RefuseToExceedTheDevicesLimits) {
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"2048", "invocations"},
                    [&] { device.kernel("@compute @workgroup_size(64, 32) fn main() {}"); }));
  const std::string bytes = std::to_string(device.info().limits.workgroup_bytes + 16);
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {bytes, "workgroup memory"}, [&] {
    device.kernel("var<workgroup> w: array<u32, " + bytes +
                  " / 4>; @compute @workgroup_size(1) fn main() { w[0] = 1; }");
  }));
}

TEST_P(Kernels, RefuseToUncheckAVariableThatIsNotThere) {
  EXPECT_TRUE(fails(invalid, {"'y'", "unchecked"},
                    [&] { device.kernel(add_source, {.unchecked = {"y"}}); }));
}

TEST_P(Kernels, MayUncheckTheVariablesOfAnotherEntryPoint) {
  const Kernel first = device.kernel(R"(
      var<storage, read_write> x: array<u32>;
      var<storage> y: array<u32>;
      var<workgroup> tile: array<u32, 4>;
      var<private> own: array<u32, 4>;
      @compute @workgroup_size(1) fn first() { x[0] = 7; }
      @compute @workgroup_size(1) fn second() { x[0] = tile[own[y[0]]]; })",
                                     {.entry = "first", .unchecked = {"y", "tile", "own"}});
  const Buffer<std::uint32_t> x = device.buffer<std::uint32_t>(1);
  first.run({.groups = 1}, {{"x", x}});
  EXPECT_EQ(x.read()[0], 7U);
}

TEST_P(Kernels, AreProfiledByName) {
  const Kernel add = device.kernel(add_source, {.file = "add.wgsl"});
  const Timestamp start = device.timestamp();
  device.start_profile();
  const auto x = device.upload(Words(8));
  add.run({.threads = 8}, {{"x", x}, {"amount", 1}});
  x.read();
  std::string names;
  for (const ProfileRecord& record : device.stop_profile()) {
    names += record.name + " ";
    EXPECT_EQ(record.bytes, 32);
    EXPECT_GE(record.milliseconds, 0);
  }
  EXPECT_EQ(names, "upload add.wgsl:add readback ");
  EXPECT_GT(device.timestamp().milliseconds_since(start), 0);
  EXPECT_TRUE(device.stop_profile().empty());
}

TEST(Numbers, ConvertOnlyWhereTheyFit) {
  const Device device = open_device("cpu");
  const auto out = device.buffer<float>(1);
  const auto pass = [&](const std::string& type, Number number) {
    reader_of(device, type, "v", "enable f16;").run({.groups = 1}, {{"v", number}, {"out", out}});
  };
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::vector<std::tuple<std::string, Number, Number>> last_and_next = {
      {"u32", 4294967295.0, 4294967296.0},
      {"u32", 0, -1},
      {"u32", 2.0, 2.5},
      {"i32", -2147483648LL, -2147483649LL},
      {"i32", 2147483647U, 2147483648U},
      {"i32", true, std::nan("")},
      {"i64", -0x1p63, 0x1p63},
      {"u64", ~0ULL, 0x1p64},
      {"f32", 3.4028235e38, 3.5e38},
      {"f32", -infinity, -1e300},
      {"f16", 65504, 65520}};
  for (const auto& [type, last, next] : last_and_next) {
    EXPECT_NO_THROW(pass(type, last)) << type << " " << last.as_real();
    EXPECT_TRUE(fails(invalid, {"'v'", "does not fit " + type}, std::bind_front(pass, type, next)))
        << type << " " << next.as_real();
  }
}

TEST(HostTypes, AreProbedThroughNestingAndGivenUpWhereOpaque) {
  enum class Mode : std::uint16_t { on };
  struct Mixed {
    bool flag;
    Mode mode;
    Half half;
    double pair[2];
  };
  const detail::HostType& mixed = *detail::host_type<Mixed>();
  ASSERT_EQ(mixed.count, 5);
  EXPECT_EQ(mixed.scalars[1].type, DType::u16);
  EXPECT_EQ(mixed.scalars[2].type, DType::f16);
  EXPECT_EQ(mixed.scalars[2].offset, offsetof(Mixed, half));
  EXPECT_EQ(mixed.scalars[4].offset, offsetof(Mixed, pair) + 8);

  struct Vector {
    Vector() = default;
    Vector(float a, float b) : x(a), y(b) {}
    float x, y;
  };
  struct WithClass {
    float first;
    Vector second;
  };
  struct WithBits {
    unsigned low : 4, high : 4;
  };
  EXPECT_EQ(detail::host_type<WithClass>()->count, 0);
  EXPECT_EQ(detail::host_type<WithClass>()->size, 12);
  EXPECT_EQ(detail::host_type<WithBits>()->count, 0);
  EXPECT_EQ((detail::host_type<std::array<float, 65>>()->count), 0);
}

TEST(Check, AFaultReachesTheCallerAndTheDeviceStaysUsable) {
  const Device device = open_device("check");
  const Kernel twice = device.kernel(twice_source);
  const auto one = device.upload(Words{1}), two = device.upload(Words{1, 2});
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"source"}, [&] {
    twice.run({.threads = 2}, {{"source", one}, {"to", two}});
    device.wait();
  }));
  twice.run({.threads = 1}, {{"source", two}, {"to", one}});
  EXPECT_EQ(one.read()[0], 2 * two.read()[0]);
}

}  // namespace
}  // namespace weft::test
