furrow_test(data/files furrow::files)
