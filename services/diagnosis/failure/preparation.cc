#include "services/diagnosis/failure/preparation.h"

#include <absl/strings/match.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"

namespace tundish::diagnosis::failure {
namespace {

using datasets::Frame;
using datasets::Series;

constexpr int kLeastFailures = 3;
constexpr int kMostSensors = 200;

bool NamesAnOutcome(std::string_view column) {
  const std::vector<std::string> words = absl::StrSplit(Folded(column), ' ');
  const std::string whole = Squeezed(column);
  const auto is_in = [](std::string_view word, std::string_view list) {
    return absl::StrContains(list, absl::StrCat(" ", word, " "));
  };
  return std::ranges::any_of(words,
                             [&](auto& word) { return is_in(word, " rul ttf label failed fails "); }) ||
         is_in(whole, " failure censored remaining life lifetime lifespan target ") ||
         absl::StrContains(whole, "tofail") || absl::StrContains(whole, "untilfail") ||
         (words.size() == 2 && is_in(words[0], " life days hours cycles time ") &&
          is_in(words[1], " left remaining ")) ||
         (whole.starts_with("remaining") && is_in(words.back(), " life days hours cycles time "));
}

// Gives the settings the frame's own spellings, and the columns that go without saying.
absl::Status Complete(const Frame& frame, v1::FailureSettings& settings) {
  if (settings.unit().empty() || settings.time().empty()) {
    return InvalidArgument("name the column of machines (unit) and that of times (time); there are: ",
                           ListChoices(frame.names()));
  }
  for (const char* name : {"failed", "failure", "censored"}) {
    if (settings.failed().empty() && frame.Find(name)) settings.set_failed(name);
  }
  if (settings.running().empty() && frame.Find("running") && settings.failed() != "running")
    settings.set_running("running");
  std::vector<std::string*> names = {settings.mutable_unit(), settings.mutable_time(),
                                     settings.mutable_failed(), settings.mutable_running()};
  for (std::string& name : *settings.mutable_ignore()) names.push_back(&name);
  for (std::string& name : *settings.mutable_confirm()) names.push_back(&name);
  for (std::string* name : names) {
    if (name->empty()) continue;
    ASSIGN_OR_RETURN(const int column, frame.Require(*name));
    *name = frame.columns()[column].name;
  }
  return settings.unit() == settings.time()
             ? InvalidArgument("the machines and the times must be two columns")
             : absl::OkStatus();
}

bool IsConfirmed(const v1::FailureSettings& settings, const std::string& column) {
  return std::ranges::count(settings.confirm(), column) > 0;
}

// "" for a sensor, as far as the column alone tells.
std::string WhyNoSensor(const Series& series, const v1::FailureSettings& settings) {
  if (series.name == settings.unit()) return "the machine";
  if (series.name == settings.time()) return "the time";
  if (series.name == settings.failed()) return "marks failures";
  if (series.name == settings.running()) return "marks stops";
  if (std::ranges::count(settings.ignore(), series.name) > 0) return "ignored";
  if (!IsConfirmed(settings, series.name)) {
    if (NamesAnOutcome(series.name)) return "the remaining life or an outcome, by its name";
    if (const auto identifier = datasets::WhyAnIdentifier(series)) return *identifier;
  }
  if (!series.ambiguity.ok()) return "";
  if (!series.IsNumeric()) return "not numbers";
  double first = NAN;
  for (const double number : series.numbers) {
    if (std::isnan(first)) first = number;
    if (std::islessgreater(first, number)) return "";
  }
  return std::isnan(first) ? "empty" : "constant";
}

// How a column's values go along the lives.
struct Course {
  // In step with the time, in nearly every life.
  bool is_clock = false;
  bool gives_answer = false;
};

Course CourseOf(const Series& series, const Prepared& prepared) {
  int long_lives = 0, straight = 0, failures = 0, one_way = 0, constant = 0;
  std::vector<double> all, all_remaining, lasts, lengths;
  for (const Life& life : prepared.lives) {
    std::vector<double> values, remaining;
    for (const int row : life.rows) {
      if (std::isnan(series.numbers[row])) continue;
      values.push_back(series.numbers[row]);
      remaining.push_back(life.end - prepared.readings.rows[row].time);
    }
    if (values.size() < 10) continue;
    ++long_lives;
    straight += std::abs(datasets::Correlation(values, remaining)) > 0.9999;
    if (!life.failed) continue;
    ++failures;
    const bool is_sorted = std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater());
    (values.front() == values.back() ? constant : one_way) += is_sorted;
    all.insert(all.end(), values.begin(), values.end());
    all_remaining.insert(all_remaining.end(), remaining.begin(), remaining.end());
    lasts.push_back(values.back());
    lengths.push_back(life.end - life.start);
  }
  const bool ends_alike =
      one_way > 0 && one_way + constant == failures && std::ranges::count(lasts, lasts[0]) == failures;
  const bool is_length = constant == failures && std::abs(datasets::Correlation(lasts, lengths)) > 0.99;
  return {.is_clock = long_lives > 0 && straight >= 0.9 * long_lives,
          .gives_answer =
              failures >= kLeastFailures &&
              (ends_alike || is_length || std::abs(datasets::Correlation(all, all_remaining)) > 0.995)};
}

absl::Status BindSensors(Prepared& prepared) {
  std::vector<std::string> names;
  for (const v1::HistoryColumn& column : prepared.card.columns()) {
    if (column.sensor()) names.push_back(column.name());
  }
  // The order of a file's columns must not change the model.
  std::ranges::sort(names, {}, Squeezed);
  if (names.size() > kMostSensors)
    return InvalidArgument("it has ", names.size(), " sensors, and the limit is ", kMostSensors,
                           "; ignore some");
  return prepared.readings.BindSensors(names).status();
}

void DropWhatFollowsTheClock(const Frame& frame, Prepared& prepared) {
  for (int c = 0; c < prepared.card.columns_size(); ++c) {
    v1::HistoryColumn& column = *prepared.card.mutable_columns(c);
    if (!column.sensor() || IsConfirmed(prepared.card.settings(), column.name())) continue;
    const Course course = CourseOf(frame.columns()[c], prepared);
    if (!course.is_clock && !course.gives_answer) continue;
    column.set_sensor(false);
    column.set_reason(course.is_clock ? "counts up or down with the time" : "gives the remaining life away");
    if (course.is_clock) continue;
    prepared.objection.Update(FailedPrecondition(
        "column ", Quoted(column.name()),
        " gives the remaining life away; ignore it, or confirm that it is known when a reading is taken"));
  }
}

void KeepUsableRows(const Frame& frame, Prepared& prepared) {
  v1::FailureCard& card = prepared.card;
  std::vector<double> values, steps, lengths;
  const auto& rows = prepared.readings.rows;
  for (int row = 0; row < frame.rows(); ++row) {
    if (!rows[row].problem.empty()) ListProblem(frame, row, rows[row].problem, *card.mutable_skipped());
  }
  for (Life& life : prepared.lives) {
    std::erase_if(life.rows, [&](int row) {
      return !rows[row].problem.empty() || rows[row].stopped || !prepared.readings.Values(row, values);
    });
    if (life.rows.empty()) continue;
    card.set_rows_used(card.rows_used() + life.rows.size());
    if (life.failed) lengths.push_back(life.end - life.start);
    for (size_t i = 1; i < life.rows.size(); ++i) {
      if (const double step = rows[life.rows[i]].time - rows[life.rows[i - 1]].time; step > 0)
        steps.push_back(step);
    }
  }
  std::erase_if(prepared.lives, [](const Life& life) { return life.rows.empty(); });
  card.set_machines(prepared.readings.machines.size());
  card.set_failures(lengths.size());
  card.set_still_running(prepared.lives.size() - lengths.size());
  prepared.step = Median(std::move(steps));
  prepared.usual_life = Median(std::move(lengths));
}

void ChooseWindows(Prepared& prepared) {
  v1::FailureCard& card = prepared.card;
  // Daily readings are not taken to the minute.
  if (prepared.readings.dated) card.set_time_unit(prepared.step > 0.8 * SecondsIn("days") ? "days" : "hours");
  card.set_step(prepared.step / SecondsIn(card.time_unit()));
  for (const double share : {0.05, 0.15, 0.3}) {
    const double length = std::max(card.step(), share * prepared.usual_life / SecondsIn(card.time_unit()));
    const double window = std::stod(absl::StrFormat("%.0e", length));
    if (window > 0 && std::ranges::count(card.windows(), window) == 0) card.add_windows(window);
  }
}

absl::Status ObjectionTo(const Prepared& prepared) {
  const v1::FailureCard& card = prepared.card;
  const std::string example = card.skipped().empty() ? ""
                                                     : absl::StrCat("; row ", card.skipped(0).source_row(),
                                                                    ": ", card.skipped(0).reason());
  if (prepared.readings.sensors.empty())
    return InvalidArgument(
        "no column is a sensor: they must be numbers that vary, and not just with the time");
  if (2 * std::ranges::count(prepared.readings.rows, "", &Readings::Row::problem) < card.rows_read())
    return InvalidArgument("most rows cannot be read", example);
  if (card.failures() < kLeastFailures) {
    return InvalidArgument("the histories have ", Counted(card.failures(), "failure"), ", and at least ",
                           kLeastFailures, " are needed", example);
  }
  if (prepared.step == 0 || prepared.usual_life < 3 * prepared.step)
    return InvalidArgument("most lives have fewer than four readings; are the unit and time columns right?");
  return absl::OkStatus();
}

}  // namespace

