# shellcheck shell=bash
# Small, made-up files of the kinds that no simulator prints. Each function prints one.

# Four defects with three causes each, which share their remedies.
defect_sheet() {
  echo "defect,cause,remedy"
  local defect cause
  for defect in "edge crack" "scale pit" "sliver" "lap"; do
    for cause in cold worn wet; do echo "$defect,$cause ${defect##* } roll,mend the $cause roll"; done
  done
}

pump_sheet() {
  printf '%s\n' "Fault,Symptom,Repair" "wear,noise,new bearing" "wear,heat,new bearing" "leak,drips,new seal"
}

pump_cases() {
  echo "noise,temperature,fault"
  local i
  for i in {1..8}; do
    printf '%s\n' "yes,$((80 + i)),wear" "no,$((77 + i)),overload" "no,$((50 + i)),normal" "yes,$((52 + i)),normal"
  done
}

# Annotated work orders.
text_examples() {
  local act part
  for act in replace repair check; do
    for part in pump hose seal valve motor belt fan shaft; do
      printf '{"tokens": ["%s", "the", "%s"], "relations": [{"head": 0, "tail": 1, "type": "acts on"}], ' $act $part
      echo '"entities": [{"start": 0, "end": 1, "type": "activity"}, {"start": 2, "end": 3, "type": "part"}]}'
    done
  done
}
