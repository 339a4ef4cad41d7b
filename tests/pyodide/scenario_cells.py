"""Missing-value codes, units, dates and orders, in a training file and a second file."""

from tests.helpers.replay_steps import expect_result

HEADER = "age,dose,mass,tick,opinion,band,visit,label\n"
TRAINING = HEADER + "".join(
    f"{20 + 2 * row if row > 1 else 999},{80 + 7 * row if row % 5 else 0},"
    f"{f'{3000 + 37 * row} g' if row % 7 else '4.2 kg'},{'1' * (row % 2)},"
    f"{['同意', '一般', '不同意'][row % 3]},"
    f"{['<18', '18-24', '65+'][row % 3]},0{1 + row % 9}/02/2026,{'ab.'[row % 2 + (row == 5)]}\n"
    for row in range(30)
)
SECOND = HEADER + '999,<90,8 lb,True,非常同意,18 – 24,13/02/2026,a\n30,"1,250",3500,,一般,65+,,b\n'
SOURCE = {"file": {"id": "training", "name": "training.csv"}, "columns": {"7": {"role": "feature"}}}
CONFIG = {"source": SOURCE, "settings": {}, "second": {"file": {"id": "second", "name": "second.csv"}}}

STEPS = [
    expect_result("files.store_file", {"id": "training"}, TRAINING.encode()),
    expect_result("files.store_file", {"id": "second"}, SECOND.encode()),
    expect_result("data.describe_dataset", {"source": SOURCE}),
    expect_result("data.get_class_histograms", {"source": SOURCE, "columns": [1, 3, 5, 7]}),
    expect_result("headline.get_evaluation", {"config": {**CONFIG, "settings": {"split": "test"}}}),
]
