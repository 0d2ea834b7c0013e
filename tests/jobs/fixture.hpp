#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "jobs/rig.hpp"
#include "support/scratch.hpp"

namespace weft::test {

using Mode = ExecutionMode;
using Path = ExecutionPath;

/// A rigged GPU, and the CPU behind it.
class Jobs : public testing::Test {
 protected:
  JobReport<std::uint32_t> run(const Triple& job) const {
    JobReport<std::uint32_t> report = Executor(config).execute(job);
    EXPECT_EQ(report.outputs, tripled(job.count));
    return report;
  }
  /// The settings of a file, on the same devices.
  void configure(const std::string& json) {
    std::ofstream(folder / "weft.config.json") << json;
    const std::vector<Device> devices = config.devices;
    config = load_config(folder / "weft.config.json");
    config.devices = devices;
  }

  ScratchFolder folder;
  std::shared_ptr<Rig> rig = std::make_shared<Rig>();
  ExecutorConfig config{.execution_mode = Mode::prefer_gpu,
                        .devices = {open_rigged(rig), open_device("cpu")}};
};

}  // namespace weft::test
