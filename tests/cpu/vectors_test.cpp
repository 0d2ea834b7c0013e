#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "backends/cpu/driver.hpp"
#include "backends/cpu/program.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/interpreter.hpp"
#include "support/full_run.hpp"
#include "support/notices.hpp"
#include "weft/weft.hpp"

namespace weft::cpu {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::uint32_t>;

// One page of words, between two that end the process when they are touched.
class FencedWords {
 public:
  FencedWords() {
    EXPECT_EQ(::mprotect(start_ + page_, page_, PROT_READ | PROT_WRITE), 0);
    std::ranges::generate(words(), std::minstd_rand());
  }
  FencedWords(const FencedWords&) = delete;
  FencedWords& operator=(const FencedWords&) = delete;
  ~FencedWords() { ::munmap(start_, 3 * page_); }

  std::span<std::uint32_t> words() const {
    return {reinterpret_cast<std::uint32_t*>(start_ + page_), page_ / 4};
  }

 private:
  std::size_t page_ = ::sysconf(_SC_PAGESIZE);
  std::byte* start_ = static_cast<std::byte*>(
      ::mmap(nullptr, 3 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
};

// Kernels whose indices and conditions are nearly regular across lanes, and cross the ends of
// arrays and of integer types. All stores to one place write one value, so there is no race.
class PatternKernel {
 public:
  explicit PatternKernel(std::uint32_t seed) : random_(seed) {}

  std::string source() {
    const std::string_view size = one_of({"32", "64", "16, 3", "8, 4", "40", "5, 3", "1"});
    std::string body;
    for (int i = 0; i < 6; ++i) body += statement(2);
    return formatted(R"(
      var<storage> src: array<u32>;
      var<storage> quads: array<vec4u>;
      var<storage, read_write> marks: array<u32>;
      var<storage, read_write> pairs: array<vec2u>;
      var<storage, read_write> tally: array<atomic<u32>>;
      var<storage, read_write> digests: array<u32>;
      var<workgroup> tile: array<u32, 70>;
      @compute @workgroup_size({0})
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u,
              @builtin(local_invocation_index) me: u32, @builtin(workgroup_id) group: vec3u) {{
        _ = &quads; _ = &marks; _ = &pairs; _ = &tally;
        let n = arrayLength(&src);
        var walker = id.x;
        var own: array<u32, 9>;
        var digest = 0u;
        tile[me] = src[me];
        workgroupBarrier();
        {1}
        digests[group.x * 64 + me] = digest + walker + own[me % 9];
      }})",
                     size, body);
  }

 private:
  std::uint32_t below(std::uint32_t count) { return random_() % count; }
  std::string_view one_of(std::initializer_list<std::string_view> all) {
    return all.begin()[below(all.size())];
  }

  std::string flat() {
    return std::string(
        one_of({"1u",      "2u",           "3u",          "4u",          "8u",
                "15u",     "16u",          "31u",         "37u",         "64u",
                "n",       "(n - 21)",     "(n / 4 - 9)", "(n / 2 - 5)", "(n / n)",
                "(n - n)", "(n * 0 - 13)", "0x7fffffe9u", "group.x",     "(n / n * 7)"}));
  }

  std::string index(int depth) {
    if (depth == 0)
      return std::string(one_of({"id.x", "id.x", "me", "local.x", "local.y", "walker"}));
    const std::string a = index(depth - 1), b = below(4) == 0 ? index(depth - 1) : flat();
    const std::string_view op = one_of({"+", "+", "+", "-", "-", "*", "/", "%", "&"});
    switch (below(9)) {
      case 0: return formatted("{}({}, {})", one_of({"min", "max"}), a, b);
      case 1: return formatted("({} {} (({}) & 3))", a, one_of({"<<", ">>"}), b);
      case 2: return formatted("select({}, {}, {})", a, b, condition(depth - 1));
      case 3:
        return formatted("u32({0}({1}) {2} {0}({3}))", one_of({"i32", "u64", "i64"}), a, op, b);
      default: return formatted("({} {} {})", a, op, b);
    }
  }

  std::string condition(int depth) {
    const std::string_view type = one_of({"u32", "u32", "i32", "u64"});
    const std::string a = index(depth), b = flat();
    return formatted("({0}({1}) {2} {0}({3}))", type, a, one_of({"<", "<=", ">", ">=", "==", "!="}),
                     b);
  }

