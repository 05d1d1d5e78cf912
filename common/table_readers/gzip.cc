#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/memory.h>
#include <arrow/util/compression.h>

#include "common/base/status.h"
#include "common/table_readers/arrow_status.h"
#include "common/table_readers/formats.h"

namespace tundish::table_readers {

namespace {

// Appends to `content` as far as `most_kept`, and returns the whole size.
absl::StatusOr<int64_t> Inflate(std::string_view bytes, int64_t most_kept, std::string& content,
                                absl::FunctionRef<absl::Status(std::string_view)> inspect) {
  ASSIGN_OR_RETURN(const auto codec, FromArrow(arrow::util::Codec::Create(arrow::Compression::GZIP)));
  const auto source = std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  ASSIGN_OR_RETURN(const auto stream, FromArrow(arrow::io::CompressedInputStream::Make(codec.get(), source)));
  for (int64_t size = 0;;) {
    ASSIGN_OR_RETURN(const auto piece, FromArrow(stream->Read(1 << 20)));
    if (piece->size() == 0) return size;
    RETURN_IF_ERROR(CheckTableSize(0, 0, size += piece->size()));
    RETURN_IF_ERROR(inspect(std::string_view(*piece)));
    if (size <= most_kept) content.append(std::string_view(*piece));
  }
}

}  // namespace

absl::StatusOr<std::string> Gunzip(std::string_view bytes,
                                   absl::FunctionRef<absl::Status(std::string_view)> inspect) {
  // A large file is measured first, so that one past the limit never fills the memory.
  std::string content;
  ASSIGN_OR_RETURN(const int64_t size, Inflate(bytes, 256 << 20, content, inspect));
  if (size == content.size()) return content;
  content.clear();
  content.reserve(size);
  RETURN_IF_ERROR(Inflate(bytes, size, content, [](std::string_view) { return absl::OkStatus(); }).status());
  return content;
}

}  // namespace tundish::table_readers
