#include "base/file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  ScratchFolder folder;
  std::string path = folder / "file";
};

TEST_F(Files, ReadBackWhatWasWritten) {
  const std::string contents = std::string(10000, 'x') + '\0' + "end";
  write_file(path, contents);
  EXPECT_EQ(read_file(path), contents);
  EXPECT_EQ(list_files(folder.path()).size(), 1);
}

TEST_F(Files, ErrorsNameThePathAndTheCause) {
  EXPECT_TRUE(fails(ErrorCode::io, {path, "No such file"}, [&] { read_file(path); }));
  EXPECT_TRUE(fails(ErrorCode::io, {"directory"}, [&] { MappedFile{folder.path()}; }));
  EXPECT_TRUE(fails(ErrorCode::io, {"directory"}, [&] { AtomicFile{folder.path()}; }));
  EXPECT_TRUE(fails(ErrorCode::io, {path + "/x", "No such"}, [&] { AtomicFile{path + "/x"}; }));
}

TEST_F(Files, WritingToAMappingLeavesTheFile) {
  write_file(path, "abc");
  const MappedFile mapping(path);
  mapping.bytes()[0] = std::byte{'z'};
  EXPECT_EQ(read_file(path), "abc");
  write_file(path, "");
  EXPECT_EQ(mapping.bytes()[2], std::byte{'c'});
  EXPECT_TRUE(MappedFile(path).bytes().empty());
}

TEST_F(Files, AnAbandonedWriteLeavesTheOldFileAndNothingElse) {
  write_file(path, "old");
  AtomicFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(list_files(folder.path()).size(), 1);
}

TEST_F(Files, AKilledWriterLeavesNothing) {
  const int unnamed = ::open(folder.path().c_str(), O_WRONLY | O_TMPFILE, 0600);
  if (unnamed < 0) GTEST_SKIP() << "the file system has no unnamed files";
  ::close(unnamed);
  const auto write_and_die = [&] {
    AtomicFile file(path);
    file.write("part");
    static_cast<void>(std::raise(SIGKILL));
  };
  EXPECT_EXIT(write_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(list_files(folder.path()).empty());
}

TEST_F(Files, ADescriptorIsWrittenThroughAndItsFileIsNotReplaced) {
  write_file(path, "old ");
  const int appending = ::open(path.c_str(), O_WRONLY | O_APPEND);
  fs::create_symlink("/proc/self/fd/" + std::to_string(appending), folder / "stdout");
  write_file(folder / "stdout", "new ");
  write_file("/dev/fd/" + std::to_string(appending), "newer");
  ::close(appending);
  EXPECT_EQ(read_file(path), "old new newer");
}

TEST_F(Files, AWriteThatRanOutOfRoomCannotBeCommitted) {
  write_file(path, "old");
  EXPECT_TRUE(holds_in_child([&] {
    const rlimit limit{100, 100};
    std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &limit);
    AtomicFile file(path);
    return fails(ErrorCode::io, {path}, [&] { file.write(std::string(1000, 'x')); }) &&
           fails(ErrorCode::io, {path}, [&] { file.commit(); });
  }));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(list_files(folder.path()).size(), 1);
}

TEST_F(Files, ReplacingKeepsLinksAndPermissions) {
  fs::create_symlink("file", folder / "link");
  write_file(folder / "link", "first");
  fs::permissions(path, fs::perms{0640});
  write_file(folder / "link", "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(path), "second");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});
}

TEST_F(Files, APipeIsWrittenAndReadInPlace) {
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  const std::jthread writer([&] { write_file(path, std::string(100000, 'p')); });
  EXPECT_EQ(MappedFile(path).bytes().size(), 100000);
  EXPECT_TRUE(fs::is_fifo(path));
}

TEST_F(Files, OnlyWhatNoOtherUserCanWriteIsPrivate) {
  AtomicFile file(path, AtomicFile::Access::owner);
  file.write("mine");
  file.commit();
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0600});
  EXPECT_EQ(use_private_file(path), "mine");
  fs::create_symlink(path, folder / "link");
  EXPECT_EQ(use_private_file(folder / "link"), std::nullopt);
  fs::permissions(path, fs::perms{0666});
  EXPECT_EQ(use_private_file(path), std::nullopt);
}

}  // namespace
}  // namespace weft::test
