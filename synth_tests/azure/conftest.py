from synth_tests.support.cloud_fixtures import *  # noqa: F403