double Median(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

absl::StatusOr<Prepared> Prepare(const Frame& frame, const v1::FailureSettings& given) {
  Prepared prepared;
  v1::FailureSettings& settings = *prepared.card.mutable_settings() = given;
  RETURN_IF_ERROR(Complete(frame, settings));
  prepared.card.set_rows_read(frame.rows());
  for (const Series& series : frame.columns()) {
    v1::HistoryColumn& column = *prepared.card.add_columns();
    column.set_name(series.name);
    column.set_reason(WhyNoSensor(series, settings));
    column.set_sensor(column.reason().empty());
  }
  ASSIGN_OR_RETURN(prepared.readings, Readings::Of(frame, settings));
  // A failure that went unread would pass for a machine that is still running.
  for (int row = 0; row < frame.rows(); ++row) {
    const Readings::Row& read = prepared.readings.rows[row];
    if (!read.problem.empty() && (read.machine >= 0 || read.failed))
      return InvalidArgument(frame.Where(row), ", ", read.problem);
  }
  prepared.failure_marks_rows = FailureMarksRows(prepared.readings);
  RETURN_IF_ERROR(BindSensors(prepared));
  ASSIGN_OR_RETURN(prepared.lives, CutIntoLives(prepared.readings, prepared.failure_marks_rows));
  std::ranges::stable_sort(prepared.lives, {}, [&](const Life& life) -> std::string_view {
    return prepared.readings.machines[life.machine];
  });
  if (settings.failed().empty()) {
    for (Life& life : prepared.lives) life.failed = true;
    prepared.notes.emplace_back(
        "No column marks failures, so each machine was taken to fail at its last row. If some are still "
        "running, "
        "name the column that says so.");
  }
  DropWhatFollowsTheClock(frame, prepared);
  RETURN_IF_ERROR(BindSensors(prepared));
  KeepUsableRows(frame, prepared);
  ChooseWindows(prepared);
  prepared.objection.Update(ObjectionTo(prepared));
  return prepared;
}

}  // namespace tundish::diagnosis::failure
