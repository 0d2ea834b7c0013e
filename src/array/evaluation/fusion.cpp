#include "array/evaluation/fusion.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace weft::arrays {
namespace {

// Bounds on one kernel, for the sake of its parameters, its registers and its time to compile.
constexpr std::size_t most_functions = 64;
constexpr int most_cost = 160;
constexpr std::size_t most_steps = 3 * most_functions + 1;
static_assert(most_steps <= UINT8_MAX, "steps are numbered by bytes");

// Past this many elements, a further kernel costs less than repeating a broadcast expression.
constexpr std::int64_t large_count = std::int64_t{1} << 18;

Shape unravel(std::int64_t position, const Shape& extents) {
  Shape index(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    index[axis] = position % extents[axis];
    position /= extents[axis];
  }
  return index;
}

// A walk through the result of an element-wise operation, as one walk for each of the operation's
// axes. There is none if a step would carry from one axis into the next, as after some reshapes.
std::optional<std::vector<Walk>> split_walk(const Shape& shape, const Walk& walk,
                                            const Shape& extents) {
  const Shape origin = unravel(walk.offset, extents);
  std::vector<Walk> parts;
  for (const std::int64_t start : origin) parts.push_back({start, Strides(shape.size())});
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const Shape next = unravel(walk.offset + walk.strides[axis], extents);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      parts[part].strides[axis] = next[part] - origin[part];
    }
  }
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Reach reach = reach_of(shape, parts[part]);
    if (reach.first < 0 || reach.last >= extents[part]) return std::nullopt;
  }
  return parts;
}

// The walk through `input`, given the walk along each axis of the operation that reads it.
Walk compose(const Shape& shape, std::span<const Walk> parts, const Input& input) {
  Walk walk{input.walk.offset, Strides(shape.size())};
  for (std::size_t part = 0; part < input.walk.strides.size(); ++part) {
    const std::int64_t stride = input.walk.strides[part];
    walk.offset += parts[part].offset * stride;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] != 1) walk.strides[axis] += parts[part].strides[axis] * stride;
    }
  }
  return walk;
}

// Grows a program from its result toward its inputs. Storages are taken newest first, so each is
// met only after all of its users: it is computed once for each walk, and nothing recurses.
class Fuser {
 public:
  Fuser(const Shape& shape, const StoragePtr& storage, const Walk& walk) {
    program_.shape = shape;
    terms_.reserve(8);
    find_or_add(storage, walk, false);
  }

  Program run() {
    std::vector<std::size_t> uses;
    while (!open_.empty()) {
      const Storage* newest = terms_[open_.back()].storage.get();
      uses.clear();
      for (; !open_.empty() && terms_[open_.back()].storage.get() == newest; open_.pop_back()) {
        uses.push_back(open_.back());
      }
      const bool fused = should_fuse(*newest, uses.size()) && !any_table(uses) && split_all(uses);
      for (const std::size_t use : uses) {
        if (fused) expand(use);
        terms_[use].fused = fused;
        closed_.push_back(use);
      }
      if (!fused) leaves_ += uses.size();
    }
    for (auto term = closed_.rbegin(); term != closed_.rend(); ++term) emit(terms_[*term]);
    return std::move(program_);
  }

 private:
  // One storage along one walk.
  struct Term {
    StoragePtr storage;
    Walk walk;
    bool table = false;
    std::vector<Walk> parts;  // From `split_walk`, if the operation has several axes.
    std::array<std::size_t, most_arguments> arguments{};
    bool fused = false;
    std::uint8_t step = 0;
  };

  std::size_t find_or_add(const StoragePtr& storage, Walk walk, bool table) {
    auto place = open_.begin();
    for (; place != open_.end() && terms_[*place].storage->serial <= storage->serial; ++place) {
      const Term& term = terms_[*place];
      if (term.storage == storage && term.walk == walk && term.table == table) return *place;
    }
    open_.insert(place, terms_.size());
    terms_.push_back({storage, std::move(walk), table});
    return terms_.size() - 1;
  }

