from synth_tests.support.project_fixtures import *  # noqa: F403
