"""`cloudres output --raw`."""


def test_one_output_is_printed_as_it_is_and_a_secret_only_on_request(project):
    outputs = {
        "text": {"value": 'é "a"\n\x1b[1mb'},
        "ports": {"value": [9007199254740993, True]},
        "key": {"value": "hunter2", "sensitive": True},
    }
    project.stack("a", output=outputs).stack("b", output={"text": {"value": "other"}})
    project.run("deploy", "*", "--auto-approve")
    assert project.run("output", "a", "--raw", "text").stdout == 'é "a"\n\x1b[1mb'
    assert project.run("output", "*", "--raw", "a/ports").stdout == "[9007199254740993, true]"
    assert project.run("output", "a", "--raw", "key", "--show-sensitive").stdout == "hunter2"
    for name, message in {
        "key": "Add --show-sensitive",
        "text": "a/text or b/text",
        "txt": "There are: a/",
    }.items():
        result = project.run("output", "*", "--raw", name, check=False)
        assert (result.returncode, result.stdout) == (1, "")
        assert message in result.stderr and "hunter2" not in result.stderr
