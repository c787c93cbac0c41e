import csv


def rows(path):
    """A tab-separated file's rows, without its comments."""
    lines = (line for line in path.read_text().splitlines() if line[0] != "#")
    return list(csv.DictReader(lines, delimiter="\t"))
