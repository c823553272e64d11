"""The book's data, each set as a tidy table.

Three historical tables and one simulated file ship with the package. The others
belong to their authors, so they are downloaded on first use, checked against a
SHA-256 hash and kept in the user's cache, or in the directory that the environment
variable ``COMPANION_DATA`` names. The book's Data page credits each set.

Examples
--------
>>> from companion import datasets
>>> datasets.sleep().head(2)
   patient  drug_1  drug_2
0        1     0.7     1.9
1        2    -1.6     0.8
"""

import hashlib
import json
import os
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

import pandas as pd
import platformdirs

_PACKAGE_DATA = Path(__file__).parent / "data"
_TIMEOUT_SECONDS = 5  # for the connection, and for each read
# For each file to download: its "urls" (the origin, then a mirror) and its "sha256".
_SOURCES = json.loads((_PACKAGE_DATA / "sources.json").read_text("utf8"))
_downloader: Callable[[list[str], str, Path], None] | None = None

_CATEGORIES = {"b": "boy", "g": "girl", "m": "man", "w": "woman"}
_GENDERS = {"f": "female", "m": "male"}
_AGES = {"a": "adult", "c": "child"}


def apparent_height() -> pd.DataFrame:
    """How tall 15 listeners judged 139 speakers to be (Barreda and Silbert).

    It has 4,170 trials: ``listener``, ``speaker``, the judged ``height`` (cm), the
    ``resonance`` ("actual", or altered to sound "bigger"), the speaker's ``category``,
    ``gender`` and ``age``, each also as judged (``judged_category`` and so on),
    ``vocal_tract_length`` (cm), ``f0`` (Hz) and ``duration`` (ms).

    Examples
    --------
    >>> from companion.datasets import apparent_height
    >>> len(apparent_height())
    4170
    """
    raw = _read_rda("exp_data_all")
    return pd.DataFrame(
        {
            "listener": raw["L"],
            "speaker": raw["S"],
            "height": raw["height"],
            "resonance": raw["R"].map({"a": "actual", "b": "bigger"}),
            "category": raw["C_v"].map(_CATEGORIES),
            "judged_category": raw["C"].map(_CATEGORIES),
            "gender": raw["G_v"].map(_GENDERS),
            "judged_gender": raw["G"].map(_GENDERS),
            "age": raw["A_v"].map(_AGES),
            "judged_age": raw["A"].map(_AGES),
            "vocal_tract_length": raw["vtl"],
            "f0": raw["f0"],
            "duration": raw["dur"],
        }
    )


def mens_heights() -> pd.DataFrame:
    """The 675 trials of ``apparent_height()`` that played a man's unaltered voice.

    Examples
    --------
    >>> from companion.datasets import mens_heights
    >>> len(mens_heights())
    675
    """
    trials = apparent_height()
    is_selected = (trials["resonance"] == "actual") & (trials["category"] == "man")
    return trials[is_selected].reset_index(drop=True)


def us_heights() -> pd.DataFrame:
    """Measured heights in the United States (Fryar, Gu and Ogden 2012).

    For each ``age`` (years) and ``gender`` it has the mean ``height``, its
    ``standard_error`` and the ``sd`` (all cm), and the sample size ``n``.

    Examples
    --------
    >>> from companion.datasets import us_heights
    >>> len(us_heights())
    38
    """
    raw = _read_rda("height_data")
    table = raw.rename(columns={"sesm": "standard_error", "sample": "n"})
    return table.assign(gender=table["gender"].map(_GENDERS))


def range_shifts() -> pd.DataFrame:
    """How far 31 groups of species moved uphill (Chen and others 2011).

    The columns are ``shift`` (m; negative is downhill), ``taxon`` and ``region``.

    Examples
    --------
    >>> from companion.datasets import range_shifts
    >>> print(range_shifts()["shift"].mean().round(2))
    39.33
    """
    table = _read_csv("chap11q01RangeShiftsWithClimateChange.csv", "shift", "label")
    table[["taxon", "region"]] = table.pop("label").str.split("_", expand=True)
    return table.replace({"taxon": {"butterfies": "butterflies"}})


