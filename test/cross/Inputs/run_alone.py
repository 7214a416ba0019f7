"""Usage: run_alone.py ROOT PROGRAM ARGUMENT...

Runs a static program with ROOT as its root folder. The program is a path in there, or an emulator on the PATH.
"""

import os
import shutil
import sys

program = os.open(shutil.which(sys.argv[2]) or sys.argv[1] + sys.argv[2], os.O_RDONLY)
os.chroot(sys.argv[1])
os.chdir("/")
os.setuid(65534)  # Nobody, who can write nowhere.
os.execve(program, sys.argv[2:], {})
