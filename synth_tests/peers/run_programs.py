"""`python run_programs.py FOLDER` runs each program there in this process, and keeps its output as NAME/."""

import runpy
import sys
import traceback
from pathlib import Path

for program in sorted(Path(sys.argv[1]).glob("*.py")):
    Path(program.stem).mkdir()
    try:
        runpy.run_path(str(program), run_name="__main__")
        Path("cdktf.out").rename(Path(program.stem, "cdktf.out"))
    except Exception:
        Path(program.stem, "error.txt").write_text(traceback.format_exc(), encoding="utf-8")
