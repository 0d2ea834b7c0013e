#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/session.hpp"

// The subcommands. Their options hold the command line's words as they were typed. A command
// that returns nothing fails by throwing.

namespace weft::cli {

/// `weft devices`.
void devices(bool json);

/// What `weft eval` was asked for.
struct EvalOptions {
  std::string expression;
  std::vector<std::string> values;
  std::optional<std::string> output;
  bool compress = false;
  SessionOptions session;
};

/// `weft eval`.
void eval(const EvalOptions& options);

/// What `weft run` was asked for.
struct RunOptions {
  std::string file;
  std::vector<std::string> values;
  std::optional<std::string> threads;
  std::optional<std::string> groups;
  std::string entry;
  std::vector<std::string> outputs;
  std::vector<std::string> printed;
  std::vector<std::string> defines;
  std::optional<std::string> block;
  SessionOptions session;
};

/// `weft run`.
void run(const RunOptions& options);

/// `weft check`, which goes on past a faulty file, and so returns the exit status.
int check(const std::vector<std::string>& files, const std::vector<std::string>& defines);

/// What `weft compile` was asked for.
struct CompileOptions {
  std::string file;
  std::vector<std::string> overrides;
  std::string target;
  bool time = false;
  std::vector<std::string> defines;
  std::string entry;
  std::optional<std::string> output;
};

/// `weft compile`.
void compile(const CompileOptions& options);

/// What `weft embed` was asked for.
struct EmbedOptions {
  std::string file;
  std::vector<std::string> overrides;
  std::vector<std::string> targets{"spirv", "cuda"};
  std::vector<std::string> defines;
  std::string scope = "shaders";
  std::string output;
  std::optional<std::string> rule;  ///< Where to list the files that were read, for a build tool.
};

/// `weft embed`.
void embed(const EmbedOptions& options);

/// `weft disasm`.
void disasm(const std::string& file);

}  // namespace weft::cli
