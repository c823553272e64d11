"""The generators of the simulated, untidy files. Run this module to rewrite them.

Only random() is promised to give the same stream in every version of Python.
"""

import math
import random
from statistics import NormalDist, fmean

import pytest

from companion import datasets


def simulate_reaction_times(seed=47):
    """Coffee truly takes 12 ms off; two of the 24 people lack one of their values."""
    uniform = random.Random(seed).random
    coffee, decaf = {}, {}
    for number in range(1, 25):
        baseline = NormalDist(310, 35).inv_cdf(uniform())
        effect = NormalDist(-12, 16).inv_cdf(uniform())
        coffee[f"P{number:02}"] = f"{baseline + effect / 2:.1f}".replace(".", ",")
        decaf[f"P{number:02}"] = f"{baseline - effect / 2:.1f}".replace(".", ",")
    coffee["P07"] = "n/a"
    del decaf["P18"]

    first = [f"{participant};coffee;{time}" for participant, time in coffee.items()]
    second = [f"{participant};decaf;{time}" for participant, time in decaf.items()]
    second.sort(key=lambda _: uniform())
    first[2] = first[2].replace(";coffee;", "; coffee; ")
    first[4] += ";"
    first[11] = first[11].replace(";coffee", " ;coffee")
    second[5] = second[5].replace("decaf", "decaf ") + " "
    lines = [
        "Reaction times after coffee and after decaf (simulated data)",
        "",
        "participant; drink ;reaction time (ms)",
        *first,
        ";;",
        *second,
    ]
    return encode_lines(lines)


def simulate_blood_pressure(seed=3):
    """Juice truly lowers the pressure by 4 mmHg, and leaves the pulse unchanged."""
    uniform = random.Random(seed).random

    def draw_normal(mean, sd):
        return NormalDist(mean, sd).inv_cdf(uniform())

    subjects = [f"V{number:02}" for number in range(1, 31)]
    juice_first = sorted(subjects, key=lambda _: uniform())[:15]
    rows = []
    for subject in subjects:
        pressure, pulse = draw_normal(138, 11), draw_normal(71, 8)
        for visit in (1, 2):
            is_juice = (subject in juice_first) == (visit == 1)
            drink = "juice" if is_juice else "placebo"
            visit_pressure = draw_normal(pressure - 4 * is_juice, 4)
            for _ in range(2):
                readings = draw_normal(visit_pressure, 3), draw_normal(pulse, 4)
                rows.append([subject, visit, drink, *map(round, readings)])
    rows = sorted((r for r in rows if r[:2] != ["V22", 2]), key=lambda row: row[1])
    rows[16][3] *= 10
    rows[41][4] = ""
    for row in rows[70:84]:
        row[2] = row[2].title()
    return encode_lines(
        [
            "Beetroot juice and blood pressure (simulated data)",
            "",
            "volunteer,visit,drink,systolic,pulse",
            *(",".join(map(str, row)) for row in rows),
        ]
    )


def simulate_wells(seed=5):
    """Nitrate is truly lognormal with a median of 6 mg/L, and 16% exceed 25 mg/L."""
    uniform = random.Random(seed).random
    rows, measured = [], []
    for number in range(1, 61):
        nitrate = math.exp(NormalDist(math.log(6), 1.43).inv_cdf(uniform()))
        rows.append([f"W{number:02}", round(8 + 50 * uniform()), f"{nitrate:.1f}"])
        if number in (14, 47):
            rows[-1][2] = "dry"
        elif nitrate < 1:
            rows[-1][2] = "<1"
        else:
            measured.append(round(nitrate, 1))
    rows[30:30] = rows[25:30]
    return encode_lines(
        [
            "Nitrate in private wells (simulated data)",
            "",
            "well\tdepth (m)\tnitrate (mg/L)",
            *("\t".join(map(str, row)) for row in rows),
            f"Average\t\t{fmean(measured):.2f}",
        ]
    )


def encode_lines(lines):
    return "".join(f"{line}\r\n" for line in lines).encode()


GENERATORS = {
    datasets.reaction_times_file(): simulate_reaction_times,
    datasets.blood_pressure_file(): simulate_blood_pressure,
    datasets.wells_file(): simulate_wells,
}


@pytest.mark.parametrize("path", GENERATORS, ids=lambda path: path.name)
def test_generator_reproduces_shipped_file(path):
    assert path.read_bytes() == GENERATORS[path]()


if __name__ == "__main__":
    for path, simulate_file in GENERATORS.items():
        path.write_bytes(simulate_file())
