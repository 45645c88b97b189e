furrow_test(data/files furrow::test_logs)
