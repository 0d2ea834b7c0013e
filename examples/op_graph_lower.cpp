// A program with a graph of its own, such as a small compiler, lowers each node to one array
// operation. Weft finds the kernels: here, nine nodes become one.

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>
#include <weft/weft.hpp>

namespace {

enum class Op { input, constant, add, subtract, multiply, relu, row_sum };

struct Node {
  Op op;
  std::vector<std::size_t> arguments{};  // Earlier nodes.
  std::string name{};                    // Of an input.
  double value = 0;                      // Of a constant.
};

using Inputs = std::map<std::string, weft::Array>;

weft::Operand lower_node(const Node& node, const std::vector<weft::Operand>& earlier,
                         const Inputs& inputs) {
  const auto argument = [&](std::size_t number) { return earlier.at(node.arguments.at(number)); };
  switch (node.op) {
    case Op::input: return inputs.at(node.name);
    case Op::constant: return node.value;  // A number takes the type of the array that it meets.
    case Op::add: return weft::add(argument(0), argument(1));
    case Op::subtract: return weft::subtract(argument(0), argument(1));
    case Op::multiply: return weft::multiply(argument(0), argument(1));
    case Op::relu: return weft::relu(argument(0));
    case Op::row_sum: break;
  }
  return weft::sum(weft::asarray(argument(0)), {.axis = -1});
}

// The lazy value of the last node. Shapes and types are checked now, and nothing runs.
weft::Array lower(const std::vector<Node>& graph, const Inputs& inputs) {
  std::vector<weft::Operand> values;
  values.reserve(graph.size());
  for (const Node& node : graph) values.push_back(lower_node(node, values, inputs));
  return weft::asarray(values.back());
}

void run() {
  // For each row, the sum of the squares of relu(x * gain + 0.5) - x.
  const std::vector<Node> graph = {
      {.op = Op::input, .name = "x"},
      {.op = Op::input, .name = "gain"},
      {.op = Op::constant, .value = 0.5},
      {Op::multiply, {0, 1}},
      {Op::add, {3, 2}},
      {Op::relu, {4}},
      {Op::subtract, {5, 0}},
      {Op::multiply, {6, 6}},
      {Op::row_sum, {7}},
  };
  const weft::Device device = weft::default_device();
  const Inputs inputs = {
      {"x", weft::Array({1.0F, -2.0F, 3.0F, 0.0F, 4.0F, -1.0F}, weft::Shape{2, 3}).pin(device)},
      {"gain", weft::Array({2.0F, 1.0F, -1.0F})},
  };
  const weft::Array result = lower(graph, inputs);

  const std::uint64_t before = device.statistics().dispatches;
  std::printf("result:");
  for (const float value : result.to_vector<float>()) std::printf(" %g", value);
  const auto kernels = static_cast<int>(device.statistics().dispatches - before);
  std::printf("\nnodes: %zu\nkernels: %d\n", graph.size(), kernels);
}

}  // namespace

int main() {
  try {
    run();
  } catch (const weft::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
