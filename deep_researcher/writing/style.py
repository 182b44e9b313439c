"""The part of a user's preferences that code can carry out, whatever the model does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    bullets: bool = False


def style_of(preferences: Sequence[str]) -> Style:
    return Style(bullets=any(re.search(r"(?i)\bbullet", wish) for wish in preferences))
