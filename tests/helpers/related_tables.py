"""Data frames whose target is a coin flip for each subject, so that only a leaking split beats chance."""

import numpy as np
import pandas as pd


def create_visits(n_subjects=60, n_visits=4, noise=0.02, is_shuffled=True):
    """With `noise=0`, a subject's rows are copies."""
    random = np.random.default_rng(0)
    subjects = np.repeat(np.arange(n_subjects), n_visits)
    X = random.normal(size=(n_subjects, 4))[subjects] + noise * random.normal(size=(len(subjects), 4))
    frame = pd.DataFrame(X.round(5), columns=list("abcd"))
    frame["patient_id"] = [f"P{subject}" for subject in subjects]
    frame["diagnosis"] = random.choice(["ill", "well"], n_subjects)[subjects]
    return frame.sample(frac=1, random_state=0, ignore_index=True) if is_shuffled else frame


def create_sales(n_rows=120):
    """Independent rows. `price` follows `area`, and the rare value of `sold` goes with a high `area`."""
    random = np.random.default_rng(1)
    area = random.uniform(30, 200, n_rows).round(2)
    return pd.DataFrame(
        {
            "year": random.choice([2024, 2025, 2026], n_rows),
            "area": area,
            "noise": random.normal(size=n_rows).round(3),
            "district": random.choice(["north", "south"], n_rows),
            "price": (3 * area + random.normal(0, 10, n_rows)).round(1),
            "sold": np.where(area + random.normal(0, 30, n_rows) > 175, "yes", "no"),
        }
    )
