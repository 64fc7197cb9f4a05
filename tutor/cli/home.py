"""`olstutor` alone."""

import argparse

from tutor.cli.session import add_session_options, open_learner, wants_plain

configure = add_session_options


def run(args: argparse.Namespace) -> int | None:
    learner = open_learner(args)
    if wants_plain(args):
        from tutor.ui.plain.home import plain_home

        plain_home(learner)
        return None
    from tutor.ui.app import run_app

    return run_app(learner)
