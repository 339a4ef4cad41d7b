"""Reference implementation of the classifier in pure Python, one query at a time."""

import math
import statistics
from collections import Counter

TIE_TOLERANCE = 1e-9


def fit_column(values, is_category, scale):
    """Return (fill_value, offset, spread), or None if the column contributes nothing to distances."""
    present = [value for value in values if not math.isnan(value)]
    if not present:
        return None
    if is_category:
        return "missing", 0, 1
    fill_value = statistics.median(present)
    filled = present + [fill_value] * (len(values) - len(present))
    if scale == "none":
        return fill_value, 0, 1
    if min(filled) == max(filled):
        return None
    if scale == "minmax":
        return fill_value, min(filled), max(filled) - min(filled)
    return fill_value, statistics.mean(filled), statistics.pstdev(filled)


def compute_distance(a, b, columns, params):
    differences, scaled_a, scaled_b = [0.0], [], []
    for index, column in enumerate(columns):
        if column is None:
            continue
        fill_value, offset, spread = column
        weight = params.feature_weights[index] if params.feature_weights else 1
        u, v = (fill_value if math.isnan(value) else value for value in (a[index], b[index]))
        if index in params.categorical:
            differences.append(weight * (u != v))
        else:
            differences.append(weight * abs(u - v) / spread)
            scaled_a.append(weight * (u - offset) / spread)
            scaled_b.append(weight * (v - offset) / spread)
    if params.metric == "cosine":
        return compute_cosine_distance(scaled_a, scaled_b)
    if params.metric == "chebyshev":
        return max(differences)
    p = {"euclidean": 2, "manhattan": 1, "minkowski": params.p}[params.metric]
    return sum(difference**p for difference in differences) ** (1 / p)


def compute_cosine_distance(a, b):
    if not any(a) or not any(b):
        return 1.0
    distance = math.dist([u / math.hypot(*a) for u in a], [v / math.hypot(*b) for v in b]) ** 2 / 2
    return 0.0 if distance < 1e-15 else distance


def compute_distances(X, query, params):
    rows = X.tolist()
    columns = [
        fit_column(values, index in params.categorical, params.scale)
        for index, values in enumerate(zip(*rows, strict=True))
    ]
    return [compute_distance(query.tolist(), row, columns, params) for row in rows]


def compute_vote_weights(distances, k, weights):
    kth_distance = sorted(distances)[k - 1]
    tied = [abs(distance - kth_distance) <= TIE_TOLERANCE * kth_distance for distance in distances]
    nearer = [
        distance < kth_distance and not is_tied for distance, is_tied in zip(distances, tied, strict=True)
    ]
    share = (k - sum(nearer)) / sum(tied)
    votes = [is_nearer + is_tied * share for is_nearer, is_tied in zip(nearer, tied, strict=True)]
    if weights == "uniform":
        return votes
    if 0 in distances:
        return [vote * (distance == 0) for vote, distance in zip(votes, distances, strict=True)]
    return [vote / distance for vote, distance in zip(votes, distances, strict=True)]


def classify(X, y, n_classes, query, params):
    """Return (predicted class, vote shares, number of the tie-break rule or 0 without a tie)."""
    labels = y.tolist()
    distances = compute_distances(X, query, params)
    totals, nearest = [0.0] * n_classes, [math.inf] * n_classes
    votes = compute_vote_weights(distances, params.k, params.weights)
    for label, vote, distance in zip(labels, votes, distances, strict=True):
        if vote:
            totals[label] += vote
            nearest[label] = min(nearest[label], distance)
    shares = [total / sum(totals) for total in totals]

    candidates = list(range(n_classes))
    class_sizes = Counter(labels)
    for rule, (select_best, criterion) in enumerate([(max, totals), (min, nearest), (max, class_sizes)]):
        best_value = select_best(criterion[label] for label in candidates)
        candidates = [
            label for label in candidates if math.isclose(criterion[label], best_value, rel_tol=TIE_TOLERANCE)
        ]
        if len(candidates) == 1:
            return candidates[0], shares, rule
    return candidates[0], shares, 3
