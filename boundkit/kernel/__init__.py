"""The trusted core: terms, intervals, facts, rules and replay. It imports no other part."""