def rats() -> pd.DataFrame:
    """How much 19 rats helped another rat (Rutte and Taborsky 2007).

    The columns are ``rat``, and its pulls per minute ``after_help`` and
    ``after_no_help``.

    Examples
    --------
    >>> from companion.datasets import rats
    >>> list(rats())
    ['rat', 'after_help', 'after_no_help']
    """
    table = _read_csv(
        "chap12q26RatReciprocity.csv", "rat", "after_help", "after_no_help"
    )
    # The file repeats id 61; the copy in the R package trtools calls this rat 62.
    table.loc[table["rat"].duplicated(), "rat"] = 62
    return table


def body_temperature() -> pd.DataFrame:
    """The ``temperature`` (°F) of each ``person``, 25 in all (Shoemaker 1996).

    Examples
    --------
    >>> from companion.datasets import body_temperature
    >>> len(body_temperature())
    25
    """
    return _read_csv("chap11e3Temperature.csv", "person", "temperature")


def blackbirds() -> pd.DataFrame:
    """Antibody production in 13 blackbirds (Hasselquist and others 1999).

    The columns are ``bird``; the rate ``before`` and ``after`` a testosterone implant;
    and its natural logarithm to two decimals, ``log_before`` and ``log_after``.

    Examples
    --------
    >>> from companion.datasets import blackbirds
    >>> len(blackbirds())
    13
    """
    columns = "bird", "before", "after", "log_before", "log_after"
    return _read_csv("chap12e2BlackbirdTestosterone.csv", *columns)


def marine_reserves() -> pd.DataFrame:
    """The ``biomass_ratio``, protected to not, of 32 reserves (Halpern 2003).

    Examples
    --------
    >>> from companion.datasets import marine_reserves
    >>> len(marine_reserves())
    32
    """
    return _read_csv("chap13e1MarineReserve.csv", "biomass_ratio")


def sleep() -> pd.DataFrame:
    """Ten patients' extra sleep on two drugs (Cushny and Peebles 1905).

    The columns are ``patient``, and the hours gained on ``drug_1`` and on ``drug_2``.

    Examples
    --------
    >>> from companion.datasets import sleep
    >>> list(sleep())
    ['patient', 'drug_1', 'drug_2']
    """
    return pd.read_csv(_PACKAGE_DATA / "sleep.csv")


def darwin() -> pd.DataFrame:
    """Fifteen pairs of maize plants (Darwin 1876).

    The columns are ``pair``, and the ``difference`` in height, cross-fertilised minus
    self-fertilised, in eighths of an inch.

    Examples
    --------
    >>> from companion.datasets import darwin
    >>> len(darwin())
    15
    """
    return pd.read_csv(_PACKAGE_DATA / "darwin.csv")


def michelson() -> pd.DataFrame:
    """Michelson's 100 measurements of the speed of light in 1879 (Stigler 1977).

    The columns are ``experiment``, ``run`` and ``speed`` (km/s).

    Examples
    --------
    >>> from companion.datasets import michelson
    >>> print(michelson()["speed"].mean())
    299852.4
    """
    return pd.read_csv(_PACKAGE_DATA / "michelson.csv")


def reaction_times_file() -> Path:
    """The path of a simulated, untidy file, for practice with ``read_table``.

    Examples
    --------
    >>> from companion.datasets import reaction_times_file
    >>> reaction_times_file().name
    'reaction_times_simulated.csv'
    """
    return _PACKAGE_DATA / "reaction_times_simulated.csv"


def blood_pressure_file() -> Path:
    """The path of the first project's file, a simulated crossover trial.

    Examples
    --------
    >>> from companion.datasets import blood_pressure_file
    >>> blood_pressure_file().name
    'blood_pressure_simulated.csv'
    """
    return _PACKAGE_DATA / "blood_pressure_simulated.csv"


