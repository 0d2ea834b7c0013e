#include "compiler/wgsl/semantics/ordering.hpp"

#include "compiler/ir/ordering.hpp"

namespace weft::wgsl {

void apply_ordering(Context& context, const Expression& call, Node& atomic) {
  using enum ir::Ordering;
  if (call.template_arguments.empty()) return;
  const Expression& word = *call.template_arguments.back();
  const bool is_one_word = call.template_arguments.size() == 1 &&
                           word.kind == Expression::Kind::name && word.template_arguments.empty();
  std::string allowed;
  for (const ir::Ordering ordering : {relaxed, acquire, release, acquire_release}) {
    if (ir::acquires(ordering) && !ir::reads_memory(atomic.op)) continue;
    if (ir::releases(ordering) && !ir::writes_memory(atomic.op)) continue;
    if (is_one_word && word.name == ir::name_of(ordering)) {
      if (ordering != relaxed) atomic.literals = {static_cast<ir::Bits>(ordering)};
      return;
    }
    allowed += formatted("{}<{}>", allowed.empty() ? "" : " or ", ir::name_of(ordering));
  }
  context.fail(word.location, "the ordering of '{}' must be {}", call.name, allowed);
}

}  // namespace weft::wgsl
