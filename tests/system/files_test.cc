// Every command that reads a file gives the clean file's result for the forms in which people save it.
// The commands take turns at the forms, to save time; with TUNDISH_ALL_FORMS set, each gets them all.
#include <absl/strings/str_replace.h>

#include "tests/support/command_test.h"
#include "tests/system/file_forms.h"

namespace tundish::test {
namespace {

using Words = std::vector<std::string>;

struct Reading {
  // Commands, with "; " between them. FILE stands for the file. Here and in the file, @ stands for a name
  // that is new for each form; it is q0q for the clean file, whose results later readings build on.
  std::string script;
  std::string clean;
  // Something that only a right result has, in lower case if it is ASCII.
  std::string expected;
  std::vector<Form> (*forms)(std::string_view) = TableForms;
};

std::string Lines(std::string_view header, int count, absl::FunctionRef<std::string(int)> line) {
  std::string text(header);
  for (int i = 0; i < count; ++i) absl::StrAppend(&text, line(i), "\n");
  return text;
}

std::string Day(int day) { return absl::StrFormat("2026-03-%02d 14:30", day); }

class Files : public CommandTest {
 protected:
  // What the commands print, without the output of those that start with a minus.
  std::string Result(std::string_view script, const Form& form, const std::string& name) {
    std::string printed;
    for (std::string_view command : absl::StrSplit(script, "; ")) {
      const bool counts = !absl::ConsumePrefix(&command, "-");
      Words words = absl::StrSplit(absl::StrReplaceAll(command, {{"@", name}}), ' ');
      if (std::ranges::count(words, "--format") == 0) words.insert(words.end(), {"--format", "csv"});
      if (const auto file = std::ranges::find(words, "FILE"); file != words.end()) {
        *file = File("saved", form.bytes);
        if (!form.encoding.empty()) words.insert(words.end(), {"--encoding", form.encoding});
      }
      const Ran ran = Must(stack_->Try(words));
      EXPECT_EQ(ran.status, 0) << command << ", from " << form.name << ": " << ran.errors;
      for (const std::string_view line : absl::StrSplit(counts ? std::string_view(ran.output) : "", '\n')) {
        const std::string plain = absl::StrReplaceAll(absl::AsciiStrToLower(line), {{name, "@"}}) + "\n";
        // An empty margin is listed as left out, and each form appends its row to the same dataset.
        if (!line.ends_with("it has no name") && !printed.ends_with(plain)) printed += plain;
      }
    }
    return printed;
  }

  void Check(const std::vector<Reading>& readings) {
    for (const auto& [script, clean, expected, forms] : readings) {
      const auto named = [&](const std::string& name) { return absl::StrReplaceAll(clean, {{"@", name}}); };
      const std::string result = Result(script, {"the clean file", named("q0q")}, "q0q");
      EXPECT_THAT(result, testing::HasSubstr(expected)) << script;
      const size_t count = forms(clean).size(), turn = turns_++ % count;
      for (size_t i = 0; i < count; ++i) {
        if (i != turn && std::getenv("TUNDISH_ALL_FORMS") == nullptr) continue;
        const std::string name = absl::StrCat("q", i + 1, "q");
        const Form form = forms(named(name))[i];
        EXPECT_EQ(Result(script, form, name), result) << script << ", from " << form.name;
      }
    }
  }

