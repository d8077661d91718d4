"""The core of this process. Base classes come from it, so it is chosen once, at the first import."""

from cloudres_cdktf.config.core_choice import choose_for_this_process

CHOICE = choose_for_this_process()
