"""The ten digits as pointer strokes. The paths are model-written, and were not traced from any data set.

A digit is a list of strokes. A stroke lists x, y control points in a box 100 high, with y downwards.
"""

import numpy as np

# Fixed before the preprocessing was written.
DEVELOPMENT_DIGITS = {
    "0": ["34,0 12,12 2,48 10,86 32,100 54,86 62,48 54,12 30,1"],
    "1": ["34,0 33,50 31,100"],
    "2": ["6,24 16,5 36,0 56,12 56,36 32,68 4,99", "4,99 34,98 66,99"],
    "3": ["6,12 28,0 52,8 54,30 28,47", "28,47 56,58 60,82 34,100 4,90"],
    "4": ["22,0 12,32 2,64", "2,64 34,64 68,63", "50,14 50,58 49,100"],
    "5": ["12,0 10,22 8,44", "8,44 32,38 56,50 60,78 36,100 4,90", "12,0 36,1 60,0"],
    "6": ["50,0 24,14 6,48 6,82 30,100 56,88 58,62 34,50 8,66"],
    "7": ["2,2 34,1 64,0", "64,0 42,48 24,100"],
    "8": ["54,14 32,0 10,12 14,34 34,50 58,70 54,92 30,100 6,88 12,66 34,48 52,32 54,14"],
    "9": ["58,14 34,0 8,12 6,36 28,48 52,36 59,12", "59,12 57,56 50,100"],
}

# Another handwriting, written after the preprocessing was final. Don't adjust either to the other.
HELD_OUT_DIGITS = {
    "0": ["44,2 20,6 4,40 6,80 26,100 52,90 68,52 62,14 38,0"],
    "1": ["12,22 26,12 38,0", "38,0 36,52 35,100"],
    "2": ["8,16 30,0 54,6 58,32 38,68 16,96 2,90 12,76 36,86 52,98 72,94"],
    "3": ["4,2 32,0 58,1", "58,1 42,22 24,40", "24,40 52,46 62,72 42,97 16,99 2,86"],
    "4": ["48,0 24,36 0,68", "0,68 36,69 70,67", "48,0 49,50 48,100"],
    "5": ["64,2 40,0 16,3", "16,3 12,24 10,42", "10,42 38,42 58,62 50,90 24,100 2,94"],
    "6": ["42,0 20,26 4,62 12,94 38,100 60,80 52,58 28,60 14,84"],
    "7": ["0,6 32,3 66,0", "66,0 50,44 32,100", "22,52 46,50 70,49"],
    "8": ["32,0 12,10 12,34 32,45 52,33 52,10 32,0", "32,45 8,60 6,88 32,100 58,87 56,60 32,45"],
    "9": ["56,22 40,1 14,4 4,28 22,48 48,42 58,20 58,58 46,90 26,100 8,90"],
}

# (left, top, height) as fractions of the pad, the factor for the width, and the slant.
PLACEMENTS = [(0.22, 0.1, 0.8, 1.0, 0.0), (0.08, 0.06, 0.5, 1.15, 0.08), (0.66, 0.62, 0.3, 0.9, -0.05)]

_POINTS_PER_SEGMENT = 4


def interpolate_spline(points):
    """A Catmull-Rom spline through `points`."""
    padded = np.concatenate([points[:1], points, points[-1:]])
    t = np.arange(_POINTS_PER_SEGMENT)[:, None] / _POINTS_PER_SEGMENT
    segments = [
        b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
        for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
    ]
    return np.concatenate([*segments, points[-1:]])


def create_drawings(digits):
    """(label, strokes) for each digit and placement. A stroke has shape (n_points, 2), in pad fractions."""
    drawings = []
    for label, paths in digits.items():
        controls = [np.array([point.split(",") for point in path.split()], float) / 100 for path in paths]
        for left, top, height, stretch, slant in PLACEMENTS:
            transform = height * np.array([[stretch, 0], [-slant, 1]])
            drawings.append(
                (label, [interpolate_spline(each) @ transform + (left, top) for each in controls])
            )
    return drawings
