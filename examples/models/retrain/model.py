"""A sentiment model of character n-grams, trained at its start on the TSV files that it is given."""

import json
import sys

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

texts: list[str] = []
labels: list[str] = []
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as lines:
        next(lines)
        for line in lines:
            text, label = line.rstrip("\n").split("\t")
            texts.append(text)
            labels.append(label)

# It keeps case, so at first a word in capitals is a word that it has never seen.
features = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), lowercase=False)
model = LogisticRegression(C=10, solver="liblinear").fit(
    features.fit_transform(texts), labels
)

for line in sys.stdin:
    request = json.loads(line)
    chances = model.predict_proba(features.transform([request["input"]]))[0]
    answer = {
        "output": model.classes_[chances.argmax()],
        "scores": dict(zip(model.classes_, chances)),
    }
    print(json.dumps({"id": request["id"], **answer}), flush=True)
