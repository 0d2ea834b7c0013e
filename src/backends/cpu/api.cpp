#include "backends/cpu/api.hpp"

#include "base/format.hpp"

#ifdef WEFT_LLVM_PATH
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "base/library.hpp"
#include "base/library_folders.hpp"
#include "base/process.hpp"
#endif

namespace weft::cpu {

#ifdef WEFT_LLVM_PATH

namespace {

// The emitter has vectorised, inlined and unrolled already, so little is left for LLVM's passes,
// and the usual pipelines would take several times as long. instcombine would do harm, too: it
// narrows masks to bits, which must then be packed and unpacked in every loop.
constexpr const char* passes = "function(mem2reg,early-cse,simplifycfg)";

#ifdef __aarch64__
constexpr std::string_view architecture = "AArch64";
#else
constexpr std::string_view architecture = "X86";
#endif

// The copy that came in a package, or else the one that the build found, unless the user names one.
std::optional<std::string> own_library() {
  if (environment("WEFT_LLVM_LIBRARY")) return std::nullopt;
  std::vector<std::string> paths = added_library_folders();
  for (std::string& path : paths) path += "libweft-llvm.so";
  paths.emplace_back(WEFT_LLVM_PATH);
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored)) return path;
  }
  return std::nullopt;
}

// clang-format off
#define WEFT_LLVM_FUNCTIONS(X) \
  X(ContextCreate) X(ContextDispose) X(ContextSetDiagnosticHandler) X(GetDiagInfoSeverity) \
  X(GetDiagInfoDescription) X(CreateMemoryBufferWithMemoryRange) X(ParseIRInContext) \
  X(DisposeMessage) X(VerifyModule) X(SetTarget) X(GetTargetFromTriple) X(CreateTargetMachine) \
  X(CreateTargetDataLayout) X(DisposeTargetData) X(SetModuleDataLayout) \
  X(CreatePassBuilderOptions) X(DisposePassBuilderOptions) X(RunPasses) X(GetErrorMessage) \
  X(DisposeErrorMessage) X(TargetMachineEmitToMemoryBuffer) X(GetBufferStart) X(GetBufferSize) \
  X(DisposeMemoryBuffer) X(GetVersion)
// clang-format on

// Set before LLVM destroys its globals, after which it must not be called.
std::atomic<bool> is_exiting = false;

// Guards the idle target machines.
std::mutex machines_mutex;

// Never destroyed, like the library.
class Llvm {
 public:
  static Llvm& instance() {
    if (is_exiting) fail(ErrorCode::unsupported, "the process is exiting");
    static Llvm* const llvm = new Llvm;
    return *llvm;
  }

  std::string compile(const std::string& text, const Target& target) {
    std::string diagnostics;
    const auto context = owned(ContextCreate(), ContextDispose);  // It owns the module.
    ContextSetDiagnosticHandler(context.get(), note, &diagnostics);
    LLVMModuleRef module = nullptr;
    char* message = nullptr;
    LLVMMemoryBufferRef source =
        CreateMemoryBufferWithMemoryRange(text.c_str(), text.size(), "", 1);
    check(ParseIRInContext(context.get(), source, &module, &message), message);
    check(VerifyModule(module, LLVMReturnStatusAction, &message), message);

    const std::string triple(target.triple);
    const auto machine = owned(take_machine(triple), [this](LLVMTargetMachineRef idle) {
      const std::lock_guard lock(machines_mutex);
      machines_.push_back(idle);
    });
    SetTarget(module, triple.c_str());
    SetModuleDataLayout(module,
                        owned(CreateTargetDataLayout(machine.get()), DisposeTargetData).get());
    const auto options = owned(CreatePassBuilderOptions(), DisposePassBuilderOptions);
    if (LLVMErrorRef error = RunPasses(module, passes, machine.get(), options.get())) {
      refuse(owned(GetErrorMessage(error), DisposeErrorMessage).get());
    }
    LLVMMemoryBufferRef buffer = nullptr;
    check(TargetMachineEmitToMemoryBuffer(machine.get(), module, LLVMObjectFile, &message, &buffer),
          message);
    const auto object = owned(buffer, DisposeMemoryBuffer);
    if (!diagnostics.empty()) refuse(diagnostics);
    return {GetBufferStart(buffer), GetBufferSize(buffer)};
  }