  std::string statement(int depth) {
    const std::string place = index(1 + static_cast<int>(below(3)));
    const std::string at = formatted("{}({})", one_of({"u32", "u32", "i32", "u64"}), place);
    const std::uint32_t choice = below(depth == 0 ? 9 : 13);
    const std::string inner = choice < 9 ? "" : statement(depth - 1);
    switch (choice) {
      case 0:
      case 1: return formatted("digest = digest * 3 + src[{}];\n", at);
      case 2: return formatted("digest += dot(quads[{}], vec4u(1, 3, 5, 7));\n", at);
      case 3: return formatted("marks[{}] = {};\n", at, place);
      case 4: return formatted("pairs[{0}] = vec2({1}, ~{1});\n", at, place);
      case 5: return formatted("atomicAdd(&tally[{}], id.x);\n", at);
      case 6: return formatted("digest ^= tile[{}];\n", at);
      case 7: return formatted("own[{}] += me; digest += own[group.x];\n", at);
      case 8: return formatted("walker = {};\n", place);
      case 9:
      case 10: return formatted("if {} {{ {} }}\n", condition(1), inner + statement(depth - 1));
      case 11: return formatted("if {} {{ {} }} else {{ digest++; }}\n", condition(2), inner);
      default:
        return formatted(
            "for (var i = me; i < 70; i += 24) {{ {} if {} {{ break; }} walker++; }}\n", inner,
            condition(1));
    }
  }

  std::minstd_rand random_;
};

std::unique_ptr<ir::Module> module_of(const std::string& source) {
  return wgsl::translate({"test.wgsl", source});
}

class Cpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!compiles()) GTEST_SKIP() << "there is no LLVM";
  }

  static std::string llvm_for(const std::string& source) {
    return emit::llvm(*module_of(source), {.target = {.lanes = 8, .gathers = true}}).text;
  }
};

// LLVM gives any processor the vectors and masks of another, in several instructions if it must.
class Vectors : public Cpu, public testing::WithParamInterface<std::uint32_t> {
 protected:
  static Target target() {
    Target target = *host_target();
    target.vectors.lanes = GetParam();
    target.vectors.gathers = GetParam() >= 8;
    target.vectors.mask_registers = GetParam() == 16;
    return target;
  }
};
INSTANTIATE_TEST_SUITE_P(Lanes, Vectors, testing::Values(4, 8, 16),
                         testing::PrintToStringParamName());

TEST_P(Vectors, IndexAsTheInterpreterDoesAndTouchNothingOutsideTheirBuffers) {
  constexpr std::uint32_t element_words[] = {1, 4, 1, 2, 1, 1};
  const std::uint32_t count = test::is_full_run() ? 300 : 16;
  for (std::uint32_t seed = 1000 * GetParam(); seed < 1000 * GetParam() + count; ++seed) {
    const std::string source = PatternKernel(seed).source();
    const FencedWords found[6], expected[6];
    std::vector<Binding> bindings;
    std::vector<std::span<std::byte>> spans;
    for (std::size_t i = 0; i < 6; ++i) {
      const std::span words = found[i].words();
      bindings.push_back({std::as_bytes(words).data(), words.size() / element_words[i]});
      spans.push_back(std::as_writable_bytes(expected[i].words()));
    }
    const hal::ProgramOptions options{.variant = {.long_arrays = seed % 4 == 0}};
    Program(Code::compile(*module_of(source), options, target())).run(bindings, {5, 1, 1}, 0);
    interpreter::Program(module_of(source)).run(spans, {5, 1, 1});
    for (std::size_t i = 0; i < 6; ++i) {
      ASSERT_TRUE(std::ranges::equal(found[i].words(), expected[i].words()))
          << "seed " << seed << ", binding " << i << source;
    }
  }
}

TEST_F(Cpu, NeighbouringLanesMakeOneAccessAndUniformValuesStayScalar) {
  const std::string text = llvm_for(R"(
    var<storage, read_write> rows: array<f32>;
    var<uniform> side: u32;
    @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
      rows[id.y * side + id.x] *= sqrt(rows[id.y + 99]);
    })");
  EXPECT_THAT(text, HasSubstr("load <8 x float>"));
  EXPECT_THAT(text, HasSubstr("store <8 x float>"));
  EXPECT_THAT(text, HasSubstr("call float @llvm.sqrt"));
  EXPECT_THAT(text, Not(HasSubstr("gather")));
  EXPECT_THAT(text, Not(HasSubstr("scatter")));
}

