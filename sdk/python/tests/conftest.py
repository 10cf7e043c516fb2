import random
from pathlib import Path
from typing import Any

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def own_folders(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JOSTLE_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def rows() -> list[dict[str, Any]]:
    rng = random.Random(1)
    things = ["film", "meal", "flight", "hotel", "café", "service"]
    verdicts = [
        ["awful", "dull", "terrible", "horrible"],
        ["great", "lovely", "wonderful", "superb"],
    ]
    return [
        {
            "text": f"the {rng.choice(things)} on day {i} was {rng.choice(verdicts[i % 2])}",
            "label": i % 2,
        }
        for i in range(60)
    ]


@pytest.fixture(scope="session")
def estimator(rows: list[dict[str, Any]]) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression())
    return pipeline.fit([row["text"] for row in rows], [row["label"] for row in rows])
