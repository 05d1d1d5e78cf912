#include "tests/limits/trials.h"

#include "common/base/limits.h"
#include "common/links/graph_data.h"
#include "tests/support/saved_files.h"

namespace tundish::test {
namespace {

using absl::StrCat;

Words ImportSheet(const std::string& graph, const std::string& file) {
  return With(StrCat("graph import ", graph, " FILE --link a,r,b"), file);
}

// A WAV file of `bytes`, most of them padding, or of that many samples.
std::string Wav(int64_t samples, uint32_t padding) {
  const auto number = [](uint32_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  const std::string data = Joined(samples, [&](int64_t i) { return number(Noise(i, 0)).substr(0, 2); });
  const std::string body =
      StrCat("WAVEfmt ", number(16), number(0x10001), number(20'000), number(40'000), number(0x100002),
             "data", number(data.size()), data, "JUNK", number(padding), std::string(padding, '\0'));
  return StrCat("RIFF", number(body.size()), body);
}

std::string Variable(int64_t number, int64_t states) {
  return StrCat("variable v", number, " { type discrete [", states, "] {", Numbered(states, " s"), "}; }\n");
}

std::string Uniform(int64_t states) {
  return StrCat("{ default", Joined(states, [&](int64_t) { return StrCat(" ", 1.0 / states); }), "; }\n");
}

std::string Examples(const Bench& bench, int64_t count, int64_t words, int64_t types) {
  return bench.File("", count, [&](int64_t i) {
    return StrCat(R"({"text": ")", Numbered(words, " w"),
                  R"(", "entities": [{"start": 1, "end": 3, "type": "t)", i % types, "\"}]}\n");
  });
}

void ImportChain(const Bench& bench) {
  bench.Run(Import("chain", bench.File(kTriples, 1500, [](int64_t i) {
    return StrCat("n", i + 1, ",causes,n", i < 10 ? i : 0, "\n");
  })));
}

// Each `fact` adds one of what is counted.
Trial LinkModel(const std::string& counted, int64_t most, std::string (*fact)(int64_t)) {
  return {counted + " of a link model", most, StrCat("at most ", most),
          [](const Bench&, int64_t n) { return With(StrCat("links train g", n, " --time-budget 60s")); },
          [=](const Bench& bench) {
            for (const int64_t n : {most, most + 1})
              bench.Run(Import(StrCat("g", n), bench.File(kTriples, n, fact)));
          }};
}

void MineRules(const Bench& bench) {
  ImportChain(bench);
  bench.Run(With("rules mine chain --rounds 0"));
}

}  // namespace

std::vector<Trial> QuickTrials() {
  using B = const Bench&;
  return {
      {"columns", kMaxColumns, "2,000 columns",
       [](B b, int64_t n) {
         return ImportSheet("columns", Readings(b, "a,b", 2, n - 2, [](int64_t) { return "p,q"; }));
       }},
      {"bytes of a row", 16 << 20, "16 MiB a row",
       [](B b, int64_t n) { return ImportSheet("row", b.File(Gzip({"a,b,c\np,q,", "x", n - 5, "\n"}))); }},
      {"bytes of a name", kMaxNameBytes, "1,024 bytes",
       [](B b, int64_t n) { return Import("name", b.File(StrCat(kTriples, "a,r,", std::string(n, 'x')))); }},
      {"letters of a graph's name", 64, "1 to 64 letters",
       [](B b, int64_t n) { return Import(std::string(n, 'g'), b.File(StrCat(kTriples, "a,r,b"))); }},
      {"relations", kMaxRelations, "10,000 relations",
       [](B b, int64_t n) {
         return Import("relations", b.File(kTriples, n, [](int64_t i) { return StrCat("a,r", i, ",b\n"); }));
       }},
      // The attribute's name counts too.
      {"bytes of a description", kMaxDescriptionBytes - 32, "64 KiB",
       [](B b, int64_t n) {
         const int64_t bytes = n > kMaxDescriptionBytes - 32 ? kMaxDescriptionBytes + 1 : n;
         return Import("description", b.File(StrCat("name,type,note\na,t,", std::string(bytes, 'x'))));
       }},
      {"answers", kMaxAnswers, "1 to 1000",
       [](B, int64_t n) { return With(StrCat("graph search chain n --top ", n)); }, ImportChain},
      {"hops", kMaxHops, "1 to 8",
       [](B, int64_t n) { return With(StrCat("graph paths chain n0 n8 --hops ", n)); }, ImportChain},
      {"bytes of a question", 1024, "1,024 bytes",
       [](B, int64_t n) { return With("ask chain " + std::string(n, 'x')); }, ImportChain},
      {"bytes of a sentence", 8000, "8,000 bytes",
       [](B b, int64_t n) { return With("text read sentence FILE", b.File(std::string(n, 'x'))); }},
  };
}

std::vector<Trial> LargeTrials() {
  using B = const Bench&;
  static constexpr int64_t kMost = kMaxTriples - 10;
  const auto triple = [](int64_t i) { return StrCat("e", i % 1'000'003, ",r", i % 7, ",e", i / 20, "\n"); };
  const auto heat = [](int64_t row) { return StrCat(300 + Noise(row, 0) / 9.0 + Noise(row, 5000) / 9.0); };
  const auto train_on_grades = [=](B b) {
    b.Run(With("property train m FILE --target yield", Readings(b, "yield,grade", 100, 3, [&](int64_t row) {
                 return StrCat(heat(row), ",g", row % 2);
               })));
  };
  return {
      // The rest of the request takes some bytes too.
      {"KiB of a message", (kMaxMessageBytes >> 10) - 1, "64 MiB",
       [](B b, int64_t n) {
         return With("diagnosis vibration FILE --rpm 1500",
                     b.File(Wav(20'000, (n << 10) - 40'000), "record.wav"));
       }},
      {"bytes of a file", kMaxFileBytes, "2 GiB",
       [](B b, int64_t n) {
         const std::string row = "p,q," + std::string(4091, 'x') + "\n";
         return ImportSheet(
             "g", b.File(Gzip({"a,b,c\n", row, (n >> 12) - 1, "p,q," + std::string(4086 + n % 4096, 'x')})));
       }},
      {"rows of a table", kMaxRows, "20 million rows",
       [](B b, int64_t n) { return ImportSheet("g", b.File(Gzip({"a,b\n", "p,q\n", n - 1}))); }},
      {"cells, in rows of 2,000", kMaxCells / kMaxColumns, "500 million cells",
       [](B b, int64_t n) {
         const std::string row = "p,q" + Joined(1998, [](int64_t c) { return StrCat(",", c % 10); }) + "\n";
         return ImportSheet("g", b.File(Gzip({"a,b" + Numbered(1998, ",x") + "\n", row, n - 1})));
       }},
      {"triples", kMaxTriples, "20 million triples",
       [=](B b, int64_t n) {
         return Import("g", b.File(kTriples, n - kMost, [](int64_t i) { return StrCat("a,r0,b", i, "\n"); }));
       },
       [=](B b) { b.Run(Import("g", b.File(kTriples + Joined(kMost, triple), "first"))); }},
      {"sentences", 100'000, "100,000 sentences",
       [](B b, int64_t n) {
         return With("text read g FILE",
                     b.File("", n, [](int64_t i) { return StrCat("Dirt ", i, " causes laps.\n"); }));
       }},
      {"words of an example", 300, "300 words",
       [](B b, int64_t n) { return With("text train m FILE", Examples(b, 20, n, 2)); }},
      {"words of examples, in tens", 30'000, "300,000 words",
       [](B b, int64_t n) { return With("text train m FILE", Examples(b, n, 10, 2)); }},
      {"types of examples", 300, "300 types",
       [](B b, int64_t n) { return With("text train m FILE", Examples(b, 400, 3, n)); }},
      {"types of an ontology", 1000, "1,000 types",
       [](B b, int64_t n) {
         return With(
             "ontology set chain FILE",
             b.File(
                 R"({"types": [)", n - 1, [](int64_t i) { return StrCat(R"({"name": "t)", i, "\"},"); },
                 R"({"name": "t"}]})"));
       },
       ImportChain},
      LinkModel("facts", links::kMaxModelFacts,
                [](int64_t i) { return StrCat("e", i % 100'003, ",r", i % 7, ",e", i / 20, "\n"); }),
      LinkModel("entities", links::kMaxModelEntities,
                [](int64_t i) { return StrCat("e", i, ",r,e", i / 2, "\n"); }),
      LinkModel("relations", links::kMaxModelRelations,
                [](int64_t i) { return StrCat("e", i % 300, ",r", i, ",e", i % 301, "\n"); }),
      {"rows of queries", 200'000, "200000",
       [](B b, int64_t n) {
         return With("rules predict chain FILE --top 1",
                     b.File(kTriples, n, [](int64_t i) { return StrCat("n", i % 1500, ",causes,\n"); }));
       },
       MineRules},
      {"conditions of a rule", 8, "8 conditions",
       [](B, int64_t n) {
         const auto step = [](int64_t i) {
           return StrCat(i == 0 ? "" : ",", "causes(A", i, ",A", i + 1, ")");
         };
         return With(StrCat("rules add chain causes(A0,A", n, ")<-", Joined(n, step)));
       },
       MineRules},
      {"bytes of rules", 60 << 20, "60 MiB",
       [](B b, int64_t n) {
         const std::string rule = "causes(X, Y) <- causes(X, A), causes(A, Y)\n";
         return With("rules import chain FILE", b.File(rule + std::string(n - rule.size(), '#')));
       },
       ImportChain},
      {"chain rules of a relation", 5000, "5,000 chain rules",
       [](B b, int64_t n) {
         return With("rules import g FILE", b.File("", n, [](int64_t i) {
           return StrCat("r0(X, Y) <- r", 1 + i / 100, "(X, A), r", 1 + i % 100, "(A, Y)\n");
         }));
       },
       [](B b) {
         b.Run(Import("g", b.File(kTriples, 2020, [](int64_t i) {
           return StrCat("e", i % 97, ",r", i % 101, ",e", 1 + i % 89, "\n");
         })));
       }},
      {"inputs of a property model", 500, "500",
       [=](B b, int64_t n) {
         return With("property train m FILE --target yield", Readings(b, "yield", 200, n, heat));
       }},
      {"targets of a property model", 16, "16",
       [=](B b, int64_t n) {
         return With("property train m FILE --target" + Numbered(n, " x"),
                     Readings(b, "C", 100, 18, [](int64_t row) { return StrCat(0.1 + row / 1000.0); }));
       }},
      {"specifications", 20'000, "20,000",
       [](B b, int64_t n) {
         return With("property specs m FILE",
                     b.File("grade,target,min\n", n, [](int64_t i) { return StrCat("g", i, ",yield,1\n"); }));
       },
       train_on_grades},
      {"outcomes", 100'000, "100,000 outcomes",
       [](B b, int64_t n) {
         return With("datasets outcomes m FILE",
                     b.File("id,yield\n", n, [](int64_t i) { return StrCat("c", i, ",400\n"); }));
       },
       train_on_grades},
      {"variables of a network", 20'000, "20,000 variables",
       [](B b, int64_t n) {
         return With("diagnosis train m --network FILE", b.File("", n, [](int64_t v) {
           return StrCat(Variable(v, 2), "probability (v", v, v > 0 ? StrCat(" | v", v / 2) : "", ") ",
                         Uniform(2));
         }));
       }},
      {"states of a variable", 1000, "1,000 states",
       [](B b, int64_t n) {
         return With("diagnosis train m --network FILE",
                     b.File(Variable(0, n) + "probability (v0) " + Uniform(n)));
       }},
      {"probabilities of a network, in millions", 9, "10 million probabilities",
       [](B b, int64_t n) {
         return With("diagnosis train m --network FILE", b.File("", n + 1, [](int64_t v) {
           return StrCat(Variable(v, 1000), "probability (v", v, v > 0 ? " | v0) " : ") ", Uniform(1000));
         }));
       }},
      {"values of a cause", 200, "200",
       [](B b, int64_t n) {
         return With("diagnosis train m FILE --cause cause",
                     Readings(b, "cause", 1005, 3, [&](int64_t row) { return StrCat("c", row % n); }));
       }},
      {"causes and signs of a graph", 100'000, "100,000 causes and signs",
       [](B, int64_t n) { return With(StrCat("diagnosis train m --graph g", n)); },
       [](B b) {
         for (const int n : {100'000, 100'001}) {
           b.Run(Import(StrCat("g", n), b.File(kTriples, n - 10'000, [](int64_t i) {
             return StrCat("fault ", i % 10'000, ",has sign,sign ", i, "\n");
           })));
         }
       }},
      {"samples", 4'000'000, "4,000,000",
       [](B b, int64_t n) {
         return With("diagnosis vibration FILE --rpm 1500 --bearing 12,18,105",
                     b.File(Wav(n, 0), "record.wav"));
       }},
      {"sensors", 200, "200",
       [](B b, int64_t n) {
         return With("failure train m FILE --unit motor --time day",
                     Readings(b, "motor,day", 600, n,
                              [](int64_t row) { return StrCat("m", row / 30, ",", row % 30); }));
       }},
  };
}

}  // namespace tundish::test
