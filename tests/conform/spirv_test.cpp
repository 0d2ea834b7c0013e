// Every kernel that the project has must give SPIR-V that SPIRV-Tools accepts.

#include <gtest/gtest.h>

#include "array/evaluation/kernel_table.hpp"
#include "cli/conform/case_file.hpp"
#include "compiler/sources.hpp"
#include "support/spirv.hpp"

namespace weft::conformance {
namespace {

const emit::SpirvOptions exported;
const emit::SpirvOptions capable{.arguments = emit::SpirvArguments::addresses,
                                 .storage_atomics = {true, true},
                                 .workgroup_atomics = {true, true},
                                 .preserves_specials = {true, true, true},
                                 .preserves_subnormals = {true, true, true},
                                 .rounds_to_nearest = {true, true, true},
                                 .approximates_division = true};
const emit::SpirvOptions software{.arguments = emit::SpirvArguments::addresses,
                                  .is_llvmpipe = true};
const emit::SpirvOptions rare{.arguments = emit::SpirvArguments::addresses,
                              .fast_math = true,
                              .long_arrays = true,
                              .split_grid = true,
                              .aliased = true,
                              .in_buffer = {true, false, true},
                              .max_push_constant_bytes = 8};

void expect_valid(const std::string& name, const std::string& source, const KernelOptions& kernel,
                  emit::SpirvOptions options) {
  options.unchecked = kernel.unchecked;
  options.validate = true;
  try {
    const auto module = translate_source(whole_source(source, kernel), kernel);
    EXPECT_EQ(spirv_faults(emit::spirv(*module, options).words), "") << name;
  } catch (const Error& error) {
    ADD_FAILURE() << name << ": " << error.what();
  }
}

void expect_kernel_cases_valid(const emit::SpirvOptions& options) {
  int count = 0;
  for (const EmbeddedFile& file : case_files()) {
    for (const KernelCase& one : parse_case_file(file)) {
      expect_valid(one.name, one.source, one.options, options);
      ++count;
    }
  }
  EXPECT_GE(count, 150);
}

TEST(Spirv, EveryKernelCaseIsValidWithDescriptors) { expect_kernel_cases_valid(exported); }

TEST(Spirv, EveryKernelCaseIsValidWithAddresses) { expect_kernel_cases_valid(capable); }

TEST(Spirv, EveryKernelCaseIsValidForLlvmpipe) { expect_kernel_cases_valid(software); }

TEST(Spirv, EveryKernelCaseIsValidInTheRareVariants) { expect_kernel_cases_valid(rare); }

TEST(Spirv, EveryKernelOfTheArrayCasesIsValidInBothModes) {
  const Device device = open_device("cpu");
  run_cases(device, array_cases(), "", [](const std::string&) {});
  const std::vector<arrays::KernelSource> sources = arrays::known_sources(device);
  EXPECT_GE(sources.size(), 100U);
  for (const arrays::KernelSource& source : sources) {
    for (const emit::SpirvOptions& options : {exported, capable}) {
      expect_valid(source.file, source.text, {.entry = source.entry, .file = source.file}, options);
    }
  }
}

}  // namespace
}  // namespace weft::conformance
