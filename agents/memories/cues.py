"""Reduces a text to the words by which memories are matched to it."""

from conversations.search.tokens import query_tokens

ALWAYS = "*"  # The cue of a memory that every conversation is given.
STEM = 6
FILLER = """
    a about after again all also am an and any are as at be because been before but by can could
    did do does for from get give had has have he hello her here hi him his how i if in into is it
    its just know let like ll m make me more my need no not now of ok on one or our out please re s
    she should so some t tell than thank thanks that the their them then there these they this those
    to up us use used uses ve want was we were what when where which who why will with would yes you
    your
"""
_FILLER = frozenset(FILLER.split())


def cues_in(text: str) -> list[str]:
    words = (_stem(token) for token in query_tokens(text) if token not in _FILLER)
    return list(dict.fromkeys(words))


def _stem(word: str) -> str:
    """Cutting a word short joins most of its forms, in many languages, with no dictionary."""
    if not word.isalpha():
        return word
    for ending in ("s", "ing", "ed", "e"):
        if len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
    return word[:STEM]
