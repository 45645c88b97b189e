furrow_library(sql PUBLIC furrow::data PRIVATE SQLite::SQLite3 PostgreSQL::PostgreSQL)
