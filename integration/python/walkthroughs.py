"""The walkthroughs in a folder are valid, are laid out as nbformat writes them, and run under nbclient and papermill."""

import sys
from pathlib import Path

import nbclient
import nbformat
import papermill


def main(folder: Path) -> None:
    paths = sorted(folder.glob("*.ipynb"))
    assert paths, f"{folder} has no notebooks"
    for path in paths:
        book = nbformat.read(path, as_version=4)
        nbformat.validate(book)
        assert nbformat.writes(book) + "\n" == path.read_text(), f"{path} is not in nbformat's layout"
        assert any("image/png" in output.get("data", {}) for cell in book.cells for output in cell.get("outputs", [])), f"{path} has no plot"
        nbformat.validate(nbclient.execute(book))
        papermill.execute_notebook(str(path), "papermill.ipynb", progress_bar=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
