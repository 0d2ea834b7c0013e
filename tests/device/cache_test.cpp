#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "base/file.hpp"
#include "device/disk_cache.hpp"
#include "device/fake_device.hpp"
#include "support/scratch.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
 protected:
  /// Runs a kernel on a new device, as a new process would, and says whether it was compiled.
  static bool compiles(const KernelOptions& options = {}) {
    const Device device = open_fake(std::make_shared<FakeState>());
    const auto x = device.upload(Words{1});
    device.kernel(add_source, options).run({.threads = 1}, {{"x", x}, {"amount", 2}, {"spare", 0}});
    EXPECT_EQ(x.read(), Words{3});
    const DeviceStatistics counts = device.statistics();
    EXPECT_EQ(counts.kernels_compiled + counts.kernels_from_disk, 1);
    return counts.kernels_compiled == 1;
  }

  std::vector<std::string> entries() const {
    std::vector<std::string> paths;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      if (entry.is_regular_file()) paths.push_back(entry.path());
    }
    return paths;
  }

  ScratchFolder folder;
  ScratchVariable on{"WEFT_CACHE", ""}, place{"WEFT_CACHE_DIR", folder / "cache"};
};

TEST_F(Cache, AKernelIsCompiledOnceForEachSetOfOptions) {
  for (const KernelOptions& options : std::vector<KernelOptions>{
           {}, {.file = "other.wgsl"}, {.unchecked = {"x"}}, {.fast_math = true}}) {
    EXPECT_TRUE(compiles(options));
    EXPECT_FALSE(compiles(options));
  }
}

TEST_F(Cache, InMemoryTellsOverridesApart) {
  const Device device = open_fake(std::make_shared<FakeState>());
  const auto out = device.buffer<std::uint32_t>(1);
  for (const std::uint32_t value : {1, 2, 1, 2}) {
    device
        .kernel(
            "override n: u32; var<storage, read_write> out: u32;"
            "@compute @workgroup_size(1) fn main() { out = n; }",
            {.overrides = {{"n", value}}})
        .run({.groups = 1}, {{"out", out}});
    EXPECT_EQ(out.read(), Words{value});
  }
  EXPECT_EQ(device.statistics().kernels_compiled, 2);
}

TEST_F(Cache, ADamagedEntryIsCompiledAgainAndMended) {
  compiles();
  const std::string path = entries().at(0), good = read_file(path);
  std::vector<std::string> damaged = {"", good.substr(0, 20), good.substr(0, good.size() - 1),
                                      good + "x"};
  for (std::size_t place = 0; place < good.size(); place += 23)
    damaged.emplace_back(good)[place] ^= 1;
  for (const std::string& bytes : damaged) {
    write_file(path, bytes);
    EXPECT_TRUE(compiles());
    EXPECT_EQ(read_file(path), good);
  }
}

TEST_F(Cache, IsPrivateAndDistrustsWhatOthersCanWrite) {
  compiles();
  EXPECT_EQ(fs::status(folder / "cache").permissions(), fs::perms::owner_all);
  fs::permissions(entries().at(0), fs::perms::all);
  EXPECT_TRUE(compiles());
  EXPECT_FALSE(compiles());
}

TEST_F(Cache, OneThatCannotBeWrittenOrIsOffIsDoneWithout) {
  {
    const ScratchVariable off("WEFT_CACHE", "off");
    EXPECT_TRUE(compiles());
    EXPECT_TRUE(entries().empty());
  }
  write_file(folder / "cache", "a file, where the folder should be");
  EXPECT_TRUE(compiles());
  EXPECT_TRUE(compiles());
}

TEST_F(Cache, AFullDiskLeavesNothingBehind) {
  EXPECT_TRUE(holds_in_child([] {
    const rlimit limit{64, 64};
    std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &limit);
    return compiles() && compiles() && !HasFailure();
  }));
  EXPECT_TRUE(entries().empty());
}

TEST_F(Cache, IsSharedByProcessesThatWriteAtOnce) {
  const detail::DiskCache cache(folder.path());
  const auto write_and_read = [&](char letter) {
    for (int round = 0; round < 100; ++round) {
      cache.store({}, {.code = std::string(50000, letter)});
      const auto entry = cache.load({});
      if (!entry || entry->code != std::string(50000, entry->code.at(0))) return false;
    }
    return true;
  };
  // This thread waits for the child, which could otherwise inherit a sanitizer's lock from it.
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  std::jthread other([&] {
    EXPECT_TRUE(
        holds_in_child([&] { return ::write(ends[1], "", 1) == 1 && write_and_read('a'); }));
    ::close(ends[1]);
  });
  char started = 0;
  EXPECT_EQ(::read(ends[0], &started, 1), 1);
  EXPECT_TRUE(write_and_read('b'));
  other.join();
  ::close(ends[0]);
  EXPECT_EQ(entries().size(), 1);
}

TEST_F(Cache, KeepsToItsSizeByDroppingWhatWasUsedLongestAgo) {
  const detail::DiskCache cache(folder.path(), 16 * 3500);
  const auto now = fs::file_time_type::clock::now();
  for (const std::uint64_t n : {1, 2, 3}) {
    cache.store({.high = n}, {.code = std::string(1000, 'x')});
    fs::last_write_time(cache.path_of({.high = n}), now - std::chrono::hours(10 - n));
  }
  ASSERT_TRUE(cache.load({.high = 1}));
  cache.store({.high = 4}, {.code = std::string(1000, 'x')});
  EXPECT_EQ(entries().size(), 3);
  EXPECT_FALSE(cache.load({.high = 2}));
}

}  // namespace
}  // namespace weft::test
