"""Where the app and its data are, whether Doubleread is installed or checked out."""

from pathlib import Path


def app_folder() -> Path:
    """Where app.py, pages/ and data/ are: inside the package if installed, else in the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_app" if (package / "_app" / "app.py").is_file() else package.parents[1]


def data_folder() -> Path:
    """The demo corpora and the lexicons. Nothing writes there."""
    return app_folder() / "data"
