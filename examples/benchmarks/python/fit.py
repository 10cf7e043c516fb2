"""Fits a pipeline on the rows in the first argument, and saves it to the second."""

import pickle
import sys
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

rows = pd.read_csv(sys.argv[1])
pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression())
Path(sys.argv[2]).write_bytes(pickle.dumps(pipeline.fit(rows.text, rows.label)))
