find_package(Arrow CONFIG REQUIRED GLOBAL)
find_package(Parquet CONFIG REQUIRED GLOBAL)
find_package(expat CONFIG REQUIRED GLOBAL)
find_package(libzip CONFIG REQUIRED GLOBAL)
find_library(FREEXL freexl REQUIRED)

tundish_library(table_readers
  SOURCES delimited.cc grid.cc parquet.cc read_table.cc text_bytes.cc xls.cc xlsx.cc xlsx_styles.cc xml_package.cc
  DEPS base table
  PRIVATE_DEPS Arrow::arrow_shared Parquet::parquet_shared expat::expat libzip::zip ICU::uc ${FREEXL})
