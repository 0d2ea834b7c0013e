#include "compiler/foreign/front_end.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "base/suggest.hpp"
#include "compiler/foreign/cuda_declarations.hpp"
#include "compiler/foreign/glsl.hpp"
#include "compiler/foreign/layouts.hpp"
#include "compiler/foreign/reflect.hpp"
#include "compiler/ir/host_number.hpp"
#include "compiler/language.hpp"

namespace weft::foreign {
namespace {

CompiledGlsl valid_words(const Source& source, Language language, const KernelOptions& options) {
  CompiledGlsl module = language == Language::glsl
                            ? compile_glsl(source, options.defines)
                            : CompiledGlsl{words_of(source.text, source.file)};
  validate(module.words, source.file);
  return module;
}

/// A specialization constant. One without a name is called by its number.
struct Constant {
  Instruction* definition;
  std::string name, number;
};

std::vector<Constant> constants_of(Binary& binary) {
  std::vector<Constant> constants;
  for (Instruction& global : binary.globals) {
    const auto number = binary.decoration(global.result, spv::DecorationSpecId);
    if (!number) continue;
    const std::string name = binary.name_of(global.result), digits = std::to_string(*number);
    constants.push_back({&global, name.empty() ? digits : name, digits});
  }
  return constants;
}

void set_default(const Binary& binary, Instruction& constant, const Override& given) {
  const DType type = scalar_of(binary, binary[constant.type]);
  const auto scalar = static_cast<ir::Scalar>(type);
  const std::optional<ir::Bits> bits = ir::bits_of(given.value, scalar);
  if (!bits) {
    fail(ErrorCode::invalid_argument, "{}: the override '{}' is {}, and its value does not fit",
         binary.file, given.name, name_of(type));
  }
  if (type == DType::boolean) {
    constant.op = *bits != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse;
    return;
  }
  // A signed number of fewer bits fills its word.
  const bool extends = ir::is_signed(scalar) && size_of(type) < 4;
  const ir::Bits all = extends ? static_cast<ir::Bits>(given.value.as_real() + 0x1p32) : *bits;
  constant.operands = {static_cast<std::uint32_t>(all)};
  if (size_of(type) == 8) constant.operands.push_back(all >> 32);
}

void set_defaults(Binary& binary, std::span<const Override> overrides) {
  const std::vector<Constant> constants = constants_of(binary);
  std::set<std::string> seen;
  for (const Override& given : overrides) {
    const auto named = std::ranges::find_if(constants, [&](const Constant& constant) {
      return constant.name == given.name || constant.number == given.name;
    });
    if (named == constants.end()) {
      std::vector<std::string_view> names(constants.size());
      std::ranges::transform(constants, names.begin(), &Constant::name);
      fail(ErrorCode::invalid_argument, "{} has no override '{}'{}", binary.file, given.name,
           did_you_mean(given.name, names));
    }
    if (!seen.insert(named->number).second) {
      fail(ErrorCode::invalid_argument, "{}: the override '{}' is given two values", binary.file,
           named->name);
    }
    // GLSL's `local_size_x_id` makes a second constant with the number of a declared one.
    for (const Constant& constant : constants) {
      if (constant.number == named->number) set_default(binary, *constant.definition, given);
    }
  }
}

bool is_non_semantic_set(const Instruction& instruction) {
  return instruction.op == spv::OpExtInstImport && instruction.text(0).starts_with("NonSemantic.");
}

bool needs_freezing(const Binary& binary) {
  const auto is_unfrozen = [](const Instruction& one) {
    return (one.op >= spv::OpSpecConstantTrue && one.op <= spv::OpSpecConstantOp) ||
           one.op == spv::OpDecorationGroup || one.op == spv::OpDecorateString ||
           one.op == spv::OpMemberDecorateString || is_non_semantic_set(one);
  };
  return std::ranges::any_of(binary.preamble, is_unfrozen) ||
         std::ranges::any_of(binary.annotations, is_unfrozen) ||
         std::ranges::any_of(binary.globals, is_unfrozen);
}

// SPIRV-Tools has a pass for this, which crashes on glslang's debug information (as of 2023.1).
Words without_non_semantic(Binary& binary) {
  std::set<Id> sets;
  std::erase_if(binary.preamble, [&](const Instruction& one) {
    return is_non_semantic_set(one) && sets.insert(one.result).second;
  });
  for (Instructions* section : {&binary.globals, &binary.code}) {
    std::erase_if(*section, [&](const Instruction& one) {
      return one.op == spv::OpExtInst && sets.contains(one.operands[0]);
    });
  }
  return binary.words();
}

[[noreturn]] void refuse_target(const Source& source, Language language) {
  fail(ErrorCode::unsupported,
       "'{}' is {}, which can only become {}; WGSL and ZSL compile to every target", source.file,
       name_of(language), language == Language::cuda ? "cuda" : "spirv");
}

}  // namespace

Module load_module(const Source& source, Language language, const KernelOptions& options) {
  Words words = valid_words(source, language, options).words;
  std::optional<Binary> binary(std::in_place, words, source.file);
  set_defaults(*binary, options.overrides);
  if (needs_freezing(*binary)) {
    words = freeze(without_non_semantic(*binary), source.file);
    binary.emplace(words, source.file);
  }
  return {std::move(words), reflect(*binary, find_entry(*binary, options.entry))};
}

SourceInfo inspect(const Source& source, Language language, const KernelOptions& options) {
  SourceInfo info;
  for (const Source& included : source.imports) info.imports.push_back(included.file);
  if (language == Language::cuda) {
    for (const CudaKernel& kernel : find_cuda_kernels(source)) info.entries.push_back(kernel.name);
    info.overrides = {std::string(shared_bytes_override)};
    return info;
  }
  CompiledGlsl module = valid_words(source, language, options);
  info.warnings = std::move(module.warnings);
  Binary binary(module.words, source.file);
  for (const Constant& constant : constants_of(binary)) info.overrides.push_back(constant.name);
  for (const Instruction& entry : binary.preamble) {
    if (entry.op != spv::OpEntryPoint) continue;
    const ShaderStage stage = stage_of(binary, entry);
    (stage == ShaderStage::compute  ? info.entries
     : stage == ShaderStage::vertex ? info.vertex_entries
                                    : info.fragment_entries)
        .push_back(entry.text(2));
  }
  return info;
}

Reflection reflect(const Source& source, Language language, const KernelOptions& options) {
  if (language != Language::cuda) return load_module(source, language, options).reflection;
  fail(ErrorCode::unsupported, "only a CUDA device can tell what '{}' takes: ask its kernel",
       source.file);
}

std::string compile(const Source& source, Language language, Target target,
                    const KernelOptions& options) {
  if (target != (language == Language::cuda ? Target::cuda : Target::spirv)) {
    refuse_target(source, language);
  }
  if (language == Language::cuda) return source.text;
  Binary binary(valid_words(source, language, options).words, source.file);
  if (!options.entry.empty()) find_entry(binary, options.entry);
  set_defaults(binary, options.overrides);
  return std::string(bytes_of(binary.words()));
}

}  // namespace weft::foreign
