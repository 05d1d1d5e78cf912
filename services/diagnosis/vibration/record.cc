#include "services/diagnosis/vibration/record.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <cstring>
#include <sndfile.hh>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::diagnosis::vibration {
namespace {

constexpr int64_t kMaxSamples = 4'000'000;

absl::Status CheckCount(std::string_view source, int64_t samples) {
  if (samples <= kMaxSamples) return absl::OkStatus();
  return InvalidArgument(source, " has ", samples, " samples; the limit is 4,000,000");
}

struct Memory {
  std::string_view bytes;
  sf_count_t position = 0;

  static Memory& Of(void* self) { return *static_cast<Memory*>(self); }
};

SF_VIRTUAL_IO MemoryAccess() {
  return {.get_filelen = [](void* self) -> sf_count_t { return Memory::Of(self).bytes.size(); },
          .seek =
              [](sf_count_t offset, int whence, void* self) {
                auto& [bytes, position] = Memory::Of(self);
                const sf_count_t size = bytes.size();
                const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : size;
                return position = from + std::clamp(offset, -from, size - from);
              },
          .read = [](void* into, sf_count_t count, void* self) -> sf_count_t {
            auto& [bytes, position] = Memory::Of(self);
            const size_t copied = bytes.copy(static_cast<char*>(into), count, position);
            position += copied;
            return copied;
          },
          .tell = [](void* self) { return Memory::Of(self).position; }};
}

absl::StatusOr<Recording> ReadWav(const std::string& source, std::string_view bytes,
                                  std::string_view channel) {
  // The library's other formats stay out of callers' reach.
  if (bytes.size() < 12 || bytes.substr(8, 4) != "WAVE") return InvalidArgument(source, " is not a WAV file");
  Memory memory{bytes};
  SF_VIRTUAL_IO access = MemoryAccess();
  SndfileHandle file(access, &memory);
  if (file.error() != 0) return InvalidArgument(source, " is damaged, or in a WAV encoding that is not read");
  int chosen = 1;
  if (channel.empty() ? file.channels() > 1
                      : !absl::SimpleAtoi(channel, &chosen) || chosen < 1 || chosen > file.channels()) {
    return InvalidArgument(source, " has ", Counted(file.channels(), "channel"),
                           "; give `channel` as a number from 1 to ", file.channels());
  }
  RETURN_IF_ERROR(CheckCount(source, file.frames()));
  Recording recording{source, {}, static_cast<double>(file.samplerate()), "its header"};
  constexpr int kBlock = 1024;
  std::vector<float> block(kBlock * file.channels());
  while (const sf_count_t frames = std::max<sf_count_t>(0, file.readf(block.data(), kBlock))) {
    for (int i = 0; i < frames; ++i) recording.samples.push_back(block[i * file.channels() + chosen - 1]);
  }
  return recording;
}

absl::StatusOr<Recording> ReadRecording(const v1::AnalyseVibrationRequest& request) {
  if (!request.samples().empty() + !request.wav().empty() + !request.table().columns().empty() != 1)
    return InvalidArgument("give the record as one of samples, a table or a WAV file; it may be empty");
  const std::string source = request.source().empty() ? "the record" : Abbreviated(request.source(), 200);
  if (!request.wav().empty()) return ReadWav(source, request.wav(), request.channel());
  if (!request.samples().empty())
    return Recording{source, {request.samples().begin(), request.samples().end()}};
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(request.table()));
  return ReadTableRecording(table, request.channel(), request.rate_hz());
}

std::optional<Unit> UnitCalled(std::string_view text) {
  static constexpr std::array<Unit, 8> kUnits = {{{"g", true, 9806.65},
                                                  {"mg", true, 9.80665},
                                                  {"m/s2", true, 1000},
                                                  {"mm/s2", true, 1},
                                                  {"mm/s", false, 1},
                                                  {"m/s", false, 1000},
                                                  {"in/s", false, 25.4},
                                                  {"ips", false, 25.4}}};
  const std::string plain = absl::StrReplaceAll(absl::AsciiStrToLower(Plain(text)), {{"^", ""}, {" ", ""}});
  const auto found = std::ranges::find(kUnits, plain, &Unit::name);
  return found == kUnits.end() ? std::nullopt : std::optional(*found);
}

