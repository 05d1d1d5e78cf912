// The download of micromamba, from a release folder of the test's own.
#include "common/base/crypto.h"
#include "tests/support/fixtures.h"
#include "tests/support/stack.h"

namespace tundish::test {
namespace {

Ran FetchPackageManager(const std::string& published_for) {
  const TemporaryFolder folder = Must(TemporaryFolder::Make());
  const std::filesystem::path program = folder.path() / "2.9.0-0/micromamba-linux-64";
  Must(MakePrivateFolder(program.parent_path()));
  Must(WritePrivateFile(program, "echo it runs"));
  Must(WritePrivateFile(program.string() + ".sha256", Sha256Hex(published_for) + "\n"));
  // `command` is how the script looks for a package manager on the PATH.
  return Must(RunProgram(
      {"bash", "-c", R"sh(source "$0"; command() { false; }; manager=$(package_manager) && "$manager")sh",
       SourcePath("tools/lib/toolchain.sh")},
      {"XDG_CACHE_HOME=" + folder.path().string(),
       "TUNDISH_MICROMAMBA_RELEASES=file://" + folder.path().string()}));
}

TEST(Toolchain, RunsADownloadOnlyIfItMatchesItsChecksum) {
  NEED_PROGRAM("curl");
  EXPECT_EQ(FetchPackageManager("echo it runs").output, "it runs\n");
  const Ran tampered = FetchPackageManager("something else");
  EXPECT_EQ(tampered.output, "");
  EXPECT_THAT(tampered.errors, testing::HasSubstr("does not match"));
}

}  // namespace
}  // namespace tundish::test
