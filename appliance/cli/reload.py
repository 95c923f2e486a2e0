"""`deskbell reload`"""

import argparse

from appliance.control.client import ask


def run(args: argparse.Namespace) -> None:
    ask(args.data, "reload")
    print("New calls meet the office as its files are now.")
