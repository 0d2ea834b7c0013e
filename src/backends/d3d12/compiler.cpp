#include "backends/d3d12/compiler.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "backends/d3d12/api.hpp"
#include "base/format.hpp"
#include "base/library.hpp"

// It needs windows.h first.
#include <d3dcompiler.h>

namespace weft::d3d12 {

// The little of dxcapi.h that is needed, since MinGW lacks it. An IDxcBlob is an ID3DBlob. These
// must not be local to this file, or a compiler may conclude that nothing implements them.
namespace dxc {

constexpr GUID compiler_class = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID compiler3_interface = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr GUID result_interface = {
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

struct Buffer {
  const void* start;
  SIZE_T size;
  UINT encoding;
};

struct OperationResult : IUnknown {
  virtual HRESULT STDMETHODCALLTYPE GetStatus(HRESULT* status) = 0;
  virtual HRESULT STDMETHODCALLTYPE GetResult(ID3DBlob** result) = 0;
  virtual HRESULT STDMETHODCALLTYPE GetErrorBuffer(ID3DBlob** errors) = 0;
};

struct Compiler3 : IUnknown {
  virtual HRESULT STDMETHODCALLTYPE Compile(const Buffer* source, const wchar_t** arguments,
                                            UINT32 count, IUnknown* includes, REFIID interface_id,
                                            OperationResult** result) = 0;
};

}  // namespace dxc

namespace {

// The linker's stamp and the size of a loaded library, which is what debuggers know one by.
std::string build_of(const wchar_t* library) {
  const auto* start = reinterpret_cast<const std::byte*>(::GetModuleHandleW(library));
  const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
      start + reinterpret_cast<const IMAGE_DOS_HEADER*>(start)->e_lfanew);
  return formatted("{:x}-{:x}", headers->FileHeader.TimeDateStamp,
                   headers->OptionalHeader.SizeOfImage);
}

// Only the errors are kept, since each may come after many warnings.
[[noreturn]] void refuse(std::string_view compiler, const emit::HlslSource& source,
                         std::string_view log, std::string_view advice = "") {
  std::string errors;
  for (std::string_view rest = log; !rest.empty() && errors.size() < 1000;) {
    const std::string_view line = rest.substr(0, rest.find_first_of({"\n\0", 2}));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    if (line.find("error") != line.npos) errors.append("\n").append(line);
  }
  fail(ErrorCode::unsupported, "{} refuses the HLSL of '{}'{}:{}", compiler, source.entry, advice,
       errors.empty() ? log.substr(0, 1000) : errors);
}

class Dxc final : public Compiler {
 public:
  Dxc() {
    const Library signer("dxil.dll");  // Drivers refuse what it has not signed.
    Library("dxcompiler.dll").bind(create_, "DxcCreateInstance");
  }

  std::string name() const override { return "DXC"; }
  std::string identity() const override { return "DXC " + build_of(L"dxcompiler.dll"); }

  // An instance serves one thread at a time.
  std::string compile(const emit::HlslSource& source, bool fast_math) const override {
    ComPtr<dxc::Compiler3> compiler;
    check(create_(dxc::compiler_class, dxc::compiler3_interface, compiler.GetAddressOf()),
          "start DXC");
    const std::wstring entry = windows::widen(source.entry);
    std::array arguments = {L"-T", L"cs_6_0", L"-E", entry.c_str(), L"-no-warnings", L"-Gis"};
    const dxc::Buffer text{source.text.data(), source.text.size(), CP_UTF8};
    ComPtr<dxc::OperationResult> result;
    check(compiler->Compile(&text, arguments.data(), arguments.size() - (fast_math ? 1 : 0),
                            nullptr, dxc::result_interface, result.GetAddressOf()),
          "run DXC");
    HRESULT status = E_FAIL;
    ComPtr<ID3DBlob> code, log;
    result->GetStatus(&status);
    if (SUCCEEDED(status) && SUCCEEDED(result->GetResult(code.GetAddressOf()))) {
      return std::string(bytes_of(code.Get()));
    }
    result->GetErrorBuffer(log.GetAddressOf());
    refuse(name(), source, bytes_of(log.Get()));
  }

 private:
  HRESULT(WINAPI* create_)(REFCLSID, REFIID, dxc::Compiler3**) = nullptr;
};

class Fxc final : public Compiler {
 public:
  Fxc() { Library("d3dcompiler_47.dll").bind(compile_, "D3DCompile"); }

  std::string name() const override { return "FXC"; }
  std::string identity() const override { return "FXC " + build_of(L"d3dcompiler_47.dll"); }

  std::string compile(const emit::HlslSource& source, bool fast_math) const override {
    const UINT strictness = fast_math ? 0 : D3DCOMPILE_IEEE_STRICTNESS;
    ComPtr<ID3DBlob> log;
    // Its optimiser gives up on some long kernels, and the driver has one of its own.
    for (const UINT level : {D3DCOMPILE_OPTIMIZATION_LEVEL1, D3DCOMPILE_SKIP_OPTIMIZATION}) {
      ComPtr<ID3DBlob> code;
      if (SUCCEEDED(compile_(source.text.data(), source.text.size(), "kernel.hlsl", nullptr,
                             nullptr, source.entry.c_str(), "cs_5_1", level | strictness, 0,
                             code.GetAddressOf(), log.ReleaseAndGetAddressOf()))) {
        return std::string(bytes_of(code.Get()));
      }
    }
    refuse(name(), source, bytes_of(log.Get()),
           " (DXC, which is used if dxcompiler.dll and dxil.dll are there, takes more)");
  }

 private:
  pD3DCompile compile_ = nullptr;
};

}  // namespace

std::unique_ptr<Compiler> load_dxc() { return std::make_unique<Dxc>(); }

std::unique_ptr<Compiler> load_fxc() { return std::make_unique<Fxc>(); }

}  // namespace weft::d3d12
