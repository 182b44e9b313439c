from deep_researcher.evidence import Citation
from deep_researcher.protocols import Entailment


class FixedEntailer:
    """Gives one answer to everything, so that what the rules do can be seen alone."""

    def __init__(self, entails=0.99, contradicts=0.0):
        self.answer = Entailment(entails, contradicts)
        self.asked = []

    def judge(self, pairs):
        self.asked += pairs
        return [self.answer] * len(pairs)


def quotes(*sentences):
    return [Citation("notes.md", "line 1", sentence) for sentence in sentences]