absl::StatusOr<Unit> UnitOf(const v1::AnalyseVibrationRequest& request, const Recording& recording,
                            std::vector<std::string>& notes) {
  const std::optional<Unit> asked = UnitCalled(request.unit()), written = UnitCalled(recording.unit);
  if (!request.unit().empty() && !asked)
    return InvalidArgument(Quoted(request.unit()), R"( is not a unit; there are: "g", "m/s2", "mm/s")");
  if (asked && written && asked->name != written->name && !request.has_scale()) {
    return InvalidArgument("the unit is given as ", asked->name, ", but the header of ", recording.source,
                           " says ", written->name);
  }
  if (asked || written) return asked ? *asked : *written;
  if (!request.has_scale() && (!request.wav().empty() || !recording.unit.empty())) {
    notes.push_back(absl::StrCat(request.wav().empty() ? Quoted(recording.unit) + " is no unit of vibration"
                                                       : "A WAV file has no unit",
                                 ", so velocity was not judged. Give `scale`: what a sample of 1 is in g."));
    return Unit{};
  }
  if (!request.has_scale() &&
      std::ranges::any_of(recording.samples, [](float g) { return std::abs(g) > 500; })) {
    notes.emplace_back(
        "The samples are too large to be in g, so velocity was not judged. Give `scale` or `unit`.");
    return Unit{};
  }
  notes.emplace_back("The samples were taken to be in g. Give `unit` if they are not.");
  return *UnitCalled("g");
}

}  // namespace

absl::StatusOr<Record> ReadRecord(const v1::AnalyseVibrationRequest& request) {
  if (request.has_rate_hz() && !(request.rate_hz() >= 1 && request.rate_hz() <= 1e7))
    return InvalidArgument("the sample rate must be 1 to 10,000,000 Hz; it is ", request.rate_hz());
  if (request.has_scale() && !(request.scale() > 0 && std::isfinite(request.scale())))
    return InvalidArgument("the scale must be above 0; it is ", request.scale());
  ASSIGN_OR_RETURN(Recording recording, ReadRecording(request));
  RETURN_IF_ERROR(CheckCount(recording.source, recording.samples.size()));
  Record record{.source = recording.source,
                .rate_hz = request.has_rate_hz() ? request.rate_hz() : recording.rate_hz};
  if (record.rate_hz == 0) return InvalidArgument(record.source, " does not say its sample rate; give it");
  if (recording.rate_hz != 0 && !RatesAgree(record.rate_hz, recording.rate_hz)) {
    return InvalidArgument("the sample rate is given as ", record.rate_hz, " Hz, but ", record.source,
                           " has ", recording.rate_hz, " Hz by ", recording.rate_source);
  }
  ASSIGN_OR_RETURN(record.unit, UnitOf(request, recording, record.notes));
  record.samples = std::move(recording.samples);
  for (size_t i = 0; i < record.samples.size(); ++i) {
    float& sample = record.samples[i];
    if (request.has_scale()) sample *= request.scale();
    if (!(std::abs(sample) < 1e10F)) {
      return InvalidArgument(record.source, ": sample ", i + 1, " is ",
                             std::isnan(sample) ? "NaN" : absl::StrCat(sample), ", which is no reading");
    }
  }
  if (record.samples.empty()) return InvalidArgument(record.source, " has no samples");
  if (const auto [least, most] = std::ranges::minmax(record.samples); most - least < 1e-12F)
    return InvalidArgument(record.source, ": every sample is ", least, "; is the sensor connected?");
  return record;
}

}  // namespace tundish::diagnosis::vibration
