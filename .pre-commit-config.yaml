# The hooks use the tools in .venv, so they agree with `make lint`. `make hooks` installs them.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, pyi, markdown]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy --strict src
        language: system
        files: ^src/.*\.pyi?$
        pass_filenames: false
