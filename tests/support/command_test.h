#pragma once

#include "tests/support/fixtures.h"
#include "tests/support/stack.h"

namespace tundish::test {

// Runs `tundish` against a stack of its own.
class CommandTest : public testing::Test {
 protected:
  // `flags` go to `tundish up`.
  void Start(std::vector<std::string> flags) { stack_ = Must(Stack::Start(std::move(flags))); }
  std::string Run(std::vector<std::string> arguments) { return Must(stack_->Run(std::move(arguments))); }

  // What a command that must fail says.
  std::string Refusal(std::vector<std::string> arguments) {
    const Ran ran = Must(stack_->Try(std::move(arguments)));
    EXPECT_NE(ran.status, 0);
    return ran.errors;
  }

  // Writes a file, and returns its path.
  std::string File(const std::string& name, std::string_view content) {
    Must(WritePrivateFile(stack_->folder() / name, content));
    return stack_->folder() / name;
  }

  std::unique_ptr<Stack> stack_;
};

}  // namespace tundish::test
