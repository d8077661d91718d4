"""The runner as our commands start it, by its path, since a CDKTF app's environment may lack this package."""

import os
import sys

if __name__ == "__main__":
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        sys.path[0] = os.getcwd()
    try:
        from cloudres_cdktf.guard.running import run
    except ImportError:
        import runpy

        del sys.argv[0]
        if sys.argv[0] == "-m":
            del sys.argv[0]
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
            runpy.run_path(os.path.abspath(sys.argv[0]), run_name="__main__")
    else:
        run()
