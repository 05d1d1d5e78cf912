find_package(Arrow CONFIG REQUIRED GLOBAL)
find_package(Parquet CONFIG REQUIRED GLOBAL)
find_package(expat CONFIG REQUIRED GLOBAL)
find_package(libzip CONFIG REQUIRED GLOBAL)

tundish_library(table_readers
  SOURCES biff_records.cc cell_formats.cc compound_file.cc delimited.cc grid.cc gzip.cc parquet.cc read_table.cc
          xls.cc xlsx.cc xml_package.cc
  DEPS base table
  PRIVATE_DEPS Arrow::arrow_shared Parquet::parquet_shared expat::expat libzip::zip ICU::uc)
add_subdirectory(late)