 private:
  Llvm() {
    const Library library(
        environment("WEFT_LLVM_LIBRARY").value_or(own_library().value_or("libLLVM.so.19.1")));
#define WEFT_BIND(name) library.bind(name, "LLVM" #name);
    WEFT_LLVM_FUNCTIONS(WEFT_BIND)
#undef WEFT_BIND
    unsigned major = 0;
    GetVersion(&major, nullptr, nullptr);
    if (major != 19) fail(ErrorCode::unsupported, "LLVM's library is version {}, not 19", major);
    for (const char* part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"}) {
      void (*initialize)() = nullptr;
      library.bind(initialize, formatted("LLVMInitialize{}{}", architecture, part).c_str());
      initialize();
    }
    around_fork([] { machines_mutex.lock(); }, [] { machines_mutex.unlock(); });
    std::atexit([] { is_exiting = true; });
  }

  template <class T, class Dispose>
  static std::unique_ptr<T, Dispose> owned(T* object, Dispose dispose) {
    return {object, dispose};
  }

  [[noreturn]] static void refuse(std::string_view why) {
    fail(ErrorCode::internal, "LLVM refuses the code for a kernel: {}", why);
  }

  void check(LLVMBool failed, char*& message) const {
    const auto text = owned(std::exchange(message, nullptr), DisposeMessage);
    if (failed != 0) refuse(text ? text.get() : "");
  }

  // Without a handler, LLVM would print the error and exit.
  static void note(LLVMDiagnosticInfoRef diagnostic, void* all) {
    const Llvm& llvm = instance();
    if (llvm.GetDiagInfoSeverity(diagnostic) != LLVMDSError) return;
    *static_cast<std::string*>(all) +=
        owned(llvm.GetDiagInfoDescription(diagnostic), llvm.DisposeMessage).get();
  }

  // A machine serves one thread at a time, and is slow to make. Each function names its processor.
  LLVMTargetMachineRef take_machine(const std::string& triple) {
    const std::lock_guard lock(machines_mutex);
    if (!machines_.empty()) {
      LLVMTargetMachineRef machine = machines_.back();
      machines_.pop_back();
      return machine;
    }
    LLVMTargetRef target = nullptr;
    char* message = nullptr;
    check(GetTargetFromTriple(triple.c_str(), &target, &message), message);
    return CreateTargetMachine(target, triple.c_str(), "", "", LLVMCodeGenLevelLess, LLVMRelocPIC,
                               LLVMCodeModelSmall);
  }

#define WEFT_DECLARE(name) decltype(&LLVM##name) name = nullptr;  // NOLINT(*-macro-parentheses)
  WEFT_LLVM_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE
  std::vector<LLVMTargetMachineRef> machines_;
};

}  // namespace

bool is_built_with_llvm() { return true; }

bool has_llvm() {
  static const bool found = [] {
    try {
      if (!own_library()) Llvm::instance();
      return true;
    } catch (const Error&) {
      return false;
    }
  }();
  return found;
}

std::string compile_object(const std::string& text, const Target& target) {
  return Llvm::instance().compile(text, target);
}

void require_llvm() { Llvm::instance(); }

#else

bool is_built_with_llvm() { return false; }

bool has_llvm() { return false; }

void require_llvm() { fail(ErrorCode::unsupported, "Weft was built without LLVM"); }

std::string compile_object(const std::string& /*text*/, const Target& /*target*/) {
  require_llvm();
  return {};
}

#endif

}  // namespace weft::cpu
