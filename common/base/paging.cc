#include "common/base/paging.h"

#include <absl/strings/numbers.h>

#include "common/base/limits.h"
#include "common/base/status.h"

namespace tundish {

absl::StatusOr<Page> Page::Parse(int page_size, std::string_view page_token) {
  Page page;
  ASSIGN_OR_RETURN(page.size, BoundedCount("page_size", page_size, 100, kMaxAnswers));
  if (page_token.empty()) return page;
  if (!absl::SimpleAtoi(page_token, &page.position) || page.position <= 0 || page.position > INT64_MAX / 2) {
    return InvalidArgument("page_token ", Quoted(page_token), " is not a next_page_token of this list");
  }
  return page;
}

}  // namespace tundish
