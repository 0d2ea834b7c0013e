// A job with items of different sizes: the mean of each of many recordings, which are made as they
// are needed and never all held at once. It writes stream_job.json, a trace that Perfetto opens.

#include <algorithm>
#include <cstdio>
#include <weft/executor.hpp>

namespace {

constexpr const char* source = R"(
  var<storage, read> samples: array<f32>;
  var<storage, read> ends: array<u32>;
  var<storage, read_write> means: array<f32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&means) { return; }
    var start = 0u;
    if id.x > 0 { start = ends[id.x - 1]; }
    var sum = 0.0;
    for (var i = start; i < ends[id.x]; i++) { sum += samples[i]; }
    means[id.x] = sum / f32(ends[id.x] - start);
  })";

std::uint64_t length_of(std::uint64_t recording) { return 1 + recording % 200; }
float level_of(std::uint64_t recording) { return static_cast<float>(recording % 7); }

class Means final : public weft::Job<float> {
 public:
  std::string label() const override { return "means"; }
  std::uint64_t size() const override { return 200'000; }
  weft::ItemBytes item_bytes(std::uint64_t i) const override { return {4 * length_of(i) + 4, 4}; }

  void encode(weft::Batch& batch) const override {
    const auto [first, count] = batch.span();
    const std::span<std::uint32_t> ends = batch.stage<std::uint32_t>("ends", count);
    std::uint32_t total = 0;
    for (std::uint64_t i = 0; i < count; ++i) ends[i] = total += length_of(first + i);
    auto next = batch.stage<float>("samples", total).begin();
    for (std::uint64_t i = first; i < first + count; ++i) {
      next = std::fill_n(next, length_of(i), level_of(i));
    }
    batch.output<float>("means", count);
    batch.dispatch(source, {.threads = count});
  }

  std::vector<float> decode(const weft::BatchResult& result) const override {
    return result.read<float>("means");
  }
};

}  // namespace

int main() {
  try {
    const auto trace = std::make_shared<weft::Trace>();
    weft::ExecutorConfig config = weft::load_config();
    config.telemetry_sink = trace;
    std::uint64_t wrong = 0;
    const weft::JobSummary summary =
        weft::Executor(config).stream(Means(), [&](weft::BatchSpan span, const auto& means) {
          for (std::uint64_t i = 0; i < span.count; ++i)
            wrong += means[i] != level_of(span.first + i);
        });
    trace->save("stream_job.json");
    std::printf("%s\n%s\n", summary.text().c_str(), wrong == 0 ? "all means are right" : "WRONG");
    return wrong == 0 ? 0 : 1;
  } catch (const weft::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
