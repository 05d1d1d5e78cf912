#include "tools/simulator/strip_mill.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/base/status.h"
#include "tools/simulator/chance.h"

namespace tundish::simulator {
namespace {

struct Chemistry {
  double c, si, mn, p, s, al, nb, v, ti, cr, cu, n;
};

struct Grade {
  const char* name;
  double share;
  Chemistry aim;
  double finishing_c;
  double coiling_c;
  // Up to 8 mm; thicker strip may have 10 MPa less yield strength.
  double least_yield_mpa, least_tensile_mpa, most_tensile_mpa, least_elongation_pct;
};

constexpr std::array<Grade, 7> kGrades = {{
    {"SIM-200",
     20,
     {0.04, 0.02, 0.22, 0.012, 0.008, 0.040, 0.001, 0.001, 0.001, 0.02, 0.02, 0.0035},
     885,
     660,
     200,
     290,
     420,
     31},
    {"SIM-260",
     28,
     {0.16, 0.12, 0.45, 0.016, 0.009, 0.030, 0.001, 0.002, 0.002, 0.03, 0.03, 0.0045},
     865,
     620,
     260,
     390,
     520,
     23},
    {"SIM-315",
     22,
     {0.17, 0.25, 1.25, 0.016, 0.007, 0.030, 0.001, 0.003, 0.003, 0.04, 0.03, 0.0045},
     855,
     610,
     315,
     470,
     620,
     20},
    {"SIM-335W",
     6,
     {0.09, 0.38, 0.45, 0.085, 0.006, 0.030, 0.001, 0.002, 0.012, 0.45, 0.30, 0.0045},
     860,
     600,
     335,
     460,
     600,
     21},
    {"SIM-350",
     12,
     {0.07, 0.10, 1.10, 0.012, 0.004, 0.035, 0.030, 0.003, 0.015, 0.03, 0.02, 0.0040},
     860,
     590,
     350,
     450,
     600,
     21},
    {"SIM-460",
     7,
     {0.07, 0.22, 1.55, 0.011, 0.003, 0.035, 0.050, 0.040, 0.018, 0.15, 0.02, 0.0045},
     835,
     560,
     460,
     560,
     740,
     16},
    {"SIM-530",
     5,
     {0.07, 0.12, 1.80, 0.010, 0.002, 0.035, 0.055, 0.005, 0.100, 0.05, 0.02, 0.0040},
     875,
     590,
     530,
     640,
     880,
     13},
}};

constexpr int kColdRolledGrade = 4;

struct Process {
  double slab_mm, furnace_min, discharge_c, roughing_exit_c, bar_mm, entry_c, finishing_c, thickness_mm,
      width_mm, speed_m_s;
  std::array<double, 7> reductions;
  double cooling_c_s, middle_c, coiling_c, water_c, weight_t;
};

Chemistry Melt(const Grade& grade, Chance& chance) {
  // Additions are hit within a few per cent; what comes with the scrap is not.
  const auto vary = [&](double aim, double added_above) {
    return aim * std::exp(chance.Near(0, aim > added_above ? 0.07 : 0.3));
  };
  const Chemistry& a = grade.aim;
  return {vary(a.c, 0),     vary(a.si, 0.05), vary(a.mn, 0),    vary(a.p, 0.05),
          vary(a.s, 1),     vary(a.al, 0),    vary(a.nb, 0.01), vary(a.v, 0.01),
          vary(a.ti, 0.01), vary(a.cr, 0.1),  vary(a.cu, 0.1),  vary(a.n, 1)};
}

Process Roll(const Grade& grade, double thickest_mm, Chance& chance) {
  Process p{};
  p.thickness_mm = std::round(4 * std::exp(chance.Between(std::log(2), std::log(thickest_mm)))) / 4;
  p.slab_mm = chance.Between(0, 1) < 0.7 ? 230 : 250;
  p.furnace_min = std::max(120.0, chance.Near(190, 30));
  p.discharge_c = chance.Near(grade.aim.nb > 0.01 ? 1235 : 1210, 18);
  p.roughing_exit_c = chance.Near(p.discharge_c - 150, 14);
  p.bar_mm = std::round(32 + 1.3 * p.thickness_mm + chance.Between(0, 4));
  p.entry_c = chance.Near(p.roughing_exit_c - 50, 10);
  p.finishing_c = chance.Near(grade.finishing_c, 14);
  p.width_mm = 10 * std::round(chance.Between(100, 180));
  p.speed_m_s = chance.Near(20, 1.2) / std::pow(p.thickness_mm, 0.7);
  constexpr std::array kStrainShares = {0.24, 0.21, 0.17, 0.13, 0.11, 0.08, 0.06};
  for (size_t stand = 0; stand < p.reductions.size(); ++stand) {
    p.reductions[stand] =
        1 - std::pow(p.thickness_mm / p.bar_mm, kStrainShares[stand] * chance.Near(1, 0.07));
  }
  p.coiling_c = chance.Near(grade.coiling_c, 20);
  p.water_c = chance.Between(18, 38);
  p.cooling_c_s =
      (p.finishing_c - p.coiling_c) * p.speed_m_s / 70 * chance.Near(1, 0.08) * (1.14 - p.water_c / 200);
  p.middle_c = chance.Near((p.finishing_c + p.coiling_c) / 2, 12);
  p.weight_t = 7.85e-6 * p.slab_mm * p.width_mm * chance.Between(8, 10.5);
  return p;
}

struct Properties {
  double yield_mpa, tensile_mpa, elongation_pct;
};

// Friction, solid solution, grain size (Hall-Petch), precipitates, pearlite and dislocations, added up.
Properties Strength(const Chemistry& x, const Process& p) {
  // Only the niobium that the furnace dissolves (Irvine) and the titanium that nitrogen leaves can
  // precipitate later.
  const double soluble_nb = std::pow(10, 2.26 - 6770 / (p.discharge_c + 273.15)) / (x.c + 12 * x.n / 14);
  const double nb = std::min(x.nb, soluble_nb * (1 - std::exp(-p.furnace_min / 110)) * 0.7);
  const double free_ti = std::max(0.0, x.ti - 3.42 * x.n - 1.5 * x.s);
  const double late_strain = -std::log((1 - p.reductions[4]) * (1 - p.reductions[5]) * (1 - p.reductions[6]));
  const double grain_um =
      12.5 *
      std::exp((p.finishing_c - 860) / 330 + (p.coiling_c - 600) / 600 + (p.discharge_c - 1210) / 1500) *
      std::pow(p.cooling_c_s / 25, -0.13) / (1 + 1.2 * x.c + 0.17 * x.mn) / (1 + (9 + 22 * late_strain) * nb);
  const double hall_petch = 1 / std::sqrt(grain_um / 1000);
  const double precipitates =
      (1300 * nb + 750 * x.v + 1750 * free_ti) * std::exp(-std::pow((p.coiling_c - 595) / 85, 2));
  const double pearlite_pct = std::max(0.0, 100 * (x.c - 0.02) / 0.75 * (1 + 0.15 * x.mn));
  const double dislocations = (25 + 40 * x.mn) / (1 + std::exp((p.coiling_c - 545) / 22));
  const double solutes = 32 * x.mn + 83 * x.si + 680 * x.p + 38 * x.cu + 10 * x.cr;
  const double yield = 62 + solutes + 17.4 * hall_petch + precipitates + 0.7 * pearlite_pct + dislocations;
  const double tensile =
      235 + 1.05 * solutes + 9.5 * hall_petch + 1.1 * precipitates + 3.9 * pearlite_pct + 1.5 * dislocations;
  return {yield, tensile,
          39 * std::pow(tensile / 340, -1.05) * std::pow(p.thickness_mm / 5, 0.06) - 90 * x.s};
}

// Adds cells from left to right, and names the columns on the first row.
class Sheet {
 public:
  void Text(const char* name, std::string_view text) { Next(name).AddText(text); }
  void Number(const char* name, double value, int decimals = 0) {
    const double scale = std::pow(10, decimals);
    Next(name).AddNumber(std::round(value * scale) / scale);
  }
  void EndRow() { next_ = 0; }
  absl::StatusOr<Table> Finish(std::string source) && {
    return Table::Make(std::move(source), std::move(columns_));
  }

