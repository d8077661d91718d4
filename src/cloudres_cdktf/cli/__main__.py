from cloudres_cdktf.cli import main

main(prog_name="cloudres")
