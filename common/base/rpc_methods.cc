#include "common/base/rpc_methods.h"

#include <absl/strings/str_cat.h>

#include <cstdlib>

#include "common/base/log.h"

namespace tundish {

namespace pb = google::protobuf;

const pb::MethodDescriptor& MethodTaking(const pb::Descriptor& request) {
  for (int s = 0; s < request.file()->service_count(); ++s) {
    const pb::ServiceDescriptor& service = *request.file()->service(s);
    for (int m = 0; m < service.method_count(); ++m) {
      if (service.method(m)->input_type() == &request) return *service.method(m);
    }
  }
  Log(LogLevel::kError, "no method takes ", request.full_name());
  std::abort();
}

std::string MethodPath(const pb::MethodDescriptor& method) {
  return absl::StrCat("/", method.service()->full_name(), "/", method.name());
}

common::v1::Role RoleFor(const pb::MethodDescriptor& method) {
  const common::v1::Role named = method.options().GetExtension(common::v1::minimum_role);
  return named == common::v1::ROLE_UNSPECIFIED ? common::v1::ROLE_ADMIN : named;
}

const pb::Message& Prototype(const pb::Descriptor& type) {
  return *pb::MessageFactory::generated_factory()->GetPrototype(&type);
}

std::string RequestIdOf(const pb::Message& request) {
  const pb::FieldDescriptor* field = request.GetDescriptor()->FindFieldByName("request_id");
  return field == nullptr ? "" : request.GetReflection()->GetString(request, field);
}

}  // namespace tundish
