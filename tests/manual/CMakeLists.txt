# The manual's links, and its generated page.
furrow_python_tests(manual)