  size_t turns_ = 0;
};

TEST_F(Files, OfKnowledgeAndUnitsReadAlikeInEveryForm) {
  Start({"--only", "graph,diagnosis"});
  const std::string sheet = "mode,cause,action\nseal leak,Verschleiß,flush\n,007,cool\nlaps,dirt,\n";
  const std::string examples = Lines("", 20, [](int i) {
    return absl::StrFormat(R"({"text": "Öl in p%d", "entities": [{"start": 0, "end": 2, "type": "oil"}]})",
                           i);
  });
  Check({
      {"-graph import @ FILE; graph export @",
       "head,relation,tail,weight\n007,causes,laps,0.5\nÖl,causes,laps,2\n", "007,causes,laps,0.5"},
      {"-graph import s@ FILE --link cause,causes,mode --ditto mode; graph export s@", sheet,
       "007,causes,seal leak"},
      {"-mappings save @ FILE; mappings show @",
       "{\"links\": [\n{\"head_column\": \"cause\", \"relation\": \"führt zu\", \"tail_column\": "
       "\"mode\"}]}\n",
       "führt zu", TextForms},
      {"-graph import m@ FILE --mapping q0q; graph export m@", sheet, "dirt,führt zu,laps"},
      {"-ontology set @ FILE; ontology show @",
       "{\"types\": [\n{\"name\": \"Gerüst\", \"category\": \"machine\"}]}\n", "gerüst", TextForms},
      {"text read q0q FILE --dry-run --format table",
       "Shift report\nThe laps on the second strand of the older slab caster were\ndue to Öl.\n",
       "Öl —causes→ laps", TextForms},
      {"text read q0q FILE --column text --dry-run --format table",
       "id,text\n1,Dirt causes laps.\n2,Öl causes slivers.\n", "Öl —causes→ slivers"},
      {"-text train @ FILE; text evaluate @ " + File("examples.jsonl", examples), examples, "entities,1,",
       TextForms},
      {"text evaluate q0q FILE", examples, "entities,1,", TextForms},
      {"-units import FILE; units trace 0@; units values S@",
       "heat,slab,caster,time,defect,superheat\n0@,S@,2," + Day(14) + ",laps,41.5\n", "2026-03-14"},
      {"-units confirm q0q --file FILE; units causes q0q Sq0q; -units withdraw q0q Sq0q",
       "slab,cause\nSq0q,Öl\n", "Öl"},
  });
}

TEST_F(Files, OfLinksAndRulesReadAlikeInEveryForm) {
  Start({"--only", "graph,link_prediction,reasoning_evaluator"});
  const std::string header = "head,relation,tail\n";
  const auto beside = [](int i) { return absl::StrFormat("Öl %d,beside,00%d", i, i); };
  Run({"graph", "import", "g",
       File("near.csv", Lines(header, 30, [](int i) { return absl::StrFormat("00%d,near,Öl %d", i, i); })),
       File("beside.csv", Lines(header, 24, beside))});
  const std::string valid = header + beside(24) + "\n" + beside(25) + "\n", test = header + beside(26) + "\n";
  const std::string queries = header + "Öl 27,beside,\n,beside,0028\n";
  File("test.csv", test);
  const std::string evaluate = " evaluate g " + (stack_->folder() / "test.csv").string();
  Check({
      {"-rules mine g --rounds 0 --valid FILE; rules" + evaluate, valid, "overall,2,1,"},
      {"-rules import g FILE; rules export g", "# Für alle\nbeside(X, Y) <- near(Y, X)\n", "near(y, x)",
       TextForms},
      {"rules predict g FILE --top 1", queries, "2,1,Öl 28,"},
      {"rules evaluate g FILE", test, "overall,2,1,"},
      {"-links train g --valid FILE; links" + evaluate, valid, "overall,2,"},
      {"links predict g FILE --top 1 --no-reasons", queries, "1,1,0027,"},
      {"links score g FILE", test, "Öl 26,beside,0026,"},
      {"links evaluate g FILE", test, "overall,2,"},
  });
}

TEST_F(Files, OfCoilsReadAlikeInEveryForm) {
  Start({"--only", "property,route"});
  const auto coil = [](int i) {
    const double carbon = 0.1 + i * 7 % 40 / 400.0, manganese = 0.8 + i * 11 % 41 / 50.0;
    return absl::StrFormat("00%d,%.4f,%.2f,%d,%s,%.1f", i, carbon, manganese, 560 + i * 13 % 90,
                           i % 2 == 0 ? "Glühe" : "Beize", 200 + 600 * carbon + 60 * manganese + i * 17 % 23);
  };
  const std::string header = "id,C,Mn,coiling temp,line,yield\n";
  const std::string coils = Lines(header, 60, coil), few = Lines(header, 2, coil);
  const std::string asked = File("few.csv", few), routes = " FILE --route line --maximise yield";
  Check({
      {"property columns FILE --target yield", coils, "mn,element"},
      {"-property train @ FILE --target yield; property predict @ " + asked, coils, "yield"},
      {"-property specs q0q FILE; property specs q0q", "grade,target,min,max\n,yield,1.5,900\n", "1.5"},
      {"property predict q0q FILE --id id", few, "001,"},
      {"property explain q0q FILE --row 2", few, "mn"},
      {"property design q0q FILE --adjust Mn --limit yield=345:", few, "mn"},
      {"property metallurgy FILE", few, "\n2,"},
      {"-datasets outcomes q0q FILE; datasets answers q0q", "id,yield\n001,351.5\n", "351.5"},
      {"-datasets append q0q FILE; datasets export q0q", header + coil(77) + "\n", "\n0077,"},
      {"route columns" + routes, coils, "mn,"},
      {"-route train r@" + routes + "; route recommend r@ " + asked, coils, "\n2,"},
      {"route columns " + File("coils.csv", coils) + " --route line --maximise yield --plant FILE",
       "from,to\nstart,Glühe\nstart,Beize\n", "mn,"},
      {"route recommend rq0q FILE", few, "\n2,"},
      {"route explain rq0q FILE", few, "glühe"},
  });
}

TEST_F(Files, OfMachinesReadAlikeInEveryForm) {
  Start({"--only", "diagnosis"});
  const auto one_case = [](int i) {
    return absl::StrFormat("%s,%.1f,%s", i % 5 < 2 ? "yes" : "no", 40 + 9 * (i % 2) + i * 7 % 13 / 2.0,
                           i % 2 == 0 ? "Verschleiß" : "dirt");
  };
  const std::string cases = Lines("noise,temp,cause\n", 30, one_case),
                    signs = "noise,temp\nyes,41.5\nno,52.5\n";
  const auto reading = [](int i) {
    return absl::StrFormat("00%d,%s,%.1f", i / 8, Day(10 + i % 8), 40 + i % 8 * (i % 8) + i * 7 % 5 / 2.0);
  };
  const std::string lives = Lines("motor,time,temp\n", 96, reading),
                    life = Lines("motor,time,temp\n", 5, reading);
  const std::string record = Lines("time (s),accel (g)\n", 2000, [](int i) {
    return absl::StrFormat("%.4f,%.4f", i / 2000.0, std::sin(i * std::numbers::pi / 40));
  });
  const std::string network =
      "// Eine Lampe\nvariable Fuse { type discrete [ 2 ] { ok, durchgebrannt_ä }; }\n"
      "variable Lamp { type discrete [ 2 ] { on, off }; }\nprobability ( Fuse ) { table 0.8, 0.2; }\n"
      "probability ( Lamp | Fuse ) { (ok) 0.75, 0.25;\ndefault 0, 1; }\n";
  Check({
      {"diagnosis columns FILE --cause cause", cases, "temp,"},
      {"-diagnosis train @ FILE --cause cause; diagnosis predict @ " + File("signs.csv", signs), cases,
       "1,,1,verschleiß"},
      {"diagnosis predict q0q FILE", signs, "2,,1,dirt"},
      {"diagnosis explain q0q FILE --row 2", signs, "dirt"},
      {"-diagnosis train n@ --network FILE; diagnosis explain n@ --set Lamp=off", network, "durchgebrannt_ä",
       TextForms},
      {"diagnosis vibration FILE --rpm 1500", record, "strong 1x vibration,present"},
      {"-failure train f@ FILE --unit motor --time time; failure predict f@ " + File("life.csv", life) +
           " --within 2",
       lives, "5,000,2026-03-14"},
      {"failure predict fq0q FILE --within 2", life, "5,000,2026-03-14"},
      {"failure report fq0q FILE --within 2", "motor,time,temp\n@," + Day(14) + ",41.5\n", "@,"},
  });
}

TEST_F(Files, OfSettingsAndTokensReadAlikeFromWindows) {
  Start({"--only", "graph"});
  const std::string token = Must(ReadFile(stack_->data() / "admin.token"));
  const std::string settings =
      absl::StrFormat("server = \"127.0.0.1:%d\"\ntoken-file = \"%s\"\nformat = \"json\"\n", stack_->port(),
                      (stack_->folder() / "token").string());
  const std::filesystem::path hashes = stack_->data() / "tokens";
  Must(WritePrivateFile(hashes, TextForms(Must(ReadFile(hashes)))[0].bytes));
  for (const int form : {0, 1}) {
    File("token", TextForms(token)[form].bytes);
    EXPECT_THAT(Run({"--config", File("config", TextForms(settings)[form].bytes), "graph", "list"}),
                testing::StartsWith("{"));
  }
}

}  // namespace
}  // namespace tundish::test
