from cloudres_cdktf.cli.program import run

run()
