import os
import subprocess
import sys

KERNEL = """
from puzzlebus.runtime.kernels import kernel
from toy.constants import ANSWER

@kernel
def answer():
    return ANSWER
"""
ASK = "from toy.search import answer; print(answer(), sum(answer.stats.cache_hits.values()))"


def test_a_compiled_kernel_is_kept_until_any_file_of_its_package_changes(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/search.py").write_text(KERNEL)

    def answer_and_hits(constant):
        (tmp_path / "toy/constants.py").write_text(f"ANSWER = {constant}")
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "-c", ASK], env=environment).split()

    assert [answer_and_hits(n) for n in (1, 1, 2)] == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]
