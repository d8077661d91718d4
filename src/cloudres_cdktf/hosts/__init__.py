"""What the synthesizer stands on: base classes, the tree, tokens, and constructs of other libraries.

`host` is the one in use: `jsii`, on the real cdktf or cdktn core, or `python`, which needs no Node.
"""
