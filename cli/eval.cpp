#include "array/printing.hpp"
#include "base/file.hpp"
#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/status.hpp"
#include "cli/values.hpp"
#include "weft/expression.hpp"
#include "weft/npz.hpp"

namespace weft::cli {
namespace {

/// The function of the file that has this name, or else its last.
ElementwiseFunction function_in(const std::string& path, const std::string& name) {
  const std::string source = read_file(path);
  try {
    return ElementwiseFunction(source, {.entry = name, .file = path});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument) throw;
  }
  return ElementwiseFunction(source, {.file = path});
}

/// Under the names that `numpy.savez` gives.
NamedArrays numbered(const std::vector<Array>& results) {
  NamedArrays arrays;
  for (const Array& result : results) arrays.emplace(formatted("arr_{}", arrays.size()), result);
  return arrays;
}

}  // namespace

void eval(const EvalOptions& options) {
  const std::vector<Assignment> assignments = parse_assignments(options.values);
  const bool archive = options.output && options.output->ends_with(".npz");
  if (options.compress && !archive) throw UsageError("--compress needs '-o OUT.npz'");
  Session session(options.session);
  Variables variables;
  Functions functions;
  for (const Assignment& assignment : assignments) {
    const auto* file = std::get_if<FileValue>(&assignment.value);
    if (file != nullptr && file->path.ends_with(".wgsl")) {
      functions.emplace(assignment.name, function_in(file->path, assignment.name));
    } else {
      variables.emplace(assignment.name, operand_of(assignment));
    }
  }
  if (archive) {
    save_npz(*options.output, numbered(evaluate_all(options.expression, variables, functions)),
             {.compressed = options.compress});
  } else if (options.output) {
    save_together({{*options.output, evaluate(options.expression, variables, functions)}});
  } else {
    std::string text;
    for (const Array& result : evaluate_all(options.expression, variables, functions)) {
      text += arrays::array_text(result.dtype(), result.shape(), bytes_of(result)) + "\n";
    }
    print(text);
    flush_output();
  }
  session.finish();
}

}  // namespace weft::cli
