furrow_test(http furrow::http)

# The API as a caller meets it, in Python.
furrow_python_tests(http)
