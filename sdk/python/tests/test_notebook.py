from pathlib import Path
from typing import Any

import nbclient
import nbformat

NOTEBOOK = Path(__file__).parents[3] / "examples" / "python" / "reviews.ipynb"
SLOW_RUN = """
import time
assert before.verdict == "fail"
jostle.run({"test": [{"assert": "true"}]}, data=["a"], model=lambda texts: time.sleep(1.3) or texts).verdict
"""


class Client(nbclient.NotebookClient):
    """Keeps each display, which a later update would replace."""

    shown: list[str]

    def process_message(self, msg: Any, cell: Any, cell_index: int) -> Any:
        self.shown.append(msg["content"].get("data", {}).get("text/html", ""))
        return super().process_message(msg, cell, cell_index)


def test_the_example_runs_and_shows_the_report_and_progress() -> None:
    formats: Any = nbformat
    notebook = formats.read(NOTEBOOK, as_version=4)
    notebook.cells.append(formats.v4.new_code_cell(SLOW_RUN))
    client = Client(notebook, timeout=300)
    client.shown = []
    client.execute()
    assert any(
        page.startswith("<iframe") and "add_typo" in page for page in client.shown
    )
    assert any(bar.startswith("<progress") for bar in client.shown)
    assert [output.data["text/plain"] for output in notebook.cells[-1].outputs] == [
        "",
        "'pass'",
    ]
