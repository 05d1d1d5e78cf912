#include "common/table/table_stream.h"

#include "common/base/status.h"

namespace tundish {
namespace {

namespace pb = google::protobuf;

constexpr int64_t kPartBytes = 512 << 10;

const pb::FieldDescriptor* TableField(const pb::Descriptor& type) { return type.FindFieldByName("table"); }

}  // namespace

common::v1::Table& TableIn(pb::Message& message) {
  return *pb::DownCastMessage<common::v1::Table>(
      message.GetReflection()->MutableMessage(&message, TableField(*message.GetDescriptor())));
}

bool CarriesTable(const pb::Descriptor& type) {
  const pb::FieldDescriptor* field = TableField(type);
  return field != nullptr && field->message_type() == common::v1::Table::descriptor();
}

void SendTable(const Table& table, pb::Message& message, absl::FunctionRef<bool(const pb::Message&)> send) {
  int row = 0;
  do {
    row = table.ToProto(TableIn(message), row, table.rows(), kPartBytes);
    if (!send(message)) return;
    message.Clear();
  } while (row < table.rows());
}

absl::StatusOr<Table> ReceiveTable(pb::Message& first,
                                   absl::FunctionRef<absl::StatusOr<bool>(pb::Message&)> receive) {
  ASSIGN_OR_RETURN(bool received, receive(first));
  if (!received) return InvalidArgument("the stream ended before its first message");
  const bool announced = TableIn(first).has_total_rows();
  const int total_rows = TableIn(first).total_rows();
  RETURN_IF_ERROR(CheckTableSize(total_rows, TableIn(first).columns_size(), 0));
  ASSIGN_OR_RETURN(Table table, Table::FromProto(TableIn(first)));
  first.GetReflection()->ClearField(&first, TableField(*first.GetDescriptor()));

  const std::unique_ptr<pb::Message> next(first.New());
  while (table.rows() <= total_rows) {
    ASSIGN_OR_RETURN(received, receive(*next));
    if (!received) break;
    RETURN_IF_ERROR(table.Append(TableIn(*next)));
  }
  if (table.rows() == total_rows) return table;
  if (!announced) {
    return InvalidArgument(
        "set table.total_rows in the first message, so that a cut-off upload can be told from a whole one");
  }
  return InvalidArgument("table.total_rows is ", total_rows, " but ", table.rows(), " rows arrived");
}

}  // namespace tundish
