from cloudres_cdktf.cli.program import run

if __name__ == "__main__":
    run()
