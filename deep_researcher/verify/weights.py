"""Every weight and threshold of the check. docs/benchmarks.md says what they were fitted on."""

# For any sentence.
ENTAILED = 0.5
CONTRADICTED = 0.7
SAME_SUBJECT = 0.4
"""The share of a claim's words from which a source is taken to speak of the same thing."""

# For a report's own sentences, which only reword their quotes.
CLEARLY_ENTAILED = 0.85
CLAUSE_ENTAILED = 0.2
"""Lower, because a clause that has lost its subject is harder to recognise."""
NEW_WORDS = 2
"""Content words that its quotes lack. With more, one rewording in three changes the sense."""
NEW_WORDS_FOR_SPEECH = 4
"""Minutes need words of their own, such as "suggested"."""

# For a draft's freely worded claims. `python -m benchmarks.support --fit` gives these.
WEIGHTS = {
    "entailment": 0.18,
    "second_entailment": 0.24,
    "weakest_clause": 0.25,
    "contradiction": -0.14,
    "coverage": 2.26,
    "length": -1.17,
    "missing_name": -0.64,
    "bias": 2.4,
}
SUPPORTED = 0.0
"""The log-odds from which a claim passes."""
LEAST_ENTAILMENT = -2.0
"""As log-odds. In a manual, a false claim often has all of its words in one paragraph."""
SHORTEST = 8
"""Content words. A claim with fewer is no likelier to be true."""
PLAUSIBLE = -3.0
"""Below these log-odds of entailment, no further reading is worth its time."""
FLATLY_CONTRADICTED = 0.9
RIVAL_OVERLAP = 0.6
"""A sentence with this share of a claim's words is also read alone, for a contradiction."""
CLOSE_WORDING = 0.9
"""The share of its words from which a claim is held to the rules. Freer ones set them off."""

# When a claim or its source is not in English.
FOREIGN_ENTAILED = 0.8
FOREIGN_CONTRADICTED = 0.9
FOREIGN_OVERLAP = 0.25
"""The share of its words that a source in the same language must have."""
UNREAD_OVERLAP = 0.9
"""The share of its words that one source sentence must have, where no model knows the language."""
