tundish_library(unit_service
  SOURCES associations.cc genealogy.cc population.cc sheet_columns.cc unit.cc unit_import.cc unit_service.cc
          unit_sheet.cc unit_store.cc unit_writer.cc
  DEPS frame server store table)
