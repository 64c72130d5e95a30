"""Installs the rivals' packages in a virtual environment, unless they are there. Needs Python 3.11."""

import subprocess
import sys
import sysconfig
from pathlib import Path

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
HOME = Path(__file__).resolve().parents[2] / ".tools" / "rivals"
STAMP = HOME / "installed.txt"


def folder(name):
    return Path(sysconfig.get_path(name, "venv", {"base": str(HOME), "platbase": str(HOME)}))


def wanted():
    return f"# Python {sysconfig.get_python_version()}\n{REQUIREMENTS.read_text()}"


def is_installed():
    return STAMP.is_file() and STAMP.read_text() == wanted()


if __name__ == "__main__" and not is_installed():
    if sys.version_info < (3, 11):
        sys.exit("The rivals need Python 3.11 or later. Run this file with one.")
    print(f"Installing the rivals in {HOME}", file=sys.stderr)
    if subprocess.run([sys.executable, "-m", "venv", HOME]).returncode:
        sys.exit("Python could not make a virtual environment.")
    pip = [folder("scripts") / "python", "-m", "pip", "install", "--quiet", "-r", REQUIREMENTS]
    if subprocess.run(pip).returncode:
        sys.exit("pip could not install the rivals.")
    STAMP.write_text(wanted())
