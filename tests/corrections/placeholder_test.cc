// Delete this file with the first real test.
