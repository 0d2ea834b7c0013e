#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/console.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "cli/bench/bench.hpp"
#include "cli/commands.hpp"
#include "cli/conform/conform.hpp"
#include "cli/console.hpp"
#include "cli/png.hpp"
#include "cli/status.hpp"
#include "weft/notice.hpp"
#include "weft/vendor.hpp"

namespace weft::cli {
namespace {

constexpr const char* general_help = R"(Examples:
  weft eval 'sum((a - b)**2)' a=a.npy b=b.npy
  weft run damp.wgsl signal=in.npy rate=0.01 --threads 1024 --out signal=out.npy

'weft COMMAND --help' describes a command.

Exit status:
  0  done
  1  the input, the kernel, the configuration or the run is at fault
  2  the command line is at fault
  3  the device asked for is not there)";

constexpr const char* values_help = R"(VALUE is one of:
  path.npy    the array in that file
  p.npz:x     the array x of an archive; without ':x', NAME or its only one
  photo.png   its samples, as u8 or u16 of shape (height, width[, channels])
  f32[4,4]    zeros of that type and shape
  -2.5        a scalar
  1,2,3       a short vector

Examples:
)";

constexpr const char* source_help = "A .wgsl, .zsl, .comp (GLSL), .spv or .cu file";

constexpr const char* eval_examples = R"(  weft eval 'where(a > 0, a, 0)' a=a.npy -o positive.npy
  weft eval 'mean(a[::2].T * k, axis=1)' a=a.npy k=0.5 --explain
  weft eval 'a[a < 0] = 0; gelu(a)' a=data.npz gelu=gelu.wgsl
  weft eval '255 - photo[::-1]' photo=in.png -o out.png)";

constexpr const char* run_examples =
    R"(  weft run sum.wgsl src=a.npy 'dst=f32[1]' --threads 4096 --print dst
  weft run blur.wgsl image=a.npy params.size=640,480 --groups 40,30 --out image=b.npy)";

/// Text that is copied into `target` only if the option is given, even if it is empty.
CLI::Option* add_optional(CLI::App& command, const std::string& name,
                          std::optional<std::string>& target, const std::string& about) {
  return command.add_option_function<std::string>(
      name, [&target](const std::string& text) { target = text; }, about);
}

bool names_a_file(std::string_view word) {
  return word.ends_with(".npy") || word.ends_with(".npz") || is_png_path(word);
}

