#include "services/diagnosis/vibration/vibration.h"

#include <numbers>
#include <unsupported/Eigen/FFT>

#include "services/diagnosis/vibration/bearing_geometry.h"
#include "services/diagnosis/vibration/fourier.h"
#include "tests/services/diagnosis/vibration/bearing_records.h"
#include "tests/support/fixtures.h"
#include "tools/simulator/motor_fleet.h"

namespace tundish::test {
namespace {

namespace v1 = diagnosis::v1;
using diagnosis::vibration::ParseBearing;
using simulator::Impacts;
using simulator::MotorVibration;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;

v1::AnalyseVibrationResponse Analyse(const v1::AnalyseVibrationRequest& request) {
  v1::AnalyseVibrationResponse response;
  Must(diagnosis::AnalyseVibration(request, response));
  return response;
}

std::vector<std::string> Present(const v1::AnalyseVibrationResponse& response) {
  std::vector<std::string> names;
  for (const v1::VibrationSign& sign : response.signs()) {
    if (sign.present()) names.push_back(sign.name());
  }
  return names;
}

double Feature(const v1::AnalyseVibrationResponse& response, std::string_view name) {
  const auto found = std::ranges::find(response.features(), name, &v1::VibrationFeature::name);
  return found == response.features().end() ? NAN : found->value();
}

TEST(Geometry, GivesThePublishedOrdersOfA6205) {
  const auto published = ElementsAre(DoubleNear(3.5848, 1e-3), DoubleNear(5.4152, 1e-3),
                                     DoubleNear(4.7135, 1e-3), DoubleNear(0.3983, 1e-3));
  EXPECT_THAT(Must(ParseBearing("9,0.3126,1.537")), published);
  EXPECT_THAT(Must(ParseBearing("pitch=39.04, Balls=9, ball=7.94, angle=0")), published);
  EXPECT_THAT(Must(ParseBearing("bpfo=3.5848,bpfi=5.4152,bsf=2.3567")), published);
  // At 60 degrees the ratio of 0.2 counts half.
  EXPECT_NEAR(Must(ParseBearing("10,2,10,60"))[0], 4.5, 1e-9);
}

TEST(Geometry, RefusesWhatIsNoBearing) {
  for (const auto& [text, words] :
       std::map<std::string, std::string>{{"6205", "BALLS,BALL_DIAMETER"},
                                          {"9,7,94,39,04", "BALLS,BALL_DIAMETER"},
                                          {"9,39.04,7.94", "the ball's first"},
                                          {"9,nan,39", "BALLS,BALL_DIAMETER"},
                                          {"bpfo=107,bpfi=162,bsf=70,ftf=12", "not Hz"}})
    EXPECT_THAT(ParseBearing(text), FailsWith(absl::StatusCode::kInvalidArgument, words)) << text;
}

TEST(Fourier, AgreesWithEigensAtEveryQuickLength) {
  namespace vibration = diagnosis::vibration;
  vibration::Fourier fourier;
  Eigen::FFT<float> plain({}, Eigen::FFT<float>::Unscaled);
  for (int length = 8; length < 1500; length = vibration::QuickLengthFrom(length + 1)) {
    const vibration::Signal signal = vibration::Signal::Random(length);
    vibration::Bins bins(length), back(length);
    plain.fwd(bins.data(), signal.data(), length);
    EXPECT_TRUE(fourier.Forward(signal).isApprox(bins.head(length / 2 + 1), 1e-5)) << length;
    bins.tail(length / 2).setZero();
    plain.inv(back.data(), bins.data(), length);
    EXPECT_TRUE(fourier.Inverse(bins.head(length / 2), length).isApprox(back, 1e-5)) << length;
  }
}

TEST(Vibration, MeasuresASineAsTheTextbookDoes) {
  auto request = Proto<v1::AnalyseVibrationRequest>("rate_hz: 5000 rpm: 2990");
  for (int i = 0; i < 10007; ++i)
    request.add_samples(1 + 0.2 * std::sin(2 * std::numbers::pi * 50 * i / 5000));
  const auto response = Analyse(request);
  EXPECT_NEAR(Feature(response, "RMS"), 0.14142, 1e-3);
  EXPECT_NEAR(Feature(response, "crest factor"), 1.414, 1e-2);
  EXPECT_NEAR(Feature(response, "kurtosis"), 1.5, 1e-2);
  EXPECT_NEAR(Feature(response, "spectral centroid"), 50, 0.1);
  // 0.2 g / sqrt(2) / (2 pi 50 Hz)
  EXPECT_NEAR(Feature(response, "velocity RMS"), 4.4146, 0.02);
  EXPECT_NEAR(Feature(response, "1x velocity RMS"), 4.4146, 0.02);
  EXPECT_NEAR(response.velocity_spectrum().marks(0).hz(), 50, 0.01);
  EXPECT_THAT(Present(response), ElementsAre("strong 1x vibration"));
  EXPECT_EQ(response.fault(), v1::BEARING_FAULT_UNSPECIFIED);
  request.set_bearing("9,7.94,39.04");
  EXPECT_EQ(Analyse(request).fault(), v1::BEARING_FAULT_NONE);
}

TEST(Vibration, TellsUnbalanceMisalignmentAndLoosenessApart) {
  const auto signs = [](std::vector<double> harmonics) {
    v1::AnalyseVibrationRequest request = RequestOf({.harmonics_mm_s = std::move(harmonics)});
    request.set_rpm(1500);
    return Present(Analyse(request));
  };
  EXPECT_THAT(signs({0.8, 0.2}), IsEmpty());
  EXPECT_THAT(signs({7, 1.5}), ElementsAre("high vibration velocity", "strong 1x vibration"));
  EXPECT_THAT(signs({1.5, 3}), ElementsAre("strong 2x vibration"));
  EXPECT_THAT(signs({1.5, 0.9, 0.8, 0.7, 0.6, 0.5}), ElementsAre("many running-speed harmonics"));
}

TEST(Vibration, NamesEachSimulatedDefectOnRigsOfAnySpeedAndRate) {
  std::mt19937 random(1);
  const auto between = [&](double least, double most) {
    return std::uniform_real_distribution(least, most)(random);
  };
  for (uint32_t rig = 0; rig < 45; ++rig) {
    const auto [impacts, fault] = std::array{std::pair(Impacts::kOuterRace, v1::BEARING_FAULT_OUTER_RACE),
                                             std::pair(Impacts::kInnerRace, v1::BEARING_FAULT_INNER_RACE),
                                             std::pair(Impacts::kBall, v1::BEARING_FAULT_BALL)}[rig % 3];
    MotorVibration motor{
        .rate_hz = between(10'000, 40'000), .rpm = between(500, 3600), .impacts = impacts, .seed = rig};
    motor.seconds = between(20, 150) * 60 / motor.rpm;
    motor.resonance_hz = between(0.15, 0.4) * motor.rate_hz;
    v1::AnalyseVibrationRequest request = RequestOf(motor);
    request.set_rpm(motor.rpm * between(0.99, 1.01));
    const auto response = Analyse(request);
    EXPECT_EQ(response.fault(), fault) << rig;
    EXPECT_EQ(std::ranges::count_if(response.envelope_spectrum().marks(), &v1::SpectrumMark::present),
              1 + (impacts == Impacts::kBall && response.envelope_spectrum().marks(3).present()))
        << rig;
  }
}

TEST(Vibration, DoesNotTakeALoosePartForADefectNearAMultipleOfTheSpeed) {
  for (uint32_t seed = 0; seed < 24; ++seed) {
    // The outer race's order is 4.97.
    const auto response =
        Analyse(RequestOf({.seconds = 0.6 + 0.1 * seed, .impacts = Impacts::kOnceARevolution, .seed = seed}));
    EXPECT_THAT(Present(response), ElementsAre("impulsive vibration"));
    EXPECT_EQ(response.fault(), v1::BEARING_FAULT_NONE);
  }
}

TEST(Vibration, AsksForTheRateAndSpeedToBeCheckedWhenLinesFitNoPart) {
  for (const auto& [rate_hz, rpm] : {std::pair(20'000, 1400), {12'000, 1480}, {25'600, 1480}}) {
    v1::AnalyseVibrationRequest request = RequestOf({.impacts = Impacts::kOuterRace});
    request.set_rate_hz(rate_hz);
    request.set_rpm(rpm);
    const auto response = Analyse(request);
    EXPECT_EQ(response.fault(), v1::BEARING_FAULT_UNEXPLAINED) << rate_hz << " " << response.summary();
    EXPECT_EQ(response.signs_size(), 5);
  }
}

TEST(Vibration, StaysQuietOnNoiseAndOnOneKnock) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    v1::AnalyseVibrationRequest request =
        RequestOf({.rate_hz = 12'000, .seconds = 0.5 + seed % 3, .seed = seed});
    if (seed % 2 == 0) request.set_samples(3000, 2);
    EXPECT_EQ(Analyse(request).fault(), v1::BEARING_FAULT_NONE) << seed;
  }
}

TEST(Vibration, NamesCwruAndMfptDefectsAndLeavesHealthyBearingsAlone) {
  NEED_DATA("diagnosis/bearing_signals.i16.gz");
  for (const int seconds : {0, 1}) {
    auto tallies = Must(TallyBearingRecords(seconds));
    EXPECT_EQ(tallies["cwru"].records, seconds == 0 ? 97 : 194);
    EXPECT_GE(tallies["cwru"].named, 0.8 * tallies["cwru"].records);
    EXPECT_EQ(tallies["mfpt"].named_with_alarm, 14);
    EXPECT_EQ(tallies["healthy"].records, seconds == 0 ? 2 : 10);
    EXPECT_EQ(tallies["healthy"].alarms, 0);
  }
}

}  // namespace
}  // namespace tundish::test
