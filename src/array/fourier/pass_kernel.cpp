#include "array/fourier/pass_kernel.hpp"

#include <algorithm>
#include <utility>

#include "array/codegen/kernel_files.hpp"
#include "array/evaluation/kernel_table.hpp"
#include "array/fourier/butterfly.hpp"
#include "array/fourier/recent.hpp"
#include "array/fourier/roots.hpp"
#include "base/format.hpp"

namespace weft::arrays::fourier {
namespace {

std::string replaced(std::string text, std::string_view word, std::string_view with) {
  for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + with.size())) {
    text.replace(at, word.size(), with);
  }
  return text;
}

std::string ends_source(const PassForm& form) {
  const auto element = [](const EndForm& end) { return end.real ? "Real" : "Complex"; };
  return formatted(
      "const RANK = {};\nconst IN_PLACE = {};\nconst SOURCE_GAP = {};\nconst SINK_GAP = {};\n"
      "const SOURCE = {};\nconst SOURCE_PADDED = {};\nconst SOURCE_WEIGHTED = {};\n"
      "const SINK = {};\nconst SINK_CROPPED = {};\nconst SINK_WEIGHTED = {};\n"
      "var<storage> input: array<{}>;\nvar<storage, read_write> output: array<{}>;\n"
      "fn read(at: Index) -> Complex {{ return Complex({}[at]{}); }}\n"
      "fn write(at: Index, value: Complex) {{ output[at] = value{}; }}\n",
      form.rank, form.in_place, form.source.gap, form.sink.gap, static_cast<int>(form.source.form),
      form.source.partial, form.source.weighted, static_cast<int>(form.sink.form),
      form.sink.partial, form.sink.weighted, element(form.source), element(form.sink),
      form.in_place ? "output" : "input", form.source.real ? ", 0" : "",
      form.sink.real ? ".x" : "");
}

std::string stage_source(const std::string& name, const Stage& stage) {
  return formatted("const {} = Stage({}, {}, {}, {}, {}, {}, {}, {}, {}, {});\n", name, stage.radix,
                   stage.butterflies, stage.rounds, stage.span, stage.twiddles, stage.line_lanes,
                   stage.member_lanes, stage.line_pitch, stage.block_pitch, stage.point_pitch) +
         butterfly_source("dft_" + name, stage.radix);
}

// The last stage's radix is the lowest digit of a point's number, and the highest of its place.
std::string lanes_source(const Plan& plan, const PassForm& form) {
  std::string text, calls, place;
  for (std::size_t number = 0; number < plan.stages.size(); ++number) {
    const Stage& stage = plan.stages[number];
    const std::string name = formatted("stage{}", number);
    text += stage_source(name, stage) +
            replaced(std::string(kernel_file("fft_lanes_stage.wgsl")), "THIS", name);
    calls += formatted("  join_{}();\n", name);
    place += formatted(" + point / {} % {} * {}", stage.butterflies / stage.span, stage.radix,
                       stage.span);
  }
  return formatted(
      "{}const POINTS = {};\nconst TURNS = {};\nconst STREAMS = {};\nconst UNFOLDS = {};\n"
      "fn run_stages() {{\n{}}}\n"
      "fn reversed(point: u32) -> u32 {{ return 0{}; }}\n",
      text, form.line.points, plan.turns, form.streams, form.unfolds, calls, place);
}

std::string stages_source(const Plan& plan) {
  std::string text;
  std::string calls;
  for (std::size_t number = 0; number < plan.stages.size(); ++number) {
    const std::size_t next = std::min(number + 1, plan.stages.size() - 1);
    const std::string name = formatted("stage{}", number);
    text += stage_source(name, plan.stages[number]);
    text += replaced(replaced(std::string(kernel_file("fft_stage.wgsl")), "THIS", name), "NEXT",
                     formatted("stage{}", next));
    calls += formatted("  butterflies_{}(re, im, lane);\n", name);
    if (next == number) break;
    calls += plan.stages[next].span == 1
                 ? "  apply_spectrum(re, im, lane);\n"
                 : formatted("  trade_{0}(re, lane);\n  trade_{0}(im, lane);\n", name);
  }
  return formatted(
      "{}const FIRST = stage0;\nconst MIDDLE = stage{};\nconst LAST = stage{};\n"
      "fn run_stages(re: ptr<function, Parts>, im: ptr<function, Parts>, lane: u32) {{\n{}}}\n",
      text, plan.stages.size() / 2, plan.stages.size() - 1, calls);
}

PassKernel compile(const Device& device, const PassForm& form) {
  const Plan plan = plan_for(form.line, form.tuning);
  const std::string prelude =
      type_prelude(form.precision, form.wide) +
      formatted(
          "const LINES = {};\nconst TEAM = {};\nconst HELD = {};\nconst PLANE = {};\n"
          "const TWIDDLES = {};\nconst CHIRPED = {};\nconst TWISTED = {};\n",
          plan.lines, plan.team, plan.held, plan.plane, std::max(plan.twiddles, 1),
          form.line.chirped, form.twisted) +
      ends_source(form) + (form.line.in_lanes ? lanes_source(plan, form) : stages_source(plan));
  const std::string name = formatted("{}{}", form.line.chirped ? "chirp" : "fft", form.line.points);
  return {library_kernel(device, name, prelude,
                         {"fft_roots.wgsl", "fft_ends.wgsl", "fft_plan.wgsl",
                          form.line.in_lanes ? "fft_lanes.wgsl" : "fft_pass.wgsl"}),
          make_twiddles(device, form.precision, plan), plan.lines * plan.turns};
}

}  // namespace

PassKernel pass_kernel(const Device& device, const PassForm& form) {
  // Never destroyed, as a global array may be evaluated after `main` has returned.
  static auto* const known = new Recent<std::pair<Device, PassForm>, PassKernel>(256, 8 << 20);
  const std::uint64_t most_twiddles = std::uint64_t(form.line.points) * (form.line.chirped ? 2 : 1);
  return known->find({device, form}, most_twiddles * 2 * size_of(form.precision),
                     [&] { return compile(device, form); });
}

std::string type_prelude(DType precision, bool wide) {
  return formatted("alias Real = {};\nalias Index = {};\n", name_of(precision),
                   wide ? "u64" : "u32");
}

}  // namespace weft::arrays::fourier