/// Says what the first of the words that the parser had no use for may have been meant to be.
[[noreturn]] void refuse_extras(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> extras = app.remaining(true);
  const bool is_chosen = !app.get_subcommands().empty();
  if (extras.empty() || (is_chosen && !extras[0].starts_with('-'))) throw UsageError(error.what());
  const CLI::App& scope = is_chosen ? *app.get_subcommands()[0] : app;
  const std::string word = extras[0].substr(0, extras[0].find('='));
  std::vector<std::string> names;
  for (const CLI::App* command : scope.get_subcommands({})) names.push_back(command->get_name());
  for (const CLI::Option* option : scope.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const std::vector<std::string_view> candidates(names.begin(), names.end());
  throw UsageError(formatted("'{}' is not {} of '{}'{}", word,
                             word.starts_with('-') ? "an option" : "a command", scope.get_name(),
                             did_you_mean(word, candidates)));
}

/// Takes only one of `names`, and suggests the nearest for another.
CLI::Validator one_of(const std::vector<std::string_view>& names) {
  std::string all;
  for (const std::string_view name : names) all += formatted("{}{}", all.empty() ? "" : ",", name);
  return {[=](const std::string& given) {
            if (std::ranges::count(names, given) > 0) return std::string();
            return formatted("'{}' is not one of {}{}", given, all, did_you_mean(given, names));
          },
          formatted("{{{}}}", all)};
}

/// The subcommands and their options. Parsing runs the one that is named.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "weft " WEFT_VERSION);
    app_.require_subcommand(0, 1);
    add_devices();
    add_eval();
    add_run();
    add_check();
    add_compile();
    add_embed();
    add_disasm();
    add_conform();
    add_bench();
    app_.footer(general_help);
  }

  int execute(std::vector<std::string> words) {
    if (!words.empty() && words[0] == "help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    shield_expression(words);
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::CallForVersion& version) {
      print(formatted("{}\n", version.what()));
      return status::done;
    } catch (const CLI::Success&) {
      print(app_.help());
      return status::done;
    } catch (const CLI::ParseError& error) {
      refuse_extras(app_, error);
    }
    if (!app_.get_subcommands().empty()) return status_;
    tell(app_.help());
    return status::usage;
  }

 private:
  /// An expression may start with a minus, as in `-a**2`. A space in front keeps the parser from
  /// taking it for an option.
  void shield_expression(std::vector<std::string>& words) {
    if (words.empty() || words[0] != "eval") return;
    for (std::size_t i = 1; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (!word.starts_with('-') || word == "--") return;
      if (const CLI::Option* option = app_.get_subcommand("eval")->get_option_no_throw(word)) {
        i += option->get_items_expected_min();
      } else if (!word.starts_with("--") && !(word.starts_with("-o") && names_a_file(word))) {
        words[i].insert(0, " ");
        shielded_ = true;
        return;
      }
    }
  }

  static void add_device(CLI::App& command, std::optional<std::string>& device) {
    add_optional(
        command, "--device", device,
        "One that 'weft devices' lists, as cuda or vulkan:1 (default: $WEFT_DEVICE or auto)")
        ->type_name("D");
  }

  static void add_session(CLI::App& command, SessionOptions& session) {
    add_device(command, session.device);
    add_optional(command, "--memory", session.memory,
                 "Cap the device memory used, as 512M or 2G; larger inputs are streamed")
        ->type_name("BYTES");
    command.add_flag_callback(
        "--no-vendor", [] { allow_vendor_libraries(false); },
        "Do not call cuBLAS, cuFFT, OpenBLAS or Highway (as $WEFT_VENDOR=off)");
    command.add_flag("--explain", session.explain, "Say on standard error what ran, and how fast");
  }

  static void add_entry(CLI::App& command, std::string& entry) {
    command.add_option("--entry", entry, "The entry point, if there are several")->type_name("E");
  }

  static void add_defines(CLI::App& command, std::vector<std::string>& defines) {
    command.add_option("-D,--define", defines, "A macro, for GLSL or CUDA")
        ->type_name("NAME[=VALUE]")
        ->allow_extra_args(false);
  }

  void add_devices() {
    CLI::App& command =
        *app_.add_subcommand("devices", "List the devices, and why others are absent");
    command.add_flag("--json", json_, "Print a JSON list with one object a device");
    command.footer(
        "Examples:\n"
        "  weft devices\n"
        "  weft devices --json");
    command.callback([this] { devices(json_); });
  }

  void add_eval() {
    CLI::App& command = *app_.add_subcommand("eval", "Evaluate an array expression");
    command.add_option("EXPR", eval_.expression, "As in NumPy, without the 'np.'")->required();
    command.add_option("VALUES", eval_.values, "The variables")->type_name("NAME=VALUE");
    add_optional(command, "-o,--output", eval_.output, "Save the result rather than print it")
        ->type_name("OUT.npy|OUT.npz|OUT.png");
    command.add_flag("--compress", eval_.compress, "Compress an .npz output");
    add_session(command, eval_.session);
    add_optional(command, "--trace", eval_.session.trace, "Save streamed work as a Perfetto trace")
        ->type_name("OUT.json");
    command.footer(std::string(values_help) + eval_examples);
    command.callback([this] {
      if (shielded_) eval_.expression.erase(0, 1);
      eval(eval_);
    });
  }

  void add_run() {
    CLI::App& command = *app_.add_subcommand("run", "Run a kernel");
    command.add_option("FILE", run_.file, source_help)->required();
    command.add_option("VALUES", run_.values, "Its variables, their members, and its overrides")
        ->type_name("NAME=VALUE");
    add_optional(command, "--threads", run_.threads, "Invocations, rounded up to whole workgroups")
        ->type_name("X[,Y[,Z]]");
    add_optional(command, "--groups", run_.groups, "Workgroups")->type_name("X[,Y[,Z]]");
    add_optional(command, "--block", run_.block, "The threads in a block of a CUDA source")
        ->type_name("X[,Y[,Z]]");
    add_entry(command, run_.entry);
    add_defines(command, run_.defines);
    command.add_option("--out", run_.outputs, "Save a variable afterwards")
        ->type_name("NAME=OUT.npy|OUT.png")
        ->allow_extra_args(false);
    command.add_option("--print", run_.printed, "Print a variable's values on one line afterwards")
        ->type_name("NAME")
        ->allow_extra_args(false);
    add_session(command, run_.session);
    command.footer(std::string(values_help) + run_examples);
    command.callback([this] { run(run_); });
  }

  void add_check() {
    CLI::App& command = *app_.add_subcommand("check", "Check kernels, without a device");
    command.add_option("FILE", files_, source_help)->required();
    add_defines(command, defines_);
    command.footer(
        "Examples:\n"
        "  weft check damp.wgsl\n"
        "  weft check shaders/*.comp -D TILE=16");
    command.callback([this] { status_ = check(files_, defines_); });
  }

  void add_compile() {
    CLI::App& command = *app_.add_subcommand("compile", "Translate a kernel, without a device");
    command.add_option("FILE", compile_.file, source_help)->required();
    command.add_option("OVERRIDES", compile_.overrides, "Its overrides")->type_name("NAME=VALUE");
    command.add_option("--to", compile_.target, "The target")
        ->check(one_of({"spirv", "cuda", "hip", "opencl", "msl", "hlsl", "ir"}))
        ->required();
    add_entry(command, compile_.entry);
    add_defines(command, compile_.defines);
    command.add_flag("--time", compile_.time, "Say how long the translation takes");
    add_optional(command, "-o,--output", compile_.output, "Save the code rather than print it")
        ->type_name("OUT");
    command.footer("Example:\n  weft compile damp.wgsl --to cuda -o damp.cu");
    command.callback([this] { compile(compile_); });
  }

  void add_embed() {
    CLI::App& command = *app_.add_subcommand("embed", "Compile a shader into a C++ header");
    command.add_option("FILE", embed_.file, "A WGSL, ZSL, GLSL or SPIR-V file")->required();
    command.add_option("OVERRIDES", embed_.overrides, "Its overrides")->type_name("NAME=VALUE");
    command
        .add_option("--to", embed_.targets, "spirv, cuda, or such as sm_90 (default: spirv,cuda)")
        ->delimiter(',')
        ->allow_extra_args(false);
    add_defines(command, embed_.defines);
    command.add_option("--namespace", embed_.scope, "The outer namespace (default: shaders)");
    command.add_option("-o,--output", embed_.output, "The header")->type_name("OUT")->required();
    add_optional(command, "--depfile", embed_.rule, "List the files that were read, for Make");
    command.footer("Example:\n  weft embed damp.wgsl --to spirv,sm_90 -o damp.wgsl.hpp");
    command.callback([this] { embed(embed_); });
  }

  void add_disasm() {
    CLI::App& command = *app_.add_subcommand("disasm", "Disassemble and validate SPIR-V");
    command.add_option("FILE", files_, "A .spv file")->required()->expected(1);
    command.footer(
        "Examples:\n"
        "  weft compile damp.wgsl --to spirv -o damp.spv\n"
        "  weft disasm damp.spv");
    command.callback([this] { disasm(files_[0]); });
  }

  void add_conform() {
    CLI::App& command = *app_.add_subcommand("conform", "Compare a device with the reference");
    command.add_option("FILTER", filter_, "Run only the cases whose names contain this");
    add_device(command, device_);
    command.footer(
        "Examples:\n"
        "  weft conform --device vulkan\n"
        "  weft conform atomics");
    command.callback([this] { status_ = conform(select_device(device_), filter_); });
  }

  void add_bench() {
    CLI::App& command = *app_.add_subcommand("bench", "Measure a device");
    command.add_option("FILTER", filter_, "Measure only the rows whose names contain this");
    add_device(command, device_);
    command.add_flag("--json", json_, "Print a JSON list with one object a row");
    command.add_flag("--no-peers", no_peers_, "Do not measure other libraries alongside");
    command.footer(
        "Examples:\n"
        "  weft bench --device cpu --no-peers\n"
        "  weft bench copy --json");
    command.callback([this] {
      status_ = bench({.device = select_device(device_),
                       .filter = filter_,
                       .json = json_,
                       .peers = !no_peers_});
    });
  }

  CLI::App app_{"Runs array expressions and WGSL kernels on the best device there is.", "weft"};
  EvalOptions eval_;
  RunOptions run_;
  CompileOptions compile_;
  EmbedOptions embed_;
  std::vector<std::string> files_;
  std::vector<std::string> defines_;
  std::optional<std::string> device_;
  std::string filter_;
  bool json_ = false;
  bool no_peers_ = false;
  bool shielded_ = false;
  int status_ = status::done;
};

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  set_notice_handler([](std::string_view message) { tell(formatted("weft: {}", message)); });
  try {
    const std::vector<std::string> words = start_console(argc, argv);
    const int result = CommandLine().execute({words.begin() + std::min(argc, 1), words.end()});
    flush_output();
    return result;
  } catch (const std::exception& error) {
    return report(error);
  }
}

}  // namespace weft::cli