 private:
  Column& Next(const char* name) {
    return next_++ < columns_.size() ? columns_[next_ - 1] : columns_.emplace_back(name);
  }

  std::vector<Column> columns_;
  size_t next_ = 0;
};

void AddChemistry(const Chemistry& x, Sheet& sheet) {
  const std::tuple<const char*, double, int> cells[] = {
      {"C", x.c, 3},   {"Si", x.si, 3}, {"Mn", x.mn, 2}, {"P", x.p, 3},   {"S", x.s, 4},   {"Al", x.al, 3},
      {"Nb", x.nb, 4}, {"V", x.v, 4},   {"Ti", x.ti, 4}, {"Cr", x.cr, 3}, {"Cu", x.cu, 3}, {"N", x.n, 4}};
  for (const auto& [name, value, decimals] : cells) sheet.Number(name, value, decimals);
}

void AddProcess(const Process& p, Sheet& sheet) {
  sheet.Number("slab_thickness_mm", p.slab_mm);
  sheet.Number("width_mm", p.width_mm);
  sheet.Number("furnace_time_min", p.furnace_min);
  sheet.Number("discharge_temp_c", p.discharge_c);
  sheet.Number("roughing_exit_temp_c", p.roughing_exit_c);
  sheet.Number("bar_thickness_mm", p.bar_mm);
  sheet.Number("finish_entry_temp_c", p.entry_c);
  constexpr std::array kStands = {"f1_reduction_pct", "f2_reduction_pct", "f3_reduction_pct",
                                  "f4_reduction_pct", "f5_reduction_pct", "f6_reduction_pct",
                                  "f7_reduction_pct"};
  for (size_t stand = 0; stand < kStands.size(); ++stand)
    sheet.Number(kStands[stand], 100 * p.reductions[stand], 1);
  sheet.Number("thickness_mm", p.thickness_mm, 2);
  sheet.Number("exit_speed_m_s", p.speed_m_s, 2);
  sheet.Number("finish_exit_temp_c", p.finishing_c);
  sheet.Number("water_temp_c", p.water_c, 1);
  sheet.Number("cooling_rate_c_s", p.cooling_c_s, 1);
  sheet.Number("runout_temp_c", p.middle_c);
  sheet.Number("coiling_temp_c", p.coiling_c);
  sheet.Number("weight_t", p.weight_t, 2);
}

}  // namespace

absl::StatusOr<Table> SimulateStrip(int coils, uint32_t seed, StripOrder order) {
  const bool is_thin = order == StripOrder::kForColdRolling;
  RETURN_IF_ERROR(CheckTableSize(coils, 40, int64_t{200} * coils));
  Chance chance(seed);
  Sheet sheet;
  for (int coil = 0, heat = 1; coil < coils; ++heat) {
    double draw = chance.Between(0, 100);
    const Grade& grade = is_thin ? kGrades[kColdRolledGrade]
                                 : *std::find_if(kGrades.begin(), kGrades.end() - 1,
                                                 [&](const Grade& one) { return (draw -= one.share) < 0; });
    const Chemistry chemistry = Melt(grade, chance);
    // What the analysis does not show, and all coils of the heat share.
    const double heat_effect = chance.Near(1, 0.01);
    for (int left = chance.Between(2, 7); left > 0 && coil < coils; --left) {
      const Process process = Roll(grade, is_thin ? 4 : 16, chance);
      const Properties truth = Strength(chemistry, process);
      const double sample_effect = heat_effect * chance.Near(1, 0.012);
      sheet.Text("coil_id", absl::StrFormat("S%d-C%07d", seed, ++coil));
      sheet.Text("heat_id", absl::StrFormat("S%d-H%06d", seed, heat));
      sheet.Text("grade", grade.name);
      AddChemistry(chemistry, sheet);
      AddProcess(process, sheet);
      sheet.Number("yield_mpa", chance.Near(truth.yield_mpa * sample_effect, 7));
      sheet.Number("tensile_mpa", chance.Near(truth.tensile_mpa * sample_effect, 4));
      sheet.Number("elongation_pct", truth.elongation_pct / sample_effect * chance.Near(1, 0.045), 1);
      sheet.EndRow();
    }
  }
  return std::move(sheet).Finish("simulated-strip.csv");
}

absl::StatusOr<Table> StripSpecifications() {
  Sheet sheet;
  for (const Grade& grade : kGrades) {
    for (const int over_mm : {0, 8}) {
      sheet.Text("grade", grade.name);
      sheet.Number("thickness over", over_mm);
      sheet.Number("thickness up to", over_mm + 8);
      sheet.Number("yield_mpa min", grade.least_yield_mpa - (over_mm == 0 ? 0 : 10));
      sheet.Number("tensile_mpa min", grade.least_tensile_mpa);
      sheet.Number("tensile_mpa max", grade.most_tensile_mpa);
      sheet.Number("elongation_pct min", grade.least_elongation_pct);
      sheet.EndRow();
    }
  }
  return std::move(sheet).Finish("simulated-specifications.csv");
}

}  // namespace tundish::simulator
