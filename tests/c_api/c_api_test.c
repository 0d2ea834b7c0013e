/* The C API, from C. The argument names the device. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

static int failures = 0;

static void expect(bool holds, const char* what, int line) {
  if (holds) return;
  ++failures;
  fprintf(stderr, "line %d: not %s (last error: %s)\n", line, what, weft_last_error());
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == WEFT_OK)
#define FAILS(status, words, call) EXPECT((call) == (status) && strstr(weft_last_error(), words))

static WeftDevice device;

static const WeftKernelDescription scaling = {
    .source =
        "struct Line { slope: f32, offset: f32 }\n"
        "override power: f32 = 1;\n"
        "var<storage, read_write> x: array<f32>;\n"
        "var<uniform> line: Line;\n"
        "@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
        "  if id.x < arrayLength(&x) { x[id.x] = (x[id.x] * line.slope + line.offset) * power; }\n"
        "}"};

static void devices_are_listed_and_opened_once(const char* id) {
  const WeftDeviceInfo* all = NULL;
  size_t count = 0, matches = 0;
  WeftDeviceInfo info = {0};
  WeftDevice again = {0};
  EXPECT(strcmp(weft_last_error(), "") == 0);
  EXPECT(strchr(weft_version(), '.') != NULL);
  OK(weft_device_open(id, &device));
  OK(weft_device_info(device, &info));
  EXPECT(strcmp(info.backend, id) == 0);
  OK(weft_device_list(&all, &count));
  for (size_t i = 0; i < count; ++i) matches += strcmp(all[i].id, info.id) == 0;
  EXPECT(matches == 1);
  OK(weft_device_set_default(device));
  OK(weft_device_open(NULL, &again));
  FAILS(WEFT_DEVICE_NOT_FOUND, "cpu:9", weft_device_open("cpu:9", &again));
  EXPECT(again.id == device.id);
  FAILS(WEFT_INVALID_ARGUMENT, "weft_device_open: 'device' is null", weft_device_open(id, NULL));
}

static void kernels_take_buffers_numbers_and_bytes(void) {
  float values[4] = {1, 2, 3, 4};
  const float line[2] = {2, 1};
  const WeftValue power = weft_integer("power", 10);
  WeftKernelDescription description = scaling;
  WeftBuffer buffer = {0}, tail = {0}, other = {0};
  WeftKernel kernel = {0};
  uint64_t size = 0;
  description.overrides = &power;
  description.override_count = 1;
  OK(weft_kernel_create(device, &description, &kernel));
  OK(weft_buffer_create(device, values, sizeof values, &buffer));
  OK(weft_buffer_create(device, NULL, sizeof values, &other));
  OK(weft_buffer_slice(buffer, 8, 8, &tail));
  OK(weft_buffer_size(tail, &size));
  EXPECT(size == 8);
  OK(weft_buffer_write(buffer, 0, line, 4));

  const WeftValue whole[] = {weft_buffer("x", tail), weft_bytes("line", line, sizeof line)};
  const WeftValue members[] = {weft_buffer("x", buffer), weft_real("line.slope", 0.5),
                               weft_integer("line.offset", 0)};
  OK(weft_kernel_run(kernel, (WeftGrid){.x = 2}, whole, 2));
  OK(weft_kernel_run(kernel, (WeftGrid){.x = 1, .in_groups = true}, members, 3));
  OK(weft_kernel_run(kernel, (WeftGrid){.x = 0}, members, 3));
  OK(weft_buffer_copy(other, buffer));
  OK(weft_device_wait(device));
  OK(weft_buffer_read(other, 0, values, sizeof values));
  EXPECT(values[0] == 10 && values[1] == 10 && values[2] == 350 && values[3] == 450);

  FAILS(WEFT_INVALID_ARGUMENT, "line", weft_kernel_run(kernel, (WeftGrid){.x = 1}, whole, 1));
  FAILS(WEFT_INVALID_ARGUMENT, "outside", weft_buffer_read(buffer, 8, values, sizeof values));
  FAILS(WEFT_OUT_OF_MEMORY, "allocate", weft_buffer_create(device, NULL, 1ULL << 60, &other));
  OK(weft_buffer_release(tail));
  FAILS(WEFT_INVALID_ARGUMENT, "was released", weft_kernel_run(kernel, (WeftGrid){.x = 1}, whole, 2));
  FAILS(WEFT_INVALID_ARGUMENT, "was released", weft_buffer_release(tail));
  FAILS(WEFT_INVALID_ARGUMENT, "never made", weft_buffer_size((WeftBuffer){kernel.id}, &size));
  FAILS(WEFT_INVALID_ARGUMENT, "zeroed", weft_buffer_size((WeftBuffer){0}, &size));
  description = (WeftKernelDescription){.source = "fn", .file = "bad.wgsl"};
  FAILS(WEFT_INVALID_SOURCE, "bad.wgsl:1:", weft_kernel_create(device, &description, &kernel));
  OK(weft_buffer_release((WeftBuffer){0}));
  OK(weft_buffer_release(buffer));
  OK(weft_buffer_release(other));
  OK(weft_kernel_release(kernel));
}

static void arrays_are_evaluated_saved_and_given_to_kernels(const char* path) {
  const float values[6] = {1, 2, 3, 4, 5, 6}, line[2] = {1, 1};
  const int64_t shape[2] = {2, 3}, negative = -1;
  WeftArray a = {0}, sums = {0}, loaded = {0};
  WeftArrayInfo info = {0};
  WeftKernel kernel = {0};
  double result[2] = {0};
  OK(weft_array_create(WEFT_F32, shape, 2, values, &a));
  OK(weft_array_pin(a, device));
  const WeftValue variables[] = {weft_array("a", a), weft_real("k", 2)};
  OK(weft_array_evaluate("sum(a * k, axis=1)", variables, 2, &sums));
  OK(weft_array_info(sums, &info));
  EXPECT(info.type == WEFT_F32 && info.dimensions == 1 && info.shape[0] == 2 && info.size == 2);

  const WeftValue arguments[] = {weft_array("x", sums), weft_bytes("line", line, sizeof line)};
  OK(weft_kernel_create(device, &scaling, &kernel));
  OK(weft_kernel_run(kernel, (WeftGrid){.x = 2}, arguments, 2));
  OK(weft_array_save(sums, path));
  OK(weft_array_load(path, &loaded));
  OK(weft_array_read(loaded, WEFT_F64, result, sizeof result));
  EXPECT(result[0] == 13 && result[1] == 31);

  FAILS(WEFT_INVALID_ARGUMENT, "16 bytes", weft_array_read(loaded, WEFT_F64, result, 8));
  FAILS(WEFT_INVALID_ARGUMENT, "WeftType", weft_array_create((WeftType)0, shape, 2, values, &a));
  FAILS(WEFT_INVALID_ARGUMENT, "-1", weft_array_create(WEFT_F32, &negative, 1, values, &a));
  FAILS(WEFT_INVALID_SOURCE, "expression:1:", weft_array_evaluate("a +", variables, 1, &a));
  OK(weft_array_release(loaded));
  EXPECT(remove(path) == 0);
  FAILS(WEFT_IO, path, weft_array_load(path, &loaded));
  OK(weft_array_release(a));
  OK(weft_array_release(sums));
  OK(weft_kernel_release(kernel));
}

static void the_callers_memory_is_shared(void) {
  int32_t values[3] = {1, 2, 3};
  const int64_t length = 3;
  struct DLManagedTensorVersioned* tensor = NULL;
  WeftDevice cpu = {0};
  WeftBuffer buffer = {0};
  WeftArray a = {0}, back = {0}, result = {0};
  OK(weft_device_open("cpu", &cpu));
  OK(weft_buffer_import(cpu, values, sizeof values, NULL, &buffer));
  OK(weft_array_from_buffer(WEFT_I32, &length, 1, buffer, &a));
  OK(weft_array_to_dlpack(a, NULL, &tensor));
  OK(weft_array_from_dlpack(tensor, NULL, &back));
  const WeftValue variable = weft_array("a", back);
  OK(weft_array_evaluate("a[1:] = 7; a", &variable, 1, &result));
  EXPECT(values[0] == 1 && values[1] == 7 && values[2] == 7);
  OK(weft_array_release(result));
  OK(weft_array_release(back));
  OK(weft_array_release(a));
  OK(weft_buffer_release(buffer));
}

static bool stop_at_once(uint64_t done, void* context) {
  *(uint64_t*)context = done;
  return false;
}

static void jobs_run_in_batches(void) {
  enum { items = 5000 };
  static uint32_t input[items], output[items], total[items];
  const uint32_t table[2] = {100, 200};
  WeftJobArray arrays[] = {{"input", WEFT_INPUT, input, 4},
                           {"output", WEFT_OUTPUT, output, 4},
                           {"total", WEFT_IN_OUT, total, 4},
                           {"table", WEFT_TABLE, table, sizeof table}};
  const WeftValue step = weft_integer("step", 3);
  WeftJob job = {
      .kernel.source =
          "var<storage> input: array<u32>; var<storage> table: array<u32>;\n"
          "var<storage, read_write> output: array<u32>; var<storage, read_write> total: array<u32>;\n"
          "var<uniform> step: u32; var<uniform> first: u32;\n"
          "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
          "  if id.x >= arrayLength(&input) { return; }\n"
          "  output[id.x] = table[input[id.x]] + first + id.x;\n"
          "  total[id.x] += step;\n"
          "}",
      .items = items,
      .arrays = arrays,
      .array_count = 4,
      .values = &step,
      .value_count = 1,
      .first = "first"};
  const WeftExecutorDescription description = {
      .devices = &device, .device_count = 1, .max_batch_items = 300};
  WeftExecutor executor = {0};
  WeftJobReport report = {0};
  uint32_t right = 0;
  uint64_t done = 0;
  for (uint32_t i = 0; i < items; ++i) total[i] = input[i] = i % 2;
  OK(weft_executor_create(&description, &executor));
  OK(weft_executor_run(executor, &job, &report));
  for (uint32_t i = 0; i < items; ++i) right += output[i] == table[i % 2] + i && total[i] == i % 2 + 3;
  EXPECT(right == items);
  EXPECT(report.fallbacks == 0 && report.text != NULL && strstr(report.text, "5000") != NULL);

  job.items = 1;
  job.on_progress = stop_at_once;
  job.context = &done;
  weft_executor_run(executor, &job, NULL);
  EXPECT(done == 1);
  arrays[1].data = input;
  FAILS(WEFT_INVALID_ARGUMENT, "overlaps 'input'", weft_executor_run(executor, &job, NULL));
  arrays[1].data = NULL;
  FAILS(WEFT_INVALID_ARGUMENT, "'output' is null", weft_executor_run(executor, &job, NULL));

  /* Far more items than can end before the first report. */
  job = (WeftJob){.kernel.source = "@compute @workgroup_size(64) fn main() {}",
                  .items = 1ULL << 32,
                  .on_progress = stop_at_once,
                  .context = &done};
  FAILS(WEFT_CANCELLED, "cancel", weft_executor_run(executor, &job, NULL));
  OK(weft_executor_release(executor));
}

int main(int argc, char** argv) {
  char path[64];
  if (argc != 2) return 2;
  snprintf(path, sizeof path, "c_api_%s.npy", argv[1]);
  devices_are_listed_and_opened_once(argv[1]);
  kernels_take_buffers_numbers_and_bytes();
  arrays_are_evaluated_saved_and_given_to_kernels(path);
  the_callers_memory_is_shared();
  jobs_run_in_batches();
  if (failures == 0) puts("passed");
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
