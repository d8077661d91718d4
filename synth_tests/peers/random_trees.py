"""Seeded programs that build a random app. `python -m synth_tests.peers.random_trees SEED` prints one."""

import random
import sys

HEAD = """\
import cloudres_cdktf as api
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget
from cloudres_cdktf.providers.google.provider import GoogleProvider

def label(node):
    if isinstance(node, ClouddeployTarget):
        node.labels = {**(node.labels_input or {}), "path": node.node.path}

class Protect:
    def visit(self, node):
        if isinstance(node, api.TerraformResource):
            node.add_override("lifecycle.prevent_destroy", True)

def hide(node):
    if isinstance(node, api.TerraformOutput):
        node.sensitive = True

def warn(node):
    if isinstance(node, api.TerraformVariable):
        api.Annotations.of(node).add_warning("A variable: " + node.node.id)

def accompany(node):
    if isinstance(node, api.TerraformHclModule):
        beside = node.node.scope
        api.TerraformLocal(beside, f"companion{len(beside.node.children)}", node.node.path)

app = api.App()
"""
ASPECTS = ["label", "Protect()", "hide", "warn", "accompany"]
WORDS = ["web", "Web", "db", "a b", "x.y", "größe", "n名", "s/t", "_u", "v-", "q😀", "long" * 40]
# Ids that CDKTF leaves out of an address, and ones that JavaScript would put before the others.
HIDDEN_IDS = ["Default", "Resource"]
NUMERIC_IDS = ["10", "2", "0"]
CONSTANTS = [
    *(0, -1, 2**53 + 1, 1.5, 2.0, 1e21, 1e-7, True, False, None),
    *("", "text", 'say "hi"\\\n', "é😀\u2028\x7f", "<&>", [], {}),
]
KEYS = ["a", "B", "b", "camelCase", "with-dash", "é", "10", "2", "a_b", "Z z", "😀", "\uff21"]
BACKENDS = [
    "",
    "api.LocalBackend({stack}, path='state/{stack}.tfstate')",
    "api.S3Backend({stack}, bucket='b', key='{stack}', use_lockfile=True)",
    "api.GcsBackend({stack}, bucket='b', prefix='{stack}')",
]


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.lines = []
        self.texts, self.numbers, self.lists = ["'plain'"], ["3"], ["['x', 'y']"]
        self.stacks, self.resources, self.groups = [], [], []

    def maybe(self, chance=0.25):
        return self.random.random() < chance

    def make(self, cls, scope, arguments="", id=None):
        name = f"c{len(self.lines)}"
        id = id or f"{self.pick(WORDS)}{len(self.lines)}"
        self.lines.append(f"{name} = {cls}({scope}, {id!r}, {arguments})")
        return name

    def text(self):
        first, second = self.pick(self.texts), self.pick(self.texts)
        return self.pick(
            [
                first,
                f"'{{}}-{{}}'.format({first}, {second})",
                f"{first} + '/x'",
                f"api.Fn.upper({first})",
                f"api.Fn.join(',', {self.pick(self.lists)})",
                f"api.Fn.conditional(api.Op.gt({self.pick(self.numbers)}, 1), {first}, {second})",
                "api.literal('${kept} %{too}')",
            ]
        )

    def value(self, depth=2):
        kind = self.random.randrange(6 if depth else 4)
        if kind == 4:
            return f"[{', '.join(self.value(depth - 1) for _ in range(self.random.randrange(4)))}]"
        if kind == 5:
            keys = self.random.sample(KEYS, self.random.randrange(1, 5))
            return f"{{{', '.join(f'{key!r}: {self.value(depth - 1)}' for key in keys)}}}"
        number = f"{self.pick(self.numbers)} * 2 + 1"
        return [repr(self.pick(CONSTANTS)), self.text(), number, self.pick(self.lists)][kind]

    def repetition(self):
        """A meta-argument, the text that differs for each instance, and the subscript of one."""
        name = f"each{len(self.lines)}"
        if self.maybe(0.15):
            self.lines.append(f"{name} = api.TerraformCount.of({self.pick(self.numbers)})")
            return f"count={name}, ", f"'n{{}}'.format({name}.index)", "[0]"
        if self.maybe(0.15):
            self.lines.append(f"{name} = api.TerraformIterator.from_list({self.pick(self.lists)})")
            return f"for_each={name}, ", f"api.Token.as_string({name}.value)", "['x']"
        return "", self.text(), ""

    def resource(self, scope):
        meta, text, subscript = self.repetition()
        if self.resources and self.maybe():
            meta += f"depends_on=[{self.pick(self.resources)}], "
        if self.maybe():
            meta += "lifecycle={'create_before_destroy': True, 'ignore_changes': ['id']}, "
        lists = []
        if self.maybe(0.6):
            name = self.make("api.DataResource", scope, f"{meta}input=[{text}, {self.value()}]")
        else:
            blocks = (
                f"gke={{'cluster': {self.text()}}}, execution_configs=[{{'usages': {self.pick(self.lists)}}}]"
            )
            name = self.make("ClouddeployTarget", scope, f"{meta}name={text}, location='l', {blocks}")
            lists = [f"{name}{subscript}.multi_target.target_ids"]
        if self.maybe(0.15):
            self.lines.append(f"{name}.override_logical_id('renamed_{name}')")
        if self.maybe():
            path = self.pick(["triggers_replace", "timeouts.create", "gke.internal_ip", "deep.er.key"])
            self.lines.append(f"{name}.add_override({path!r}, {self.value(1)})")
        if not subscript:
            self.history(name, scope)
        self.resources.append(name)
        self.lists += lists
        self.texts.append(f"{name}{subscript}.id")

    def history(self, name, scope):
        if self.maybe(0.1):
            self.lines.append(f"{name}.import_from('id-{name}')")
        elif self.maybe(0.1):
            self.lines.append(f"{name}.move_from_id({name}.terraform_resource_type + '.old_{name}')")
        elif self.maybe(0.1):
            target = self.make("api.DataResource", scope, "count=2")
            source = self.make("api.DataResource", scope)
            self.lines += [f"{source}.move_to('to-{name}', 1)", f"{target}.add_move_target('to-{name}')"]

    def raw_resource(self, scope):
        cls = self.pick(["api.TerraformResource", "api.TerraformDataSource"])
        name = self.make(cls, scope, "terraform_resource_type='raw_thing'")
        self.lines.append(f"{name}.add_override('setting', {self.text()})")
        self.texts.append(f"{name}.get_string_attribute('name')")

    def variable(self, scope):
        default = self.pick([*CONSTANTS, {key: [1] for key in KEYS}])
        name = self.make("api.TerraformVariable", scope, f"default={default!r}, sensitive={self.maybe()}")
        self.texts.append(f"{name}.string_value")
        self.numbers.append(f"{name}.number_value")
        self.lists.append(f"{name}.list_value")

    def local(self, scope):
        self.texts.append(self.make("api.TerraformLocal", scope, f"[{self.value()}]") + ".as_string")

    def output(self, scope):
        self.make("api.TerraformOutput", scope, f"value=[{self.value()}]")

    def module(self, scope):
        name = self.make(
            "api.TerraformHclModule", scope, f"source='a/b/c', variables={{'v': {self.value()}}}"
        )
        self.texts.append(f"{name}.get_string('out')")
        self.numbers.append(f"{name}.get_number('size')")

    def check(self, scope):
        name = self.make("api.TerraformCheck", scope)
        self.lines.append(
            f"{name}.add_assertion(condition=api.Op.neq({self.text()}, ''), error_message='No.')"
        )

    def fill(self, scope, depth, named=False):
        # An address cannot start with a digit, so such an id needs a named group above it.
        special = {*HIDDEN_IDS, *(NUMERIC_IDS if named else ())}
        kinds = [self.raw_resource, self.variable, self.local, self.output, self.module, self.check]
        for _ in range(self.random.randrange(2, 6)):
            if depth and self.maybe(0.35):
                id = self.pick(sorted(special)) if special and self.maybe(0.5) else None
                special.discard(id)
                group = self.make("api.Construct", scope, id=id)
                if self.groups and self.maybe():
                    self.lines.append(f"{group}.node.add_dependency({self.pick(self.groups)})")
                self.fill(group, depth - 1, named or id is None)
                self.groups.append(group)
            else:
                self.pick([self.resource] * 5 + kinds)(scope)
        if self.maybe(0.4):
            self.lines.append(f"api.Aspects.of({scope}).add({self.pick(ASPECTS)})")

    def stack(self):
        scope = self.make("api.Construct", "app", id=f"stage{len(self.lines)}") if self.maybe() else "app"
        stack = self.make("api.TerraformStack", scope, id=f"{self.pick('zaM')}-{len(self.stacks)}")
        self.lines += [f"GoogleProvider({stack}, 'google')", self.pick(BACKENDS).format(stack=stack)]
        if self.stacks and self.maybe():
            self.lines.append(f"{stack}.add_dependency({self.pick(self.stacks)})")
        if self.maybe():
            self.lines.append(f"{stack}.add_override('terraform.required_version', '< 9')")
        self.fill(stack, 3)
        self.stacks.append(stack)


def random_program(seed):
    program = Program(seed)
    for _ in range(program.random.randrange(1, 4)):
        program.stack()
    if program.maybe(0.5):
        program.lines.append(f"api.Aspects.of(app).add({program.pick(ASPECTS)})")
    return HEAD + "\n".join([*program.lines, "app.synth()\n"])


if __name__ == "__main__":
    print(random_program(int(sys.argv[1])))
