"""What `sparsity` and `testing` share: checks of numbers and arrays, and losses on them."""
