#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/print.hpp"
#include "cli/values.hpp"
#include "weft/expression.hpp"
#include "weft/npy.hpp"

namespace weft::cli {

void eval(const EvalOptions& options) {
  const std::vector<Assignment> assignments = parse_assignments(options.values);
  Session session(options.session);
  Variables variables;
  for (const Assignment& assignment : assignments) {
    variables.emplace(assignment.name, operand_of(assignment));
  }
  const Array result = evaluate(options.expression, variables);
  if (options.output) {
    save(*options.output, result);
  } else {
    print(array_text(result.dtype(), result.shape(), bytes_of(result)) + "\n");
    flush_output();
  }
  session.finish();
}

}  // namespace weft::cli
