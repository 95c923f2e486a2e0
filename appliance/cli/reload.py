"""`deskbell reload`"""

import argparse

from appliance.control.client import ask


def run(args: argparse.Namespace) -> None:
    ask(args.data, "reload")
    # The daemon's own, whatever --config says.
    print(f"New calls meet the office in {ask(args.data, 'status')['office']} as its files are now.")
