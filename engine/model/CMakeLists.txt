furrow_library(model PUBLIC furrow::tasks PRIVATE ZLIB::ZLIB)
