// What the descriptors say about the suite's methods.
#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/descriptor.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tundish/common/v1/access.pb.h"

namespace tundish::gateway {

// How a method is reached over HTTP. The names are also the first parts of the paths.
enum class Transfer { kApi, kUpload, kDownload };

std::string_view NameOf(Transfer transfer);

// Every method has kApi. One whose request has a table has kUpload, and one whose response has one kDownload.
std::vector<Transfer> TransfersOf(const google::protobuf::MethodDescriptor& method);

// The process that serves `service`, or "" for a common one, which several do.
std::string_view ProcessOf(const google::protobuf::ServiceDescriptor& service);

// Immutable, so safe to share between threads.
class Protocol {
 public:
  static absl::StatusOr<Protocol> FromDescriptorSet(std::string_view bytes);

  // Of the compiled-in types.
  const std::vector<const google::protobuf::MethodDescriptor*>& methods() const { return methods_; }

  // The comment above any named part of the protocol, on one line.
  std::string CommentOn(std::string_view full_name) const;

 private:
  Protocol() = default;

  std::unique_ptr<google::protobuf::DescriptorPool> commented_;
  std::vector<const google::protobuf::MethodDescriptor*> methods_;
};

}  // namespace tundish::gateway
