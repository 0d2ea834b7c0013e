#include "array/evaluation/evaluate.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "array/choice/automatic.hpp"
#include "array/evaluation/launch.hpp"
#include "array/evaluation/placement.hpp"
#include "array/graph/primitive.hpp"
#include "array/schedule/schedule.hpp"

namespace weft::arrays {
namespace {

// A storage to evaluate. It has a program once its pending leaves are above it on the stack.
struct Task {
  StoragePtr storage;
  Device preferred;
  std::optional<Program> program{};
};

Program program_of(const StoragePtr& storage) {
  const Operation& operation = *storage->operation;
  if (storage->count == 0) return {};
  if (operation.primitive) {
    Program program;
    for (const Input& input : operation.inputs)
      program.leaves.push_back({input.storage, input.walk});
    return program;
  }
  if (operation.form == Operation::Form::reduction) {
    return fuse(operation.shape, operation.inputs[0].storage, operation.inputs[0].walk);
  }
  return fuse(operation.shape, storage, {0, dense_strides(operation.shape)});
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

void launch_primitive(const Device& device, const Operation& operation, const RawBuffer& output) {
  std::vector<Placed> inputs;
  for (std::size_t number = 0; number < operation.inputs.size(); ++number) {
    const Storage& storage = *operation.inputs[number].storage;
    inputs.push_back({storage.buffer, storage.dtype, operation.primitive->shapes[number],
                      operation.inputs[number].walk, storage.address % run_bytes == 0});
  }
  operation.primitive->launch(device, inputs, output);
}

// The storage changes only once the work is queued, so after an error it is still pending.
void run(const Task& task) {
  Storage& storage = *task.storage;
  const Program& program = *task.program;
  Device device = device_for(program, task.preferred);
  if (!device) device = default_device();
  move_leaves(program, device);
  RawBuffer buffer = allocate_for(storage, device);
  if (storage.count > 0 && storage.operation->primitive) {
    launch_primitive(device, *storage.operation, buffer);
  } else if (storage.count > 0 && storage.operation->form == Operation::Form::reduction) {
    launch_reduction(device, program, storage, buffer);
  } else if (storage.count > 0) {
    launch_map(device, program, storage, buffer, {0, dense_strides(program.shape)});
  }
  storage.buffer = std::move(buffer);
  storage.device = device;
  storage.provisional = storage.provisional && device.info().backend == Backend::cpu;
  storage.operation.reset();
}

void run_all(std::vector<Task> stack) {
  while (!stack.empty()) {
    const std::size_t top = stack.size() - 1;
    if (stack[top].storage->operation && !stack[top].program) {
      Program program = program_of(stack[top].storage);
      push_pending_leaves(stack, program, device_for(program, stack[top].preferred));
      stack[top].program = std::move(program);
    } else {
      if (stack[top].storage->operation) run(stack[top]);
      stack.pop_back();
    }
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

void make_resident(const StoragePtr& storage) {
  if (storage->operation) run_all({{storage, {}}});
  if (!settled_device(*storage)) move_to(*storage, default_device());
  storage->provisional = false;
}

}  // namespace weft::arrays
