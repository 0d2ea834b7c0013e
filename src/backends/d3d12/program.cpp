#include "backends/d3d12/program.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/format.hpp"

namespace weft::d3d12 {
namespace {

using Kind = emit::HlslArgument::Kind;

// A root descriptor takes two of a signature's 64 words, and the constant buffer is one.
constexpr std::ptrdiff_t most_buffers = D3D12_MAX_ROOT_COST / 2 - 1;

// Version 1.0 makes no promise that what a descriptor points at stays as it is.
ComPtr<ID3D12RootSignature> signature_for(ID3D12Device* device, const Code& code) {
  std::vector<D3D12_ROOT_PARAMETER> parameters;
  const auto add = [&](D3D12_ROOT_PARAMETER_TYPE type) {
    const auto number = std::ranges::count(parameters, type, &D3D12_ROOT_PARAMETER::ParameterType);
    D3D12_ROOT_PARAMETER& parameter = parameters.emplace_back();
    parameter.ParameterType = type;
    parameter.Descriptor = {.ShaderRegister = static_cast<UINT>(number)};
  };
  add(D3D12_ROOT_PARAMETER_TYPE_CBV);
  for (const emit::HlslArgument& argument : code.arguments) {
    if (argument.kind == Kind::read_only) add(D3D12_ROOT_PARAMETER_TYPE_SRV);
    if (argument.kind == Kind::read_write) add(D3D12_ROOT_PARAMETER_TYPE_UAV);
  }
  const D3D12_ROOT_SIGNATURE_DESC layout{static_cast<UINT>(parameters.size()), parameters.data()};
  ComPtr<ID3DBlob> bytes;
  check(api().serialize_root_signature(&layout, D3D_ROOT_SIGNATURE_VERSION_1, bytes.GetAddressOf(),
                                       nullptr),
        "lay out a kernel's arguments");
  ComPtr<ID3D12RootSignature> signature;
  check(device->CreateRootSignature(0, bytes->GetBufferPointer(), bytes->GetBufferSize(),
                                    IID_PPV_ARGS(signature.GetAddressOf())),
        "lay out a kernel's arguments", device);
  return signature;
}

}  // namespace

std::string Code::to_bytes() const {
  ByteWriter writer;
  writer(shader, slots, std::uint64_t{arguments.size()});
  for (const emit::HlslArgument& argument : arguments) writer(argument.kind, argument.slot);
  return writer.take();
}

Code Code::from_bytes(std::string_view bytes) {
  ByteReader reader(bytes);
  Code code;
  std::uint64_t count = 0;
  reader(code.shader, code.slots, count);
  while (code.arguments.size() < count) {
    emit::HlslArgument& argument = code.arguments.emplace_back();
    reader(argument.kind, argument.slot);
  }
  return code;
}

Code compile(const Adapter& adapter, ir::Module& module, const hal::ProgramOptions& options) {
  emit::HlslOptions choices{.root_descriptors = true,
                            .split_grid = options.variant.split_grid,
                            .unchecked = options.unchecked,
                            .fast_math = options.fast_math,
                            .aliased = options.variant.aliased,
                            .is_software = adapter.info.kind == DeviceKind::software};
  for (const ir::Global& global : module.globals) {
    if (!global.is_binding()) continue;
    choices.in_buffer.push_back(options.variant.in_buffer(choices.in_buffer.size()));
  }
  emit::HlslSource source = emit::hlsl(module, choices);
  const auto buffers = std::ssize(source.arguments) -
                       std::ranges::count(source.arguments, Kind::value, &emit::HlslArgument::kind);
  if (buffers > most_buffers) {
    fail(ErrorCode::limit_exceeded,
         "kernel '{}' has {} buffers, and the limit on Direct3D 12 is {}", module.entry().name,
         buffers, most_buffers);
  }
  std::string shader = adapter.compiler->compile(source, options.fast_math);
  return {std::move(shader), std::move(source.arguments), source.slots};
}

Program::Program(ID3D12Device* device, const Code& code)
    : signature(signature_for(device, code)), arguments(code.arguments), slots(code.slots) {
  const D3D12_COMPUTE_PIPELINE_STATE_DESC state{.pRootSignature = signature.Get(),
                                                .CS = {code.shader.data(), code.shader.size()}};
  check(device->CreateComputePipelineState(&state, IID_PPV_ARGS(pipeline.GetAddressOf())),
        "load a kernel", device);
}

}  // namespace weft::d3d12
