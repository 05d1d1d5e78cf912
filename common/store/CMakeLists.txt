find_package(SQLiteCpp CONFIG REQUIRED GLOBAL)
find_package(PostgreSQL REQUIRED GLOBAL)
find_package(libpqxx CONFIG REQUIRED GLOBAL)

tundish_library(store
  SOURCES archive.cc batch.cc blobs.cc database.cc postgres_connection.cc requests.cc sqlite_connection.cc
  DEPS base
  PRIVATE_DEPS SQLiteCpp libpqxx::pqxx PostgreSQL::PostgreSQL)
