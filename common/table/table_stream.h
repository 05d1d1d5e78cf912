// A table on a stream of messages that each have a field `Table table`.
#pragma once

#include <absl/functional/function_ref.h>
#include <google/protobuf/message.h>

#include "common/table/table.h"

namespace tundish {

// Sends `message` with the first rows, then with nothing but the next rows. Stops early if `send` returns
// false.
void SendTable(const Table& table, google::protobuf::Message& message,
               absl::FunctionRef<bool(const google::protobuf::Message&)> send);

// Joins the parts that `receive` delivers until it returns false, and leaves the first message, without its
// table, in `first`. Fails unless every row that the first part announced has arrived.
absl::StatusOr<Table> ReceiveTable(
    google::protobuf::Message& first,
    absl::FunctionRef<absl::StatusOr<bool>(google::protobuf::Message&)> receive);

bool CarriesTable(const google::protobuf::Descriptor& type);
// `message` must carry one.
common::v1::Table& TableIn(google::protobuf::Message& message);

}  // namespace tundish
