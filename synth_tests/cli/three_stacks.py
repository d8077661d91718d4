"""The app of the end-to-end tests: three dependent stacks of random, local and time resources."""

import os
from pathlib import Path

from imports.local.file import File
from imports.local.provider import LocalProvider
from imports.random.password import Password
from imports.random.pet import Pet
from imports.random.provider import RandomProvider
from imports.time.provider import TimeProvider
from imports.time.sleep import Sleep
from imports.time.static_resource import StaticResource

from cloudres_cdktf import App, Construct, TerraformOutput, TerraformStack

app = App()

names = TerraformStack(app, "names")
RandomProvider(names, "random")
server = Construct(names, "server")
pet = Pet(server, "pet", length=int(os.environ.get("WORDS", "2")))
password = Password(server, "password", length=20, special=False)
TerraformOutput(server, "name", value=pet.id)
TerraformOutput(names, "password", value=password.result, sensitive=True)

clock = TerraformStack(app, "clock")
TimeProvider(clock, "time")
born = StaticResource(clock, "born", triggers={"name": pet.id})
command = "echo warming; exec sleep 0$WARM_UP"
warm_up = Sleep(
    clock,
    "warm_up",
    create_duration="1ms",
    triggers={"name": pet.id},
    provisioners=[{"type": "local-exec", "command": command}],
)
warm_up.node.add_dependency(born)

site = TerraformStack(app, "site")
LocalProvider(site, "local")
content = f"{pet.id} {password.result} {born.rfc3339}"
File(site, "page", filename=str(Path("page.txt").absolute()), content=content)

app.synth()
