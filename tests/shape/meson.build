# Its tests are in ../operator.
