// Seeded random views of random expressions, against a model that holds every element's place.

#include <algorithm>
#include <numeric>
#include <random>
#include <string>

#include "fixture.hpp"

namespace weft::test {
namespace {

using enum DType;

// An array, and for each of its elements in C order, the element of `base` that it views.
struct Sample {
  Array array;
  Integers places;
  Doubles base;

  Doubles values() const {
    Doubles result(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) result[i] = base[places[i]];
    return result;
  }
};

std::int64_t count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

Shape unravel(std::int64_t flat, const Shape& shape) {
  Shape index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; flat /= shape[axis]) {
    index[axis] = flat % shape[axis];
  }
  return index;
}

std::int64_t ravel(const Shape& index, const Shape& shape) {
  std::int64_t flat = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) flat = flat * shape[axis] + index[axis];
  return flat;
}

Sample whole(const Array& array, Doubles values) {
  Integers places(values.size());
  std::iota(places.begin(), places.end(), 0);
  return {array, std::move(places), std::move(values)};
}

// Makes `sample` into `view`, whose index `source` maps to the old one.
void review(Sample& sample, const Array& view, const std::function<Shape(Shape)>& source) {
  Integers places(view.size());
  for (std::int64_t i = 0; i < view.size(); ++i) {
    places[i] = sample.places[ravel(source(unravel(i, view.shape())), sample.array.shape())];
  }
  sample.array = view;
  sample.places = std::move(places);
}

class Layouts : public ArraysOnDevice {
 protected:
  // Each case compiles kernels of its own, which is quick only for the interpreter.
  void for_each_case(const std::function<void()>& body) {
    const unsigned cases = GetParam() == "check" || GetParam() == "cpu" ? 250 : 40;
    for (unsigned seed = 0; seed < cases && !HasFailure(); ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      random_.seed(seed + (GetParam() == "cpu" ? 1000 : 0));
      // Small workgroups make small arrays take the paths of large ones.
      arrays::Tuning tuning{.map_group = 32, .reduce_group = 4 << below(4), .tiles_per_lane = 1};
      if (below(5) == 0) tuning.narrow_limit = 0;
      tuning.least_short_results = seed % 3 == 0 ? 1 : 1000;
      tuning.unsplit_tiles = tuning.large_map = 0;
      tuning.least_tiled_row = seed % 4 == 0 ? 16 : 2;
      if (GetParam() == "cuda" || (GetParam() == "check" && seed % 2 == 0)) {
        tuning.neighbours = static_cast<int>(device.info().subgroup_size);
      }
      arrays::set_tuning(tuning);
      body();
    }
  }

  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Shape any_shape() {
    Shape shape(one_of({0, 1, 2, 2, 2, 3, 3, 4}));
    do {
      for (std::int64_t& length : shape) length = one_of({1, 2, 3, 4, 5, 8, 12, 16, 33, 64});
    } while (count(shape) > 1600);
    return shape;
  }

  DType any_type() { return one_of({f32, f32, f32, u8, i16, f16, i32, f64, i64}); }

  // Values from 0 to 7, which keep every result here exact in every type.
  Sample filled(const Shape& shape, DType type) {
    Doubles values(count(shape));
    for (double& value : values) value = below(8);
    return whole(array_of(type, values, shape), values);
  }

  void slice(Sample& sample, std::size_t axis, std::int64_t start, std::int64_t length, int step) {
    std::vector<Index> indices(axis, Slice{});
    const std::int64_t stop = start + length * step;
    indices.emplace_back(Slice{start, stop < 0 ? std::nullopt : std::optional(stop), step});
    review(sample, sample.array.subscript(indices), [&](Shape index) {
      index[axis] = start + index[axis] * step;
      return index;
    });
  }

  void permute(Sample& sample, const std::vector<int>& axes) {
    review(sample, transpose(sample.array, axes), [&](const Shape& index) {
      Shape old(index.size());
      for (std::size_t axis = 0; axis < axes.size(); ++axis) old[axes[axis]] = index[axis];
      return old;
    });
  }

  std::vector<int> any_order(std::size_t rank) {
    std::vector<int> axes(rank);
    std::iota(axes.begin(), axes.end(), 0);
    for (std::size_t i = rank; i > 1; --i) std::swap(axes[i - 1], axes[below(i)]);
    return axes;
  }

