#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace tundish {

// The part of a list that a request asks for.
struct Page {
  int size = 0;
  // What the previous page gave as its token: an offset or a key, as the list chooses. 0 on the first page.
  int64_t position = 0;

  static absl::StatusOr<Page> Parse(int page_size, std::string_view page_token);

  template <typename Request>
  static absl::StatusOr<Page> Of(const Request& request) {
    return Parse(request.page_size(), request.page_token());
  }

  // For a list in falling order of its keys: every key on this page is below this.
  int64_t KeyBound() const { return position == 0 ? INT64_MAX : position; }

  // For a list paged by offset: where this page ends, and the next page's token.
  int64_t End(int64_t total) const { return std::min(position + size, total); }
  std::string NextToken(int64_t total) const { return End(total) < total ? std::to_string(End(total)) : ""; }
};

}  // namespace tundish
