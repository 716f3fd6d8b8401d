"""Players' names, in the one form that is stored and shown."""

import unicodedata

from stonezero._server.common.limits import Limits, Refusal

# Format characters that Persian, Mongolian, the Indic scripts and emoji are spelled with.
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{MONGOLIAN VOWEL SEPARATOR}"

# Unicode files these as letters and symbols, but they draw nothing.
BLANKS = (
    "\N{HANGUL CHOSEONG FILLER}\N{HANGUL JUNGSEONG FILLER}\N{HANGUL FILLER}"
    "\N{HALFWIDTH HANGUL FILLER}\N{BRAILLE PATTERN BLANK}\N{IDEOGRAPHIC HALF FILL SPACE}"
    "\N{OBJECT REPLACEMENT CHARACTER}\N{MUSICAL SYMBOL NULL NOTEHEAD}"
    "\U00013441\U00013442"  # the Egyptian hieroglyphs' blanks, which Python 3.11 cannot name
)

# Emoji and Han ideographs, of which a browser may know more than this Python does.
GROWING = (range(0x1F000, 0x1FB00), range(0x20000, 0x2FFFE), range(0x30000, 0x3FFFE))


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf") and character not in JOINERS


def _is_visible(character: str) -> bool:
    """A mark is not, since it needs a letter to stand on."""
    if any(ord(character) in block for block in GROWING):
        return True
    return unicodedata.category(character)[0] in "LNPS" and character not in BLANKS


def _normalized(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def nickname(text: str, limits: Limits) -> str:
    """What a player has typed. They can type another, so a bad one is refused."""
    name = _normalized(text)
    if not 0 < len(name) <= limits.name_characters:
        raise Refusal(f"A nickname has 1 to {limits.name_characters} characters.")
    if not any(map(_is_visible, name)):
        raise Refusal("That nickname looks blank. It needs a letter, a digit or a symbol.")
    if any(map(_is_control, name)):
        raise Refusal("A nickname cannot hold control characters.")
    return name


def label(text: str, otherwise: str) -> str:
    """Free text from a record, which is no reason to refuse the game."""
    name = _normalized("".join(each for each in text if each.isspace() or not _is_control(each)))
    return name if any(map(_is_visible, name)) else otherwise
