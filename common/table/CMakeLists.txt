tundish_library(table SOURCES csv_writer.cc header.cc numbers.cc table.cc table_stream.cc totals.cc triple_columns.cc
                DEPS base)
