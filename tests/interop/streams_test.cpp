// Weft beside another user of a real GPU. Each test keeps one side busy for some milliseconds, so
// that the other would overtake it if nothing ordered them.
#if WEFT_WITH_CUDA

#include <cstdint>
#include <optional>
#include <vector>

#include "backends/cuda/api.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "weft/dlpack.hpp"
#include "weft/ops.hpp"

namespace weft::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
constexpr std::int64_t count = 1000;

class Streams : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!device) return;
    api = cuda::load_api();
    api.context_set(reinterpret_cast<cuda::ContextHandle>(device.native().context));
    api.check(api.stream_create(&stream, cuda::stream_non_blocking), "make a stream");
    for (cuda::Address* memory : {&theirs, &seen})
      api.check(api.allocate(memory, count), "allocate");
    ballast = device.allocate(1 << 30);
    ballast_address = ballast.native_address();
    // Loading a kernel waits for every stream.
    const Array warm = imported({});
    warm += 1;
    (warm + 1).eval();
    device.wait();
    write(theirs, 0, stream);
    api.context_wait();
  }
  void TearDown() override {
    if (!device) return;
    api.context_wait();
    for (const cuda::Address memory : {theirs, seen}) api.free(memory);
    api.stream_destroy(stream);
  }

  Array imported(const Sharing& sharing) {
    return import_memory({.device = device,
                          .data = reinterpret_cast<void*>(theirs),
                          .dtype = DType::u8,
                          .shape = {count}},
                         sharing);
  }
  Array own(std::byte value) {
    const RawBuffer buffer = device.allocate(count);
    buffer.fill_bytes(value);
    return Array(buffer, DType::u8);
  }
  void delay(cuda::StreamHandle on) {
    for (int i = 0; i < 50; ++i) api.fill(ballast_address, 0, ballast.size_bytes(), on);
  }
  void delay_weft() { delay(reinterpret_cast<cuda::StreamHandle>(device.native().queue)); }
  void write(cuda::Address memory, std::uint8_t value, cuda::StreamHandle on) {
    api.check(api.fill(memory, value, count, on), "fill");
  }
  /// Queues a copy to `seen`.
  void look(const void* memory, cuda::StreamHandle on) {
    api.check(api.copy(seen, reinterpret_cast<cuda::Address>(memory), count, on), "copy");
  }
  Bytes what_was_seen() {
    api.context_wait();
    return Buffer<std::uint8_t>(import_buffer(device, reinterpret_cast<void*>(seen), count)).read();
  }

  cuda::Api api{};
  cuda::StreamHandle stream = nullptr;
  cuda::Address theirs = 0, seen = 0, ballast_address = 0;
  RawBuffer ballast;
};
INSTANTIATE_TEST_SUITE_P(On, Streams, testing::Values("cuda"), device_name);

TEST_P(Streams, WithoutOrderWeftOvertakes) {
  const Array a = imported({});
  delay(stream);
  write(theirs, 7, stream);
  EXPECT_EQ(a.to_vector<std::uint8_t>(), Bytes(count, 0));
  wait_for_stream(device, stream);
  EXPECT_EQ(a.to_vector<std::uint8_t>(), Bytes(count, 7));
}

TEST_P(Streams, AnImportIsUsedInItsStreamsOrder) {
  for (const cuda::StreamHandle on : {stream, cuda::StreamHandle{}}) {
    const Array a = imported({.stream = on});
    delay(on);
    write(theirs, 7, on);
    const Array captured = a + 1;
    delay_weft();
    a += 1;
    look(reinterpret_cast<void*>(theirs), on);
    write(theirs, 0, on);
    EXPECT_EQ(captured.to_vector<std::uint8_t>(), Bytes(count, 8));
    EXPECT_EQ(what_was_seen(), Bytes(count, 8));
  }
}

TEST_P(Streams, DroppingAnImportWithNoStreamWaits) {
  delay_weft();
  imported({}) += 1;
  look(reinterpret_cast<void*>(theirs), stream);
  EXPECT_EQ(what_was_seen(), Bytes(count, 1));
}

TEST_P(Streams, AStreamCanWaitForWeft) {
  const Array a = imported({});
  delay_weft();
  a += 1;
  make_stream_wait(device, stream);
  look(reinterpret_cast<void*>(theirs), stream);
  EXPECT_EQ(what_was_seen(), Bytes(count, 1));
}

TEST_P(Streams, AnExportWaitsForItsValuesAndIsNotReusedEarly) {
  for (const cuda::StreamHandle on : {stream, cuda::StreamHandle{}}) {
    own(std::byte{0});
    delay_weft();
    ExternalMemory memory = export_memory(own(std::byte{3}), {.stream = on});
    look(memory.data, on);
    EXPECT_EQ(what_was_seen(), Bytes(count, 3));
    delay(on);
    look(memory.data, on);
    const void* const address = std::exchange(memory, {}).data;
    EXPECT_EQ(export_memory(own(std::byte{4})).data, address);
    EXPECT_EQ(what_was_seen(), Bytes(count, 3));
  }
}

TEST_P(Streams, AnExportToTheDefaultStreamStaysInOrder) {
  const Array a = own(std::byte{1});
  const ExternalMemory memory = export_memory(a, {.stream = nullptr});
  delay(nullptr);
  write(reinterpret_cast<cuda::Address>(memory.data), 5, nullptr);
  a += 1;
  EXPECT_EQ(a.to_vector<std::uint8_t>(), Bytes(count, 6));
}

TEST_P(Streams, DlpackComesBackWithNoCopy) {
  const Array a = own(std::byte{1})[Slice{3}];
  const Array back = from_dlpack(to_dlpack(a, {.stream = stream}), {.stream = stream});
  EXPECT_EQ(dlpack_device(back.device()), (DlpackDevice{2, 0}));
  back += 1;
  EXPECT_EQ(sum(a).item<int>(), 2 * (count - 3));
}

TEST_P(Streams, AHostPointerIsRefused) {
  Bytes host(count);
  EXPECT_TRUE(fails(ErrorCode::invalid_argument, {"not on cuda:0"},
                    [&] { import_buffer(device, host.data(), count); }));
}

}  // namespace
}  // namespace weft::test

#endif
