"""The UCI optical digits. The page fetches this package on first use, so import it only in functions."""

from pathlib import Path


def read_csv() -> str:
    return Path(__file__).with_name("digits.csv").read_text(encoding="utf-8")