  // A view of exactly `shape` into a larger array: transposed, padded, stepped or reversed.
  Sample strided(const Shape& shape, DType type, Array* base = nullptr) {
    std::vector<int> axes = any_order(shape.size());
    if (below(3) > 0) std::sort(axes.begin(), axes.end());
    Shape full(shape.size());
    std::vector<int> steps(shape.size()), pads(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      steps[axis] = one_of({1, 1, 1, 1, 1, 1, -1, 2});
      pads[axis] = shape[axis] < 3 ? 0 : one_of({0, 0, 0, 0, 1, 4});
      full[axes[axis]] = shape[axis] * std::abs(steps[axis]) + pads[axis];
    }
    Sample sample = filled(full, type);
    if (base != nullptr) *base = sample.array;
    permute(sample, axes);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t start = pads[axis] * below(2) + (steps[axis] < 0 ? shape[axis] - 1 : 0);
      slice(sample, axis, start, shape[axis], steps[axis]);
    }
    return sample;
  }

  // An array that broadcasts to `shape`, with its values once it has.
  std::pair<Array, Doubles> operand(const Shape& shape, DType type) {
    Shape own = shape;
    for (std::int64_t& length : own) length = below(5) == 0 ? 1 : length;
    Sample sample = strided(own, type);
    const Array array = sample.array;
    review(sample, broadcast_to(array, shape), [&](Shape index) {
      for (std::size_t axis = 0; axis < own.size(); ++axis) index[axis] %= own[axis];
      return index;
    });
    return {array, sample.values()};
  }

  // A lazy expression, seen through a random view.
  Sample expression(const Shape& shape, DType type) {
    const Sample a = strided(shape, type);
    auto [b, values] = operand(shape, below(3) == 0 ? any_type() : type);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += 2 * a.base[a.places[i]];
    Sample sample = whole(a.array * 2 + b, values);
    const int choice = shape.empty() ? 0 : below(6);
    if (choice == 1) permute(sample, any_order(shape.size()));
    if (choice == 2 || choice == 3) {
      sample.array =
          reshape(sample.array, choice == 2 ? Shape{-1} : Shape(shape.rbegin(), shape.rend()));
    }
    if (choice >= 2 && choice <= 4) {
      const int axis = below(sample.array.ndim());
      const std::int64_t length = sample.array.shape()[axis];
      slice(sample, axis, length - 1, 1 + below(length), -1);
    }
    return sample;
  }

 private:
  std::mt19937 random_;
};
INSTANTIATE_TEST_SUITE_P(On, Layouts, every_device(), device_name);

TEST_P(Layouts, ExpressionsOfViewsOfExpressionsMatchTheModel) {
  for_each_case([&] {
    const Sample a = expression(any_shape(), any_type());
    auto [b, expected] = operand(a.array.shape(), any_type());
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] *= a.base[a.places[i]];
    EXPECT_TRUE(identical(doubles(a.array * b), expected));
  });
}

TEST_P(Layouts, ReductionsOverAnyAxesMatchTheModel) {
  for_each_case([&] {
    const DType type = one_of({f32, f32, i32, f64});
    const Sample a = below(2) == 0 ? expression(any_shape(), type) : strided(any_shape(), type);
    Shape kept = a.array.shape();
    std::vector<int> axes;
    for (int axis = 0; axis < a.array.ndim(); ++axis) {
      if (below(2) == 0) continue;
      axes.push_back(axis);
      kept[axis] = 1;
    }
    const bool sums = below(4) > 0;
    Doubles expected(count(kept));
    for (std::int64_t i = 0; i < a.array.size(); ++i) {
      Shape index = unravel(i, a.array.shape());
      for (const int axis : axes) index[axis] = 0;
      double& result = expected[ravel(index, kept)];
      result = sums ? result + a.base[a.places[i]] : std::max(result, a.base[a.places[i]]);
    }
    EXPECT_TRUE(identical(doubles((sums ? sum : max)(a.array, {.axis = axes})), expected));
  });
}

TEST_P(Layouts, WritesToViewsChangeTheirElementsAndNoOthers) {
  for_each_case([&] {
    const Shape shape = any_shape();
    const DType type = any_type();
    Array base;
    Sample target = strided(shape, type, &base);
    const bool adds = below(2) == 0;
    const auto [value, values] = operand(shape, adds ? type : any_type());
    if (adds) {
      target.array += value;
    } else {
      target.array.assign(value);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      double& element = target.base[target.places[i]];
      element = values[i] + (adds ? element : 0);
    }
    EXPECT_TRUE(identical(doubles(base), target.base));
  });
}

TEST_P(Layouts, ChunksAreBoundedAndInOrder) {
  const Sample sample = strided({5, 7, 3}, f64);
  const Array flipped = transpose(sample.array);
  const Doubles expected = doubles(flipped);
  for (const bool on_device : {false, true}) {
    if (on_device) flipped.pin(device);
    for (const std::size_t limit : {1, 24, 100, 300, 10000}) {
      Doubles seen;
      const auto sink = [&](std::span<const std::byte> bytes) {
        EXPECT_LE(bytes.size(), std::max<std::size_t>(limit, 8));
        const auto* first = reinterpret_cast<const double*>(bytes.data());
        seen.insert(seen.end(), first, first + bytes.size() / 8);
      };
      flipped.read_chunks(sink, limit);
      EXPECT_EQ(seen, expected) << limit;
    }
  }
  EXPECT_EQ(doubles(reshape(flipped, {-1})), expected);
}

}  // namespace
}  // namespace weft::test
