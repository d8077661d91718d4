from synth_tests.support.app_fixtures import *  # noqa: F403
