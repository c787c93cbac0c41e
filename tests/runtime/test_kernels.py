import os
import subprocess
import sys

KERNEL = """
from puzzlebus.runtime.kernels import kernel
from toy.between import ANSWER

@kernel
def answer():
    return ANSWER
"""
ASK = "from toy.search import answer; print(answer(), sum(answer.stats.cache_hits.values()))"


def answer_and_hits(folder, constant):
    (folder / "toy").mkdir(exist_ok=True)
    (folder / "toy/search.py").write_text(KERNEL)
    (folder / "toy/between.py").write_text("from toy import constants\nANSWER = constants.ANSWER")
    (folder / "toy/constants.py").write_text(f"ANSWER = {constant}")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    said = subprocess.check_output([sys.executable, "-B", "-c", ASK], env=environment)
    return list(map(int, said.split()))


def test_a_compiled_kernel_is_kept_until_a_module_that_it_imports_changes(tmp_path):
    assert answer_and_hits(tmp_path, 1) == [1, 0]
    (tmp_path / "toy/elsewhere.py").write_text("EDITED = True")
    assert [answer_and_hits(tmp_path, n) for n in (1, 2)] == [[1, 1], [2, 0]]


def test_a_kernel_whose_files_are_cut_short_is_compiled_again(tmp_path):
    answer_and_hits(tmp_path, 1)
    for pattern in ("*.nbc", "*.nbi"):
        (file,) = tmp_path.rglob(pattern)
        file.write_bytes(file.read_bytes()[:100])
        assert answer_and_hits(tmp_path, 1) == [1, 0]
    assert answer_and_hits(tmp_path, 1) == [1, 1]
