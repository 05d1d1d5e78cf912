#include "tests/limits/trials.h"

namespace tundish::test {
namespace {

using absl::StrCat;
using B = const Bench&;

Words ImportUnits(const std::string& file) { return With("units import FILE", file); }

// Each unit passes every fork's mill and one of its two lines. One more unit passes `others` stations.
Words TrainOnLog(const Bench& bench, int64_t forks, int64_t others) {
  const auto unit = [&](int64_t u) {
    return Joined(forks, [&](int64_t fork) {
      return StrCat("u", u, ",mill ", fork, ",", 2 * fork, ",\nu", u, ",line ", fork, "-", Noise(u, fork) % 2,
                    ",", 2 * fork + 1, ",", fork + 1 == forks ? StrCat(Noise(u, 5000)) : "", "\n");
    });
  };
  return With("route train m FILE --unit coil --step step --time time --maximise gain",
              bench.File("coil,step,time,gain\n", 80, unit, Joined(others, [](int64_t i) {
                           return StrCat("long,station ", i, ",", i, ",\n");
                         })));
}

}  // namespace

std::vector<Trial> QuickPlantTrials() {
  return {
      {"bytes of a unit's id", 256, "256 bytes",
       [](B b, int64_t n) { return ImportUnits(b.File("coil,width\n" + std::string(n, 'x') + ",1\n")); }},
      {"parents of a unit", 100, "past the limit of 100",
       [](B b, int64_t n) { return ImportUnits(b.File("coil,parent\nc,s" + Numbered(n - 1, "|s"))); }},
      {"bytes of an attribute", 1024, "1,024 bytes",
       [](B b, int64_t n) { return ImportUnits(b.File("coil,grade\nnoted," + std::string(n, 'x'))); }},
      {"defects of a unit", 100, "past the limit of 100",
       [](B b, int64_t n) { return ImportUnits(b.File("coil,defect\nflawed,d" + Numbered(n - 1, "|d"))); }},
      {"visits of a unit", 1000, "past the limit of 1000",
       [](B b, int64_t n) {
         return ImportUnits(b.File("coil,machine\nwell-travelled,m" + Numbered(n - 1, "|m")));
       }},
      {"values of a unit", 2000, "past the limit of 2000",
       [](B b, int64_t n) {
         return ImportUnits(Readings(b, "coil", 1, n - 2, [](int64_t) { return "measured"; }));
       },
       [](B b) { b.Run(ImportUnits(b.File("coil,speed,load\nmeasured,1,2\n"))); }},
  };
}

std::vector<Trial> LargePlantTrials() {
  return {
      {"rows of units", 250'000, "250,000",
       [](B b, int64_t n) {
         return ImportUnits(b.File("coil,width\n", n, [](int64_t i) { return StrCat("c", i, ",1200\n"); }));
       }},
      // A hundred parents with 99 each, or one of them with 100.
      {"ancestors of a unit", 10'000, "10,000 ancestors",
       [](B b, int64_t n) {
         return ImportUnits(b.File(StrCat("coil,parent\nc,p", n - 10'000 + 99, Numbered(99, "|p"))));
       },
       [](B b) {
         b.Run(ImportUnits(b.File("slab,parent\n", 101, [](int64_t p) {
           return StrCat("p", p, ",h", p, Numbered(p < 100 ? 98 : 99, StrCat("|h", p, "-")), "\n");
         })));
       }},
      {"units of a trace", 100'000, "100,000 units",
       [](B, int64_t n) { return With(StrCat("units trace H", n)); },
       [](B b) {
         for (const int n : {100'000, 100'001})
           b.Run(ImportUnits(b.File("heat,coil\n", n - 1,
                                    [&](int64_t i) { return StrCat("H", n, ",C", n, "-", i, "\n"); })));
       }},
      {"aggregates of a plant", 1000, "1,000", [](B b, int64_t n) { return TrainOnLog(b, 1, n - 3); }},
      {"forks of a plant", 200, "200 forks", [](B b, int64_t n) { return TrainOnLog(b, n, 0); }},
      {"inputs of a fork", 500, "500 inputs",
       [](B b, int64_t n) {
         return With("route train m FILE --route line --maximise gain",
                     Readings(b, "line,gain", 400, n,
                              [](int64_t row) { return StrCat("l", row % 2, ",", Noise(row, 5000)); }));
       }},
  };
}

}  // namespace tundish::test
