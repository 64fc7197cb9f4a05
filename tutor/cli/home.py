"""`olstutor` alone."""

import argparse
import gc

from tutor.cli.session import add_session_options, open_learner, wants_plain

configure = add_session_options


def run(args: argparse.Namespace) -> int | None:
    if wants_plain(args):
        from tutor.ui.plain.home import plain_home

        plain_home(open_learner(args))
        return None
    # Collecting would delay the first frame. The app turns it on again once that is painted.
    gc.disable()
    from tutor.ui.app import run_app

    return run_app(open_learner(args))
