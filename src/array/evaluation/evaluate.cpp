#include "array/evaluation/evaluate.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "array/choice/automatic.hpp"
#include "array/evaluation/fallback.hpp"
#include "array/evaluation/launch.hpp"
#include "array/evaluation/placement.hpp"
#include "array/graph/primitive.hpp"
#include "array/schedule/schedule.hpp"
#include "array/streaming/stream.hpp"
#include "device/automatic.hpp"

namespace weft::arrays {
namespace {

// A storage to evaluate. It has a program once its pending leaves are above it on the stack.
struct Task {
  StoragePtr storage;
  Device preferred;
  std::optional<Program> program{};
  std::optional<std::size_t> producer{};  // The leaf whose kernel is to run the program too.
};

// The prologue of a primitive, or a program of no steps.
Program prologue_of(const Operation& operation) {
  if (!operation.primitive->takes_prologue) return {};
  const Input& input = operation.inputs[0];
  const Shape& shape = operation.primitive->shapes[0];
  if (!input.storage->operation) return {};
  Program program = fuse(shape, input.storage, broadcast_walk(shape, input.walk, shape));
  return program.steps.back().source == Step::Source::leaf ? Program() : program;
}

// That of a primitive is its prologue, whose leaves are followed by the other inputs.
Program program_of(const StoragePtr& storage) {
  const Operation& operation = *storage->operation;
  if (storage->count == 0) return {};
  if (operation.primitive) {
    Program program = prologue_of(operation);
    for (const Input& input : std::span(operation.inputs).subspan(program.steps.empty() ? 0 : 1)) {
      program.leaves.push_back({input.storage, input.walk});
    }
    return program;
  }
  if (operation.form == Operation::Form::reduction) {
    return fuse(operation.shape, operation.inputs[0].storage, operation.inputs[0].walk);
  }
  return fuse(operation.shape, storage, {0, dense_strides(operation.shape)});
}

// Whether `result` is the only way to reach `source`, and no leaf of its `program` is on that way.
bool only_feeds(Storage& source, const Storage& result, const Program& program) {
  std::vector<Storage*> reached{&source};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (reached[next]->views > 0 || reached.size() > program.steps.size()) return false;
    for (const StoragePtr& reader : pending_readers(*reached[next])) {
      if (std::ranges::count(program.leaves, reader, &Leaf::storage) > 0) return false;
      if (reader.get() == &result || std::ranges::count(reached, reader.get()) > 0) continue;
      reached.push_back(reader.get());
    }
  }
  return true;
}

// A leaf that is a pending primitive, and can run `program` as its epilogue. Nothing else may need
// its elements, or it would have to run again.
std::optional<std::size_t> find_producer(const Storage& result, const Program& program) {
  if (result.operation->form != Operation::Form::elementwise) return std::nullopt;
  for (std::size_t number = 0; number < program.leaves.size(); ++number) {
    const Leaf& leaf = program.leaves[number];
    const std::optional<Operation>& operation = leaf.storage->operation;
    if (operation && operation->primitive && operation->primitive->fused && !leaf.table &&
        operation->shape == program.shape && leaf.walk.offset == 0 &&
        is_dense(program.shape, leaf.walk.strides) &&
        std::ranges::count(program.leaves, leaf.storage, &Leaf::storage) == 1 &&
        only_feeds(*leaf.storage, result, program)) {
      return number;
    }
  }
  return std::nullopt;
}

// The program's leaves, with the producer's inputs in place of the producer.
Program needs_of(const Task& task) {
  Program needs{.leaves = task.program->leaves};
  const StoragePtr producer = needs.leaves[*task.producer].storage;
  needs.leaves.erase(needs.leaves.begin() + static_cast<std::ptrdiff_t>(*task.producer));
  for (Leaf& leaf : program_of(producer).leaves) needs.leaves.push_back(std::move(leaf));
  return needs;
}

// The oldest goes on top, so that the newer ones find its elements and do not compute it again.
void push_pending_leaves(std::vector<Task>& stack, const Program& program,
                         const Device& preferred) {
  const auto first = static_cast<std::ptrdiff_t>(stack.size());
  for (const Leaf& leaf : program.leaves) {
    if (leaf.storage->operation && !leaf.positions) stack.push_back({leaf.storage, preferred});
  }
  std::sort(stack.begin() + first, stack.end(),
            [](const Task& a, const Task& b) { return a.storage->serial > b.storage->serial; });
}

std::vector<Placed> placed_inputs(const Operation& operation) {
  std::vector<Placed> inputs;
  for (std::size_t number = 0; number < operation.inputs.size(); ++number) {
    const Storage& storage = *operation.inputs[number].storage;
    inputs.push_back({storage.buffer, storage.dtype, operation.primitive->shapes[number],
                      operation.inputs[number].walk, storage.address % run_bytes == 0});
  }
  return inputs;
}

void launch_primitive(const Device& device, const Operation& operation, Program program,
                      const RawBuffer& output) {
  std::vector<Placed> inputs = placed_inputs(operation);
  if (!program.steps.empty()) {
    program.leaves.resize(program.leaves.size() - (inputs.size() - 1));
    inputs[0] = {.dtype = inputs[0].dtype,
                 .shape = program.shape,
                 .walk = {0, dense_strides(program.shape)},
                 .prologue = [&](int run) { return make_prologue(device, program, run); }};
  }
  operation.primitive->launch(device, inputs, output);
}

void keep_result(Storage& storage, RawBuffer buffer, const Device& device) {
  settle(storage, device, std::move(buffer));
  storage.operation.reset();
}

// Runs the task in its producer's kernel, unless the producer declines.
bool run_as_epilogue(const Task& task, const Program& needs, const Device& device) {
  Storage& storage = *task.storage;
  const Operation& producer = *task.program->leaves[*task.producer].storage->operation;
  move_leaves(needs, device);
  RawBuffer buffer = allocate_for(storage, device);
  const Epilogue epilogue = make_epilogue(device, *task.program, *task.producer, storage);
  if (!producer.primitive->fused(device, placed_inputs(producer), buffer, epilogue)) return false;
  keep_result(storage, std::move(buffer), device);
  return true;
}

bool run_as_epilogue(const Task& task) {
  const Program needs = needs_of(task);
  bool ran = false;
  where_able(needs, *task.storage, device_or_default(needs, task.preferred),
             [&](const Device& device) { ran = run_as_epilogue(task, needs, device); });
  return ran;
}

// The storage changes only once the work is queued, so after an error it is still pending.
void run(const Program& program, Storage& storage, const Device& device) {
  if (streaming::is_needed(program, storage, device)) {
    return streaming::evaluate(program, storage, device);
  }
  move_leaves(program, device);
  RawBuffer buffer = allocate_for(storage, device);
  if (storage.count > 0 && storage.operation->primitive) {
    launch_primitive(device, *storage.operation, program, buffer);
  } else if (storage.count > 0 && storage.operation->form == Operation::Form::reduction) {
    launch_reduction(device, program, storage, buffer);
  } else if (storage.count > 0) {
    launch_map(device, program, storage, buffer, {0, dense_strides(program.shape)});
  }
  keep_result(storage, std::move(buffer), device);
}

void run(const Task& task) {
  const Program& program = *task.program;
  where_able(program, *task.storage, device_or_default(program, task.preferred),
             [&](const Device& device) { run(program, *task.storage, device); });
}

void run_all(std::vector<Task> stack) {
  while (!stack.empty()) {
    Task task = std::move(stack.back());
    stack.pop_back();
    if (!task.storage->operation) continue;
    if (!task.program) {
      task.program = program_of(task.storage);
      task.producer = find_producer(*task.storage, *task.program);
    } else if (!task.producer) {
      run(task);
      continue;
    } else if (run_as_epilogue(task)) {
      continue;
    } else {
      task.producer.reset();
    }
    const std::size_t place = stack.size();
    stack.emplace_back();
    const std::optional<Program> needs =
        task.producer ? std::optional(needs_of(task)) : std::nullopt;
    const Program& program = needs ? *needs : *task.program;
    push_pending_leaves(stack, program, device_for(program, task.preferred));
    stack[place] = std::move(task);
  }
}

}  // namespace

