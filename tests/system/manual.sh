# shellcheck shell=bash
# What a reader has at hand when they follow a page of the manual. manual_test.cc calls before_PAGE, if there is
# one, and then the page's commands, in a folder of their own. The pages share one stack, which has the demo.
root=$(dirname "${BASH_SOURCE[0]}")/../..
# shellcheck source=tests/support/example_files.sh
source "$root/tests/support/example_files.sh"

# Fewer coils than the pages ask for, so that training takes seconds.
tundish-simulator() {
  local words=("${@/#3000/100}")
  command tundish-simulator "${words[@]/#4000/500}"
}
curl() { command curl --silent --fail-with-body --noproxy '*' "$@"; }
lines() { printf '%s\n' "$@"; }

before_README() {
  defect_sheet >defects.xlsx
  tundish-simulator --coils 60 | sed 1s/yield_mpa/"yield strength"/ >coils.xlsx
  tundish-simulator --coils 3 --seed 1 >new-coils.xlsx
  pump_cases >cases.xlsx
  tundish-simulator finishing --coils 200 >history.csv
  tundish-simulator finishing --coils 3 --seed 1 >waiting.csv
}

before_link-prediction() {
  lines head,relation,tail ",causes,lap" >questions.csv
  lines head,relation,tail "cold lap roll,causes,sliver" >test.csv
}

before_review() { tundish graph add plant dirt causes "seal laek"; }

before_mappings() {
  cp "$root/deploy/demo/maintenance-fmea.csv" fmea.xlsx
  lines :ID,:LABEL dent,defect chain,cause >nodes.csv
  lines :START_ID,:TYPE,:END_ID chain,causes,dent >relationships.csv
}

before_texts() {
  cp "$root/deploy/demo/maintenance-report.txt" report.txt
  lines Asset,Description "pump 1,replace the hose" >orders.xlsx
  text_examples | tee examples.jsonl >test.jsonl
  tundish text train orders examples.jsonl
}

before_rules() {
  lines head,relation,tail ",causes,centre segregation" >queries.csv
  lines head,relation,tail "high superheat,causes,V-segregation" >test.csv
  tundish graph import other-plant "$root/deploy/demo/units/slab-caster.csv"
}

before_property() { tundish-simulator --coils 5 --seed 1 >lab.csv; }

before_metallurgy() { lines C,Mn 0.16,1.2 >steels.csv; }

before_diagnosis() {
  lines "loud hum,slow start" yes,no >cases.csv
  pump_sheet >sheet.csv
}

before_route() {
  tundish-simulator finishing --log --coils 20 --seed 2 >finished.csv
  lines coil_id,route,price,cost "F1-00001,Push pickling,15000,12000" >results.csv
}

before_units() {
  lines heat,slab,coil,caster,time H-310,S-1,C-104{2,3}",2,2026-03-01 08:00" >march.xlsx
}

before_http() {
  lines head,relation,tail burr,causes,sliver >facts.csv
  tundish-simulator --coils 60 >coils.csv
  # In place of the demo's, whose training was cancelled.
  tundish property train strip coils.csv --target yield_mpa --method gcn
}
