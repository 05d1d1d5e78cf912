#pragma once

#include "tests/support/command_test.h"
#include "tests/support/features.h"

namespace tundish::test {

// Each test gets a stack of its own, on a copy of stores that were trained once.
class TrainedStack : public CommandTest {
 protected:
  void SetUp() override {
    static const TemporaryFolder trained = Train();
    std::filesystem::copy(trained.path(), stores_.path());
    Start({"--database", stores_.path()});
  }
  void TearDown() override { stack_.reset(); }

  static const Works& works() {
    static const Works simulated = Must(Works::Simulate(kSmallWorks));
    return simulated;
  }

  const std::vector<Feature> features_ = Must(FeaturesOf(works()));

 private:
  static TemporaryFolder Train() {
    TemporaryFolder folder = Must(TemporaryFolder::Make());
    Must(works().SetUp(*Must(Stack::Start({"--database", folder.path()}))));
    return folder;
  }

  const TemporaryFolder stores_ = Must(TemporaryFolder::Make());
};

}  // namespace tundish::test