void evaluate(const StoragePtr& storage, const Device& preferred) {
  if (!storage->operation) return;
  run_all({{storage, preferred ? preferred : choose_for({storage.get()})}});
}

void evaluate_to_read(const StoragePtr& storage) {
  if (!storage->operation) return;
  run_all({{storage, choose_for({storage.get()}, storage->size_bytes())}});
}

void evaluate_leaves(const Program& program, const Device& preferred) {
  std::vector<Task> stack;
  push_pending_leaves(stack, program, preferred);
  run_all(std::move(stack));
}

bool read_if_large(const StoragePtr& storage, const streaming::Sink& sink) {
  // Asking "auto" for a device would count this work twice.
  if (!storage->operation || storage->operation->form != Operation::Form::elementwise ||
      detail::default_is_automatic()) {
    return false;
  }
  const Program program = program_of(storage);
  const Device holder = device_for(program, {});
  if (!streaming::is_needed(program, *storage, holder ? holder : default_device())) return false;
  evaluate_leaves(program, holder);
  // The leaves that were pending have devices now, and so a say in the choice.
  streaming::read(program, *storage, device_or_default(program, {}), sink);
  return true;
}

void make_resident(const StoragePtr& storage) {
  if (storage->operation) run_all({{storage, {}}});
  move_to(*storage, settled_device(*storage) ? storage->device : default_device());
  storage->provisional = false;
}

}  // namespace weft::arrays
