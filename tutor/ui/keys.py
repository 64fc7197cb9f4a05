"""The keys that other transports need to know of."""

from tutor.ui.download import can_download

# Browsers and VS Code pass both on. The second is for keyboards with no F keys.
MENU_KEYS = "f2,ctrl+y"
# Escape as the kitty keyboard protocol sends it, which cannot be taken for the start of another key.
ESCAPE = "\x1b[27u"
# A label for each key that deserves a button on a touch screen, and what a terminal sends for it.
BUTTONS = (
    ("Menu", "\x1bOQ"),
    ("Hint", "?"),
    ("Back", "\x10"),
    ("Skip", "\x0e"),
    ("Tables", "\x14"),
    ("Tab", "\t"),
    ("←", "\x1b[D"),
    ("↑", "\x1b[A"),
    ("↓", "\x1b[B"),
    ("→", "\x1b[C"),
    ("Esc", ESCAPE),
    ("Enter", "\r"),
)


def is_kept_by_browser(key: str) -> bool:
    """Whether the learner is in a browser, where this key would open or close a tab or window instead."""
    return key in ("ctrl+n", "ctrl+t", "ctrl+w") and can_download()
