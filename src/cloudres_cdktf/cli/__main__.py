from cloudres_cdktf.cli.commands import run

if __name__ == "__main__":
    run()
