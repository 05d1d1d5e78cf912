tundish_library(rule_generator SOURCES generator.cc DEPS base PRIVATE_DEPS neural PCH torch_pch)
tundish_library(miner_service SOURCES miner_service.cc pools.cc DEPS rule_generator server store)
tundish_program(tundish-rule-miner SOURCES main.cc DEPS miner_service)
