"""Turns a name such as Control+a into the fields of a key event."""

from sandboxes.supervisor.protocol import Message, RefusedError

MODIFIERS = {"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "shift": 8}
CODES = {
    **{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32, "Delete": 46},
    **{"PageUp": 33, "PageDown": 34, "End": 35, "Home": 36},
    **{"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40},
}
NAMES = {name.lower(): name for name in CODES}
TEXTS = {"Enter": "\r", "Space": " "}


def key_event(chord: str) -> Message:
    *held, key = [*chord[:-2].split("+"), "+"] if chord.endswith("++") else chord.split("+")
    held, key = ([], "+") if chord == "+" else (held, NAMES.get(key.lower(), key))
    if (len(key) != 1 and key not in CODES) or any(name.lower() not in MODIFIERS for name in held):
        raise RefusedError(
            f"“{chord[:40]}” is not a key. Use one character or one of {', '.join(CODES)}, "
            "perhaps after Control+, Shift+ or Alt+."
        )
    modifiers = sum({MODIFIERS[name.lower()] for name in held})
    text = TEXTS.get(key, "") if key in CODES else key
    letter = ord(key.upper()) if len(key) == 1 and key.isascii() and key.isalnum() else 0
    return {
        "key": " " if key == "Space" else key,
        "code": key if key in CODES else f"Key{key.upper()}" if key.isalpha() else "",
        "windowsVirtualKeyCode": CODES.get(key, letter),
        "modifiers": modifiers,
        "text": "" if modifiers & ~MODIFIERS["shift"] else text,
    }
