#pragma once

#include <string>
#include <vector>

namespace weft {

/// A program to run.
struct Command {
  std::vector<std::string> arguments;    ///< The first is the program, looked for on `PATH`.
  std::vector<std::string> environment;  ///< `NAME=VALUE`s that go over this process's own.
  double timeout_seconds = 60;           ///< After which the program is killed.
};

/// How a program ended.
struct CommandResult {
  std::string output;   ///< Its standard output; its standard error is this process's.
  std::string failure;  ///< Empty if it exited with status 0; otherwise what happened instead.
};

/// Runs `command` and waits for it.
CommandResult run_command(const Command& command);

/// The path of the running program.
std::string program_path();

/// A new folder for this user alone, which is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace weft
