"""`python -m cloudres_cdktf main.py` runs an app under the guard."""

from cloudres_cdktf.guard.running import run

if __name__ == "__main__":
    run()