def wells_file() -> Path:
    """The path of the second project's file, a simulated survey of wells.

    Examples
    --------
    >>> from companion.datasets import wells_file
    >>> wells_file().name
    'wells_simulated.txt'
    """
    return _PACKAGE_DATA / "wells_simulated.txt"


def fetch_all() -> None:
    """Download every file not yet on this computer, so as to work offline later.

    Raises
    ------
    OSError
        If a download fails, as does each loader. The message says where to get
        the file and where to put it.

    Examples
    --------
    >>> from companion.datasets import fetch_all
    >>> fetch_all()
    """
    for name in _SOURCES:
        _fetch_file(name)


def set_downloader(
    downloader: Callable[[list[str], str, Path], None] | None = None,
) -> None:
    """Replace the function that downloads a missing file, as Python in a page must.

    Parameters
    ----------
    downloader : callable, optional
        Called as ``downloader(urls, sha256, path)``, where ``urls`` holds the file's
        address and its mirror's. It writes the file to ``path``, or raises
        ``OSError``. The hash is verified afterwards. The default uses Pooch.

    Examples
    --------
    >>> from companion.datasets import set_downloader
    >>> def refuse_download(urls, sha256, path):
    ...     raise OSError(f"{path.name} is not in the cache.")
    >>> set_downloader(refuse_download)
    >>> set_downloader()  # the default again
    """
    global _downloader
    _downloader = downloader


def _fetch_file(name: str) -> Path:
    """Return the path of a verified copy of the file, downloaded if there is none."""
    urls, sha256 = _SOURCES[name]["urls"], _SOURCES[name]["sha256"]
    cache_directory = os.environ.get("COMPANION_DATA") or platformdirs.user_cache_dir(
        "companion"
    )
    path = Path(cache_directory).expanduser().resolve() / name
    if not _matches_hash(path, sha256):
        (_downloader or _download_with_pooch)(urls, sha256, path)
        if not _matches_hash(path, sha256):
            raise OSError(
                f"The downloader left no file with SHA-256 {sha256} at {path}"
            )
    return path


def _matches_hash(path: Path, sha256: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256


def _download_with_pooch(urls: list[str], sha256: str, path: Path) -> None:
    """Download to ``path`` from the first of ``urls`` that serves the right hash."""
    with warnings.catch_warnings():  # tqdm warns about an unused notebook widget
        warnings.filterwarnings("ignore", "IProgress not found")
        import pooch

    # The files are tiny, and a streamed request that fails leaves its socket open.
    http = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, stream=False)
    # Pooch logs each download, which would make a first run print differently.
    logger = pooch.get_logger()
    original_level = logger.level
    logger.setLevel("WARNING")
    failures = ""
    try:
        for url in urls:
            try:
                pooch.retrieve(url, sha256, path.name, path.parent, downloader=http)
                return
            except (OSError, ValueError) as error:  # ValueError means a wrong hash
                failures += f"Could not get {path.name} from {url}\nCause: {error}\n"
    finally:
        logger.setLevel(original_level)
    raise OSError(
        f"{failures}Try again, or download it by hand and put it in {path.parent}"
    )


def _read_csv(name: str, *columns: str) -> pd.DataFrame:
    return pd.read_csv(_fetch_file(name), header=0, names=columns)


def _read_rda(name: str) -> pd.DataFrame:
    return _parse_rda(_fetch_file(f"{name}.rda")).copy()


@cache
def _parse_rda(path: Path) -> pd.DataFrame:
    import rdata  # lazily: the import is slow, and most data sets are CSV

    table = rdata.read_rda(path)[path.stem]
    # Going through lists turns R's factors and nullable integers into plain columns.
    return pd.DataFrame({str(column): table[column].tolist() for column in table})
