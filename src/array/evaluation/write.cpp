#include "array/evaluation/write.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "array/choice/automatic.hpp"
#include "array/evaluation/evaluate.hpp"
#include "array/evaluation/fallback.hpp"
#include "array/evaluation/launch.hpp"
#include "array/evaluation/placement.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/interop/capture.hpp"
#include "base/misuse.hpp"
#include "device/sharing.hpp"
#include "weft/ops.hpp"

namespace weft::arrays {
namespace {

bool same_positions(const Shape& shape, const Walk& a, const Walk& b) {
  return broadcast_walk(shape, a, shape) == broadcast_walk(shape, b, shape);
}

// Whether one invocation might read an element that another writes.
bool conflicts(const Program& program, const View& target) {
  return std::any_of(program.leaves.begin(), program.leaves.end(), [&](const Leaf& leaf) {
    return share_memory(*leaf.storage, *target.storage) &&
           (leaf.storage != target.storage || leaf.table ||
            !same_positions(target.shape, leaf.walk, target.walk));
  });
}

Program program_for(const View& target, const View& value) {
  return fuse(target.shape, value.storage, broadcast_walk(value.shape, value.walk, target.shape));
}

// Brings `target` and the leaves of `program`, none of them pending, to one device, and calls
// `launch` with it.
template <class Launch>
void on_one_device(std::string_view operation, const Program& program, Storage& target,
                   const Device& preferred, const Launch& launch) {
  const Device device = device_or_default(program, preferred);
  require_free_for(operation, target, device);
  where_able(program, target, device, [&](const Device& able) {
    move_to(target, able);
    move_leaves(program, able);
    launch(able);
  });
}

// No expression but `value` reads the elements of `target` any more.
void write(std::string_view operation, const View& target, const Array& value) {
  if (count_of(target.shape) == 0) return;
  Storage& storage = *target.storage;
  const Device chosen = choose_for({&storage, view_of(operation, value).storage.get()});
  const auto home = [&] { return chosen ? chosen : settled_device(storage); };
  Program program = program_for(target, view_of(operation, value));
  if (storage.operation) {
    evaluate(target.storage, device_for(program, chosen));
    program = program_for(target, view_of(operation, value));
  }
  evaluate_leaves(program, device_for(program, home()));
  if (conflicts(program, target)) {
    const Operand original = value;
    const Array snapshot =
        apply_as(operation, Function::copy, {&original}, value.dtype(), value.dtype());
    evaluate(view_of(operation, snapshot).storage, home());
    program = program_for(target, view_of(operation, snapshot));
  }
  on_one_device(operation, program, storage, home(), [&](const Device& device) {
    launch_map(device, program, storage, storage.buffer, target.walk);
  });
}

void require_shape(std::string_view operation, const Shape& value, const Shape& target) {
  if (broadcasts_to(value, target)) return;
  fail(ErrorCode::invalid_argument, "{}: shape {} cannot be broadcast to the target's {}",
       operation, text_of(value), text_of(target));
}

}  // namespace

// Evaluates only the nearest readers that the user can still reach. Those between are fused into
// them and then die, so sum((a - b) * (a - b)) costs no temporary even here.
void evaluate_readers(Storage& storage) {
  std::map<std::uint64_t, std::weak_ptr<Storage>> waiting;  // By serial: each after its inputs.
  const auto add_readers = [&](Storage& read) {
    for (const StoragePtr& reader : pending_readers(read)) waiting.emplace(reader->serial, reader);
  };
  add_readers(storage);
  while (!waiting.empty()) {
    const StoragePtr reader = waiting.extract(waiting.begin()).mapped().lock();
    if (!reader) continue;
    if (reader->views > 0) {
      evaluate(reader);
    } else {
      add_readers(*reader);
    }
  }
}

void prepare_write(std::string_view operation, const View& view) {
  if (may_repeat(view.shape, view.walk.strides)) {
    fail(ErrorCode::invalid_argument,
         "{}: cannot write to an array whose elements repeat (shape {}, strides {})", operation,
         text_of(view.shape), text_of(view.walk.strides));
  }
  if (view.storage->exposed && detail::is_read_only(view.storage->buffer)) {
    fail(ErrorCode::invalid_argument, "{}: the array is read-only memory of other code's",
         operation);
  }
  evaluate_readers(*view.storage);
}

void assign(const Array& target, const Operand& value) {
  const View& view = view_of("assign", target);
  const Array source =
      value.number() ? constant("assign", {}, *value.number(), view.storage->dtype) : value.array();
  // As in NumPy, the value may have further leading axes of length 1.
  Shape shape = view_of("assign", source).shape;
  while (shape.size() > view.shape.size() && shape.front() == 1) shape.erase(shape.begin());
  require_shape("assign", shape, view.shape);
  if (is_complex(source.dtype()) && !is_complex(view.storage->dtype)) {
    fail(Misuse::type, "assign: {} cannot be written to {}; take its real part",
         name_of(source.dtype()), name_of(view.storage->dtype));
  }
  const auto lock = lock_graph();
  prepare_write("assign", view);
  write("assign", view, source);
}

void scatter_into(std::string_view operation, Function function, const Array& target,
                  const Array& positions, const Array& values) {
  const View& view = view_of(operation, target);
  Storage& storage = *view.storage;
  const auto lock = lock_graph();
  prepare_write(operation, view);
  const RunsAtOnce at_once;
  const auto apart = [&](const Array& x) -> Operand {
    return share_memory(*view_of(operation, x).storage, storage) ? copy(x).eval() : x;
  };
  const Operand where = apart(positions), what = apart(values);
  const Array root = apply_as(operation, function, {&where, &what}, storage.dtype, storage.dtype);
  if (root.size() == 0 || storage.count == 0) return;
  const View& entries = view_of(operation, root);
  const Device chosen = choose_for({&storage, entries.storage.get()});
  const auto home = [&] { return chosen ? chosen : settled_device(storage); };
  const Program program = fuse(entries.shape, entries.storage, entries.walk);
  evaluate_leaves(program, device_for(program, home()));
  evaluate(view.storage, device_for(program, chosen));
  on_one_device(operation, program, storage, home(),
                [&](const Device& device) { launch_scatter(device, program, storage); });
}

void update(const Array& target, Function function, const Operand& value) {
  const std::string_view name = info_of(function).name;
  const View& view = view_of(name, target);
  const auto lock = lock_graph();
  prepare_write(name, view);
  // Made after the readers were evaluated, and seen by no one else, so it can run in place.
  const RunsAtOnce at_once;
  const Operand old = target;
  const Array result = apply(function, {&old, &value});
  require_shape(name, result.shape(), view.shape);
  if (kind_of(result.dtype()) > kind_of(target.dtype())) {
    fail(Misuse::type, "{}: a result of type {} cannot be written in place to {}", name,
         name_of(result.dtype()), name_of(target.dtype()));
  }
  write(name, view, result);
}

}  // namespace weft::arrays
