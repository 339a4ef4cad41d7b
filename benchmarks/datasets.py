"""The public data sets of the accuracy benchmark, loaded as the page loads them."""

import json
import zipfile

from sklearn.datasets import load_diabetes

from knncore.experiment.config import InputFile
from knncore.experiment.experiment import Experiment
from knncore.experiment.sources import load_dataset, read_input_file
from tools.cache import get_or_build
from tools.environment import run_pip

# One file for each data set: the directory has several of them in more than one format.
FILES = {
    "Dating": "datingTestSet.txt",
    "Iris": "iris.data",
    "Wine": "wine.data",
    "Breast cancer (original)": "breast-cancer-wisconsin.data",
    "Breast cancer (diagnostic)": "breast_cancer_kaggle_data.csv",
    "Glass": "glass.data",
    "Seeds": "seeds_dataset.txt",
    "Car": "car.data",
    "Mushroom": "agaricus-lepiota.data",
    "Letter": "letter-recognition.data",
    "Optical digits": "optdigits.tra",
    "Acute inflammation": "diagnosis.data",
    "Red wine quality": "winequality-red.csv",
    "Titanic": "titanic_train.csv",
    "Penguins": "penguins.csv",
    "Fruit": "fruit_data_with_colors.txt",
    "Raisin": "Raisin_semicolon_bom.csv",
    "Forest fires": "Algerian_forest_fires.csv",
    "Watermelon": "watermelon3_gbk.csv",
    "Weather": "weather.nominal.arff",
    "Zoo": "zoo.tab",
    "Films": "my_films.xlsx",
    "User knowledge": "User_Knowledge.xls",
}
# Columns that leak the target.
LEAKING_COLUMNS = {"fruit_data_with_colors.txt": (2, 3)}


# The targets of the regression tables, which are in the data directory, scikit-learn or the ISLP package.
REGRESSION_TARGETS = {
    "Auto.csv": "mpg",
    "winequality-red.csv": "quality",
    "diabetes": "target",
    "Boston.csv": "medv",
    "Carseats.csv": "Sales",
    "College.csv": "Outstate",
    "Credit.csv": "Balance",
    "Hitters.csv": "Salary",
}
ISLP_REQUIREMENT = "ISLP==0.6.0"


def load_classification(directory, file):
    """An experiment with the default settings, and the manifest's target and ignored columns."""
    manifest = json.loads((directory / "manifest.json").read_text(encoding="utf-8"))
    [entry] = [entry for entry in manifest if entry["file"] == file]
    source = {"file": read_input_file(directory / file)}
    numbers = [column.number for column in load_dataset(source).columns]
    # Annotation columns follow the table's columns, and aren't in the manifest.
    roles = dict(zip(numbers, entry["columns"], strict=False))
    roles |= dict.fromkeys(LEAKING_COLUMNS.get(file, ()), "ignore")
    columns = {str(number): {"role": role} for number, role in roles.items() if role in ("label", "ignore")}
    return Experiment.from_config({"source": {**source, "columns": columns}, "settings": {}})


def load_regression(directory, name):
    if name == "diabetes":
        file = InputFile(name, load_diabetes(as_frame=True, scaled=False).frame.to_csv(index=False).encode())
    else:
        file = read_input_file(directory / name) if (directory / name).exists() else read_islp_file(name)
    number = file.read_table({}).names.index(REGRESSION_TARGETS[name]) + 1
    columns = {str(number): {"role": "label", "task": "regression"}}
    return Experiment.from_config({"source": {"file": file, "columns": columns}, "settings": {}})


def read_islp_file(name):
    """From the package's wheel, which is not installed because its dependencies are large."""

    def download_wheel(directory):
        run_pip("download", "--no-deps", "--only-binary=:all:", "--dest", directory, ISLP_REQUIREMENT)

    [wheel] = get_or_build("islp", [ISLP_REQUIREMENT.encode()], download_wheel).glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        return InputFile(name, archive.read(f"ISLP/data/{name}"))