  bool should_fuse(const Storage& storage, std::size_t uses) const {
    if (!storage.operation || storage.operation->form != Operation::Form::elementwise) return false;
    const Operation& operation = *storage.operation;
    const int cost = cost_of(operation.function, operation.takes);
    const std::size_t arrays = std::count_if(operation.inputs.begin(), operation.inputs.end(),
                                             [](const Input& input) { return input.storage; });
    const std::int64_t count = count_of(program_.shape);
    if (cost > 2 && count >= large_count && storage.count <= count / 4) return false;
    return functions_ + uses <= most_functions &&
           steps_ + uses * operation.inputs.size() <= most_steps &&
           leaves_ + open_.size() + uses * arrays <= most_leaves &&
           program_.cost + static_cast<int>(uses) * cost <= most_cost;
  }

  bool any_table(const std::vector<std::size_t>& uses) const {
    return std::ranges::any_of(uses, [&](std::size_t use) { return terms_[use].table; });
  }

  bool split_all(const std::vector<std::size_t>& uses) {
    for (const std::size_t use : uses) {
      Term& term = terms_[use];
      const Shape& extents = term.storage->operation->extents;
      if (extents.size() <= 1) continue;
      auto parts = split_walk(program_.shape, term.walk, extents);
      if (!parts) return false;
      term.parts = std::move(*parts);
    }
    return true;
  }

  void expand(std::size_t use) {
    const Operation& operation = *terms_[use].storage->operation;
    ++functions_;
    steps_ += operation.inputs.size();
    program_.cost += cost_of(operation.function, operation.takes);
    for (std::size_t number = 0; number < operation.inputs.size(); ++number) {
      const Input& input = operation.inputs[number];
      if (!input.storage) continue;
      const Term& term = terms_[use];
      const auto parts = term.parts.empty() ? std::span(&term.walk, 1) : std::span(term.parts);
      const std::size_t found =
          find_or_add(input.storage, compose(program_.shape, parts, input), input.table);
      terms_[use].arguments[number] = found;
    }
  }

  std::uint8_t add_step(const Step& step) {
    program_.steps.push_back(step);
    return static_cast<std::uint8_t>(program_.steps.size() - 1);
  }

  void emit(Term& term) {
    const std::optional<Operation>& operation = term.storage->operation;
    Step step{.gives = term.storage->dtype};
    if (!term.fused) {
      step.source = Step::Source::leaf;
      step.arguments[0] = static_cast<std::uint8_t>(program_.leaves.size());
      const bool positions =
          operation && operation->form == Operation::Form::positions && !term.table;
      program_.leaves.push_back({term.storage, std::move(term.walk), positions, term.table});
      term.step = add_step(step);
      return;
    }
    step.function = operation->function;
    step.takes = operation->takes;
    for (std::size_t number = 0; number < operation->inputs.size(); ++number) {
      const Input& input = operation->inputs[number];
      step.arguments[number] =
          input.storage ? terms_[term.arguments[number]].step
                        : add_number(input.bits, argument_type(step.function, step.takes, number));
    }
    term.step = add_step(step);
  }

  std::uint8_t add_number(std::uint64_t bits, DType type) {
    const auto place = static_cast<std::uint8_t>(program_.numbers.size());
    program_.numbers.push_back(bits);
    return add_step({.source = Step::Source::number, .gives = type, .arguments = {place}});
  }

  Program program_;
  std::vector<Term> terms_;
  std::vector<std::size_t> open_;    // Terms yet to be fused or made leaves, oldest storage first.
  std::vector<std::size_t> closed_;  // The others, each before its arguments.
  std::size_t functions_ = 0;
  std::size_t leaves_ = 0;
  std::size_t steps_ = 1;  // At most; each argument may be one.
};

}  // namespace

Program fuse(const Shape& shape, const StoragePtr& storage, const Walk& walk) {
  return Fuser(shape, storage, walk).run();
}

}  // namespace weft::arrays
