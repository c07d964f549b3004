#include "services/recording/file_writer.hpp"

#include <gmock/gmock.h>

#include <optional>
#include <vector>

#include "content/files/files.hpp"
#include "tests/support/frozen_file.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::services {
namespace {

using ::testing::ElementsAre;
using testing::FrozenFile;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class FileWriting : public ::testing::Test {
 protected:
  FileWriter& start(FileWriterSettings settings = {.max_wait_at_exit = std::chrono::minutes(2)}) {
    settings.on_stopped = [this](const std::filesystem::path& path, const std::string& why) {
      stops.push_back(path.filename().string() + ": " + why);
    };
    return writer.emplace(std::move(settings));
  }

  static bool append(FileWriter::File& file, const std::string& bytes) {
    return file.append([bytes] { return bytes; }, bytes.size());
  }

  std::string read(const std::string& name) const {
    return testing::must(content::read_file(folder.path() / name, 1U << 20U));
  }

  testing::Scratch folder;
  std::vector<std::string> stops;
  std::optional<FileWriter> writer;
};

TEST_F(FileWriting, EachOfManyThreadsFindsItsFileWholeAndInOrderAfterTheExit) {
  FileWriter& shared = start();
  std::string expected;
  for (int i = 0; i < 500; ++i) expected += std::to_string(i) + ",";
  std::vector<std::jthread> threads;
  for (const char* name : {"a", "b", "c", "d"}) {
    threads.emplace_back([&, name] {
      const auto file = shared.create(folder.path() / name);
      for (int i = 0; i < 500; ++i) EXPECT_TRUE(append(*file, std::to_string(i) + ","));
    });
  }
  threads.clear();
  writer.reset();
  for (const char* name : {"a", "b", "c", "d"}) EXPECT_EQ(read(name), expected);
  EXPECT_THAT(stops, IsEmpty());
}

TEST_F(FileWriting, AFrozenDiskHoldsUpNoOpenWriteOrCloseAndLosesNothing) {
  const FrozenFile frozen(folder.path() / "frozen");
  FileWriter& lagging = start();
  const std::string piece(1000, 'x');
  for (const char* name : {"frozen", "later"}) {
    const auto file = lagging.create(folder.path() / name);
    for (int i = 0; i < 200; ++i) ASSERT_TRUE(append(*file, piece));
  }
  EXPECT_GE(lagging.waiting_bytes(), 400'000);

  EXPECT_EQ(frozen.thaw().size(), 200'000);
  writer.reset();
  EXPECT_EQ(read("later").size(), 200'000);
  EXPECT_THAT(stops, IsEmpty());
}

TEST_F(FileWriting, AFileStopsAtTheBoundOnMemoryWithNoGapAndLaterFilesAreWritten) {
  const FrozenFile frozen(folder.path() / "frozen");
  FileWriter& bounded = start({.max_waiting_bytes = 10'000, .max_wait_at_exit = std::chrono::minutes(2)});
  auto file = bounded.create(frozen.path());
  std::string taken;
  for (char c = 'a'; c <= 'z'; ++c) {
    if (append(*file, std::string(1000, c))) taken += std::string(1000, c);
    ASSERT_LE(bounded.waiting_bytes(), 10'000);
  }
  EXPECT_FALSE(append(*file, "small enough to fit"));
  EXPECT_THAT(stops, ElementsAre("frozen: the disk is over 10000 bytes behind"));
  file.reset();
  EXPECT_GE(taken.size(), 5000);
  EXPECT_EQ(frozen.thaw(), taken);

  EXPECT_TRUE(append(*bounded.create(folder.path() / "later"), std::string(5000, 'x')));
  writer.reset();
  EXPECT_EQ(read("later").size(), 5000);
}

TEST_F(FileWriting, TheExitGivesUpOnAFrozenDiskAndSaysWhatIsLost) {
  const FrozenFile frozen(folder.path() / "frozen");
  auto file = start({.max_wait_at_exit = std::chrono::milliseconds(20)}).create(frozen.path());
  append(*file, "one");
  append(*file, "two");
  writer.reset();
  EXPECT_THAT(stops, ElementsAre(HasSubstr("frozen: the disk did not take the rest")));
  EXPECT_FALSE(append(*file, "three"));
}

TEST_F(FileWriting, AnErrorOrTheLimitOnSizeStopsThatFileAlone) {
  FileWriter& limited = start({.max_file_bytes = 8, .max_wait_at_exit = std::chrono::minutes(2)});
  for (const char* name : {"missing/file", "long", "broken"}) {
    const auto file = limited.create(folder.path() / name);
    append(*file, "12345");
    if (std::string_view(name) == "broken")
      file->append([]() -> std::string { throw std::runtime_error("no bytes"); }, 0);
    append(*file, "6789");
    append(*file, "0");
  }
  append(*limited.create(folder.path() / "fine"), "12345678");
  writer.reset();
  EXPECT_THAT(stops, ElementsAre("file: No such file or directory",
                                 "long: it has reached its limit of 8 bytes", "broken: no bytes"));
  EXPECT_EQ(read("long"), "12345");
  EXPECT_EQ(read("broken"), "12345");
  EXPECT_EQ(read("fine"), "12345678");
}

}  // namespace
}  // namespace packraid::services
