"""A paper's argument as named steps: the model, its readers, the run and the reports."""
