"""Small models of claims about objects, found in doubles. Nothing here is trusted."""

from boundkit.refute.models.counterexamples import counterexamples, models_of
from boundkit.refute.models.sampling import ModelSample, sample, tight

__all__ = ["ModelSample", "counterexamples", "models_of", "sample", "tight"]
