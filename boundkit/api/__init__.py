"""The calls that users make of one claim: `prove`, `recheck` and their results."""
