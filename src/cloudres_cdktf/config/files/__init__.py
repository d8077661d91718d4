"""The files beside a configuration: its modules, what it reads and writes, and what a team commits."""
