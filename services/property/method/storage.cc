#include "services/property/method/storage.h"

#include <absl/crc/crc32c.h>

#include "common/base/status.h"

namespace tundish::property {
namespace {

constexpr int kFormatVersion = 1;

uint32_t Checksum(std::string_view bytes) { return static_cast<uint32_t>(absl::ComputeCrc32c(bytes)); }

}  // namespace

std::string Seal(const saved::Regressor& regressor) {
  saved::Envelope envelope;
  envelope.set_format_version(kFormatVersion);
  envelope.set_regressor(regressor.SerializeAsString());
  envelope.set_checksum(Checksum(envelope.regressor()));
  return envelope.SerializeAsString();
}

absl::StatusOr<saved::Regressor> Unseal(std::string_view bytes) {
  saved::Envelope envelope;
  const bool parsed = envelope.ParseFromString(bytes);
  if (parsed && envelope.format_version() > kFormatVersion) {
    return FailedPrecondition("the model has format ", envelope.format_version(),
                              ", which a newer Tundish wrote; this one reads up to ", kFormatVersion);
  }
  saved::Regressor regressor;
  if (!parsed || envelope.format_version() < 1 || envelope.checksum() != Checksum(envelope.regressor()) ||
      !regressor.ParseFromString(envelope.regressor())) {
    return absl::DataLossError("the model's bytes are damaged");
  }
  return regressor;
}

}  // namespace tundish::property
