tundish_library(simulator SOURCES caster.cc finishing_plant.cc motor_fleet.cc production.cc strip_mill.cc DEPS base table)
if(TUNDISH_FRONT_ENDS)
  tundish_program(tundish-simulator SOURCES main.cc DEPS simulator PCH cli_pch)
endif()