TEST_F(Cpu, AnArrayThatLoopsCountThroughStaysInRegisters) {
  const auto scratch_with = [](std::string_view index) {
    const std::string source = formatted(R"(
      var<storage, read_write> data: array<f32>;
      @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) me: u32) {{
        var sums: array<array<f32, 12>, 4>;
        for (var k = 0u; k < arrayLength(&data); k++) {{
          for (var i = 0u; i < 4; i++) {{
            for (var j = 0u; j < 12; j++) {{ sums[i][{}] += data[k + i] * data[j * 8 + me]; }}
          }}
        }}
        data[me] = sums[3][11];
      }})",
                                         index);
    return emit::llvm(*module_of(source), {.target = {.lanes = 8}}).scratch_bytes;
  };
  EXPECT_GE(scratch_with("k"), scratch_with("j") + 48 * 8 * sizeof(float));
}

TEST_F(Cpu, KernelsIgnoreAndKeepTheCallersRoundingMode) {
  const Device device = open_device("cpu");
  const Kernel kernel = device.kernel(R"(
    var<storage, read_write> data: array<f32>;
    @compute @workgroup_size(1) fn main() { data[0] += data[1]; })");
  const Buffer<float> data = device.upload(std::vector{1.0F, 1e-20F});
  std::fesetround(FE_UPWARD);
  kernel.run({.groups = 1}, {{"data", data}});
  const int afterwards = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(afterwards, FE_UPWARD);
  EXPECT_EQ(data.read()[0], 1.0F);
}

TEST_F(Cpu, AKernelThatCannotBeVectorisedIsInterpretedWithANotice) {
  std::vector<std::string> notices;
  const test::NoticeScope scope([&](std::string_view message) { notices.emplace_back(message); });
  const Device device = open_device("cpu");
  const Kernel kernel = device.kernel(R"(
    var<storage, read_write> data: array<array<u32, 5000>, 2>;
    @compute @workgroup_size(1) fn whole() { data[0][4999] = 7; data[1] = data[0]; })");
  EXPECT_THAT(notices, ElementsAre(HasSubstr("kernel 'whole' is interpreted")));
  const auto data = device.buffer<std::uint32_t>(10'000);
  kernel.run({.groups = 1}, {{"data", data}});
  EXPECT_EQ(data.read().back(), 7U);
}

TEST_F(Cpu, AUsersFunctionSeesOnlyItsOwnInputsInAReduction) {
  set_default_device(open_device("cpu"));
  const ElementwiseFunction checked("fn f(x: u32) -> u32 { while x != 1 {} return x; }");
  const Array a = ones({401, 37}, DType::u32).eval();
  EXPECT_THAT(sum(checked(a), {.axis = 0}).to_vector<std::uint32_t>(), testing::Each(401));
  EXPECT_EQ(sum(checked(a)).item<std::uint32_t>(), 401 * 37);
}

TEST(HostMemory, BoundForReadingAndForWritingIsOneBuffer) {
  const Array a({1.0F, 2.0F});
  const Kernel kernel = open_device("cpu").kernel(R"(
    var<storage> before: array<f32>;
    var<storage, read_write> after: array<f32>;
    @compute @workgroup_size(1) fn main() { after[0] = 7; after[1] = before[0]; })");
  kernel.run({.groups = 1}, {{"before", a}, {"after", a}});
  EXPECT_THAT(a.to_vector<float>(), ElementsAre(7, 7));
}

// The handler is registered before LLVM is opened, and so runs after LLVM's globals are gone.
TEST(CpuDeathTest, ANewKernelRunsWhileTheProcessExits) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    ::setenv("WEFT_CACHE", "off", 1);
    std::atexit([] { ::_exit(cos(Array({0.0F})).item<float>() == 1 ? 5 : 6); });
    set_default_device(open_device("cpu"));
    std::exit(sin(Array({0.0F})).item<float>() == 0 ? 7 : 8);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(5), "");
}

TEST(HostMemory, IsReadInPlaceAndCopiedBeforeAWrite) {
  const Device device = open_device("cpu");
  set_default_device(device);
  auto values = std::make_shared<std::vector<float>>(1 << 16, 2.0F);
  const std::weak_ptr<std::vector<float>> watched = values;
  const Array a(HostMemory{values, values->data(), DType::f32, {1 << 16}});
  device.reset_peak();
  const std::uint64_t before = device.statistics().bytes_in_use;
  EXPECT_EQ(sum(a).item<float>(), 1 << 17);
  EXPECT_LT(device.statistics().peak_bytes, before + a.size_bytes() / 4);

  a[Slice{0, 2}].assign(5);
  EXPECT_EQ(sum(a).item<float>(), (1 << 17) + 6);
  EXPECT_EQ(values->front(), 2);
  values.reset();
  EXPECT_TRUE(watched.expired());
}

}  // namespace
}  // namespace weft::cpu
