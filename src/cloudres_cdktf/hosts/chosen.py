"""The core of this process. Base classes come from it, so it is chosen once, at the first import."""

import os

from cloudres_cdktf.hosts.choice import choose_for_this_process

CHOICE = choose_for_this_process()
STARTING_FOLDER = os.getcwd()
"""Default state lies here. As in CDKTF, a program that changes directory later does not move its state."""
