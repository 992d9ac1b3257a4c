"""The test runners whose results we can read, one module for each. `table` lists them."""
