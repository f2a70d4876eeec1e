"""nbclient and papermill run notebooks on the kernel, and save valid ones."""

import unittest

import nbclient
import nbformat
import papermill
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode


def notebook(*cells: str) -> NotebookNode:
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    book.metadata.kernelspec = {"name": "lakebook", "display_name": "Lakebook SQL", "language": "sql"}
    return book


class Runners(unittest.TestCase):
    def test_every_kind_of_output_is_valid(self) -> None:
        book = nbclient.execute(notebook(
            "-- Only a comment.",
            "%timing on\nCREATE TABLE t AS SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 500; SELECT * FROM t",
            "SELECT * FROM t WHERE n < 0",
            "%plot SELECT n FROM t",
            "%explain --analyze SELECT SUM(n) FROM t",
            "%profile t",
            "%expect_error ORA-00942 SELECT * FROM missing",
        ))
        nbformat.validate(book)
        self.assertEqual([bool(cell.outputs) for cell in book.cells], [False] + [True] * 6)

    def test_a_failed_cell_stops_the_run(self) -> None:
        for failing in ("SELECT nothing FROM dual", "%nothing", "%assert SELECT 1 = 2 FROM dual"):
            book = notebook(failing, "SELECT 1 FROM dual")
            with self.subTest(failing), self.assertRaises(CellExecutionError):
                nbclient.execute(book)
            self.assertEqual(book.cells[1].outputs, [])

    def test_papermill_parameters_become_bind_variables(self) -> None:
        book = notebook(
            "%set who=nobody\n%set top=1",
            """%assert SELECT :who = 'Zoë O''Neil "한😀" \\', :top = 10, :share = 0.25, :flag, :nothing IS NULL FROM dual""",
        )
        book.cells[0].metadata.tags = ["parameters"]
        nbformat.write(book, "in.ipynb")
        parameters = {"who": "Zoë O'Neil \"한😀\" \\", "top": 10, "share": 0.25, "flag": True, "nothing": None}
        done = papermill.execute_notebook("in.ipynb", "out.ipynb", parameters, language="python", progress_bar=False)
        self.assertEqual(done.cells[-1].outputs[0].data["text/plain"], "Assertion passed.")


if __name__ == "__main__":
    unittest.main()
