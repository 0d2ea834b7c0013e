#include "array/choice/automatic.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "array/graph/primitive.hpp"
#include "base/process.hpp"
#include "device/automatic.hpp"
#include "weft/placement.hpp"
#include "weft/threads.hpp"

namespace weft::arrays {
namespace {

struct State {
  std::uint32_t generation = fork_generation();
  bool may_have_gpu = weft::may_have_gpu();
  std::unique_ptr<Chooser> own, replacement;
  PlacementHandler handler;
  std::vector<Storage*> graph;  ///< Kept so that a small evaluation allocates nothing here.
  std::uint64_t visit = 0;
};

// Never destroyed, as a global array may be used after `main` has returned.
State& state() {
  static auto* const instance = new State;
  return *instance;
}

/// Null if there is nothing to choose from.
Chooser* own_chooser(State& all) {
  if (!all.may_have_gpu) return nullptr;
  if (std::exchange(all.generation, fork_generation()) != fork_generation()) all.own.reset();
  if (!all.own && detail::cpu_is_compiled()) {
    all.own = std::make_unique<Chooser>(Chooser::Machine{.cpu = open_device("cpu"),
                                                         .cpu_threads = thread_count(),
                                                         .open_gpu = default_device,
                                                         .gpu_is_open = detail::default_is_open});
  }
  return all.own.get();
}

/// Lists in `all.graph` the roots and all that they read, unless one of them is settled.
bool gather(State& all, std::initializer_list<Storage*> roots) {
  all.graph.clear();
  ++all.visit;
  const auto add = [&](Storage* storage) {
    if (storage != nullptr && std::exchange(storage->visit, all.visit) != all.visit) {
      all.graph.push_back(storage);
    }
  };
  std::ranges::for_each(roots, add);
  for (std::size_t next = 0; next < all.graph.size();) {
    const Storage& storage = *all.graph[next++];
    if (settled_device(storage)) return false;
    if (!storage.operation) continue;
    for (const Input& input : storage.operation->inputs) add(input.storage.get());
  }
  return true;
}

void add_demand(const Storage& storage, bool root, Demand& demand) {
  const auto bytes = static_cast<double>(storage.size_bytes());
  if (!storage.operation) {
    demand.bytes += bytes;
    demand.upload_bytes += bytes;
    return;
  }
  const Operation& operation = *storage.operation;
  const auto count = static_cast<double>(count_of(operation.shape));
  if (operation.primitive) {
    // One that states no more is taken to cost a few dozen additions for each element.
    double elements = count;
    for (const Shape& shape : operation.primitive->shapes) elements += count_of(shape);
    demand.operations += std::max(operation.primitive->operations, 32 * elements);
  } else if (operation.form == Operation::Form::elementwise) {
    demand.operations += count * info_of(operation.function).cost;
  } else {
    demand.operations += count;
  }
  // Element-wise results are taken to be fused into their readers.
  if (root || operation.primitive || operation.form == Operation::Form::reduction) {
    demand.bytes += bytes;
  }
}

}  // namespace

const Device& settled_device(const Storage& storage) {
  static const Device none;
  return storage.provisional && !storage.pinned ? none : storage.device;
}

Device choose_for(std::initializer_list<Storage*> roots, std::uint64_t read_bytes) {
  State& all = state();
  if (!all.replacement && !detail::default_is_automatic()) return {};
  Chooser* chooser = all.replacement ? all.replacement.get() : own_chooser(all);
  if ((chooser == nullptr && !all.handler) || !gather(all, roots)) return {};
  if (chooser == nullptr) {
    const Device device = default_device();
    const bool on_cpu = device.info().backend == Backend::cpu;
    all.handler(device, on_cpu ? "no GPU is available" : "the CPU back end has no code generator");
    return device;
  }

  Demand demand{.read_bytes = static_cast<double>(read_bytes)};
  float lost = 0;
  for (std::size_t i = 0; i < all.graph.size(); ++i) {
    add_demand(*all.graph[i], i < roots.size(), demand);
    lost = std::max(lost, all.graph[i]->lost_seconds);
  }
  const Chooser::Choice choice = chooser->choose(demand, lost);
  const bool stays = choice.device == chooser->cpu();
  for (Storage* storage : all.graph) {
    // What leaves the CPU is settled once it arrives.
    storage->provisional = stays || (storage->provisional && storage->device);
    storage->lost_seconds = static_cast<float>(choice.lost);
  }
  if (all.handler) all.handler(choice.device, chooser->reason(choice));
  return choice.device;
}

void replace_chooser(std::unique_ptr<Chooser> chooser) { state().replacement = std::move(chooser); }

}  // namespace weft::arrays

void weft::set_placement_handler(PlacementHandler handler) {
  const auto lock = arrays::lock_graph();
  arrays::state().handler = std::move(handler);
}
