#include "services/gateway/protocol.h"

#include <absl/strings/strip.h>

#include "common/table/table_stream.h"

namespace tundish::gateway {

namespace pb = google::protobuf;

std::string_view NameOf(Transfer transfer) {
  constexpr std::array<std::string_view, 3> kNames = {"api", "upload", "download"};
  return kNames[static_cast<int>(transfer)];
}

std::vector<Transfer> TransfersOf(const pb::MethodDescriptor& method) {
  std::vector<Transfer> transfers = {Transfer::kApi};
  if (CarriesTable(*method.input_type())) transfers.push_back(Transfer::kUpload);
  if (CarriesTable(*method.output_type())) transfers.push_back(Transfer::kDownload);
  return transfers;
}

std::string_view ProcessOf(const pb::ServiceDescriptor& service) {
  const std::string_view rest = absl::StripPrefix(service.file()->package(), "tundish.");
  const std::string_view process = rest.substr(0, rest.find('.'));
  return process == "common" ? "" : process;
}

absl::StatusOr<Protocol> Protocol::FromDescriptorSet(std::string_view bytes) {
  pb::FileDescriptorSet set;
  if (!set.ParseFromString(bytes)) return absl::InternalError("the descriptor set is damaged");
  Protocol protocol;
  protocol.commented_ = std::make_unique<pb::DescriptorPool>();
  for (const pb::FileDescriptorProto& proto : set.file()) {
    const pb::FileDescriptor* file = pb::DescriptorPool::generated_pool()->FindFileByName(proto.name());
    if (protocol.commented_->BuildFile(proto) == nullptr || file == nullptr) {
      return absl::InternalError(absl::StrCat(proto.name(), " does not match the compiled protocol"));
    }
    if (!file->package().starts_with("tundish.")) continue;
    for (int s = 0; s < file->service_count(); ++s) {
      for (int m = 0; m < file->service(s)->method_count(); ++m) {
        protocol.methods_.push_back(file->service(s)->method(m));
      }
    }
  }
  return protocol;
}

std::string Protocol::CommentOn(std::string_view full_name) const {
  pb::SourceLocation location;
  const auto locate = [&](const auto* part) {
    if (part != nullptr) part->GetSourceLocation(&location);
  };
  locate(commented_->FindServiceByName(full_name));
  locate(commented_->FindMethodByName(full_name));
  locate(commented_->FindMessageTypeByName(full_name));
  locate(commented_->FindFieldByName(full_name));
  locate(commented_->FindEnumTypeByName(full_name));
  locate(commented_->FindEnumValueByName(full_name));
  return absl::StrJoin(
      absl::StrSplit(location.leading_comments, absl::ByAsciiWhitespace(), absl::SkipEmpty()), " ");
}

}  // namespace tundish::gateway
