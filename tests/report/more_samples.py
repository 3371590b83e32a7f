"""Less usual shapes of tables and prose."""

from tests.report.producers import Heading, Table


def two_blocks(w):
    head = w.say(["Siffra", "Rätt"], ["Digit", "Correct"])
    rows = [head * 2]
    rows += [
        [cell for n in (label, label + 5) for cell in (str(n), w.percent("centroid", n))]
        for label in range(5)
    ]
    return [Table(rows, w.say("Tabell 2 - Centroidmetoden", "Table 2 - The centroid method"))]


def stacked_halves(w):
    rows = []
    for labels in (range(5), range(5, 10)):
        rows.append([w.say("Siffra", "Digit"), *map(str, labels)])
        rows.append([w.say("Rätt", "Right"), *(w.percent("nearest", n) for n in labels)])
    return [w.say("Närmaste granne gav följande:", "Nearest neighbour gave this:"), Table(rows)]


def classes_against_d(w):
    dims = (5, 6, 8, 10)
    rows = [["", w.say("Antal basvektorer", "Basis vectors"), None, None, None]]
    rows.append([w.say("Siffra", "Digit"), *map(str, dims)])
    for label in [*range(10), None]:
        name = w.say("Alla", "All") if label is None else str(label)
        rows.append([name, *(w.share("subspace", label, d) for d in dims)])
    return [Table(rows, w.say("Tabell 1: Procent rätt.", "Table 1: Percent correct."), header=2)]


def d_down_classes_along(w):
    rows = [["d", *map(str, range(10)), w.say("Totalt", "Total")]]
    rows += [
        [str(d), *(w.share("subspace", label, d) for label in [*range(10), None])]
        for d in (5, 7, 10)
    ]
    return [Table(rows, w.say("Tabell 1: Andel rätt i procent.", "Table 1: Accuracy in percent."))]


def out_of(w):
    names = w.say(
        "Nollor Ettor Tvåor Treor Fyror Femmor Sexor Sjuor Åttor Nior",
        "Zero One Two Three Four Five Six Seven Eight Nine",
    ).split()
    rows = [["", w.names["subspace"]]]
    rows += [
        [
            names[n],
            f"{w.count(w.right('subspace', n))} {w.say('av', 'of')} {w.size(n)} "
            f"({w.percent('subspace', n)})",
        ]
        for n in range(10)
    ]
    return [Table(rows, w.say("Tabell 1: Våra resultat.", "Table 1: Our results."))]


def errors_only(w):
    rows = [[w.say("Siffra", "Digit"), *map(str, range(10)), w.say("Summa", "Sum")]]
    rows.append([w.say("Antal", "Images"), *(str(w.size(n)) for n in [*range(10), None])])
    wrong = (w.size(n) - w.right("centroid", n) for n in [*range(10), None])
    rows.append([w.say("Antal fel", "Errors"), *map(w.count, wrong)])
    return [Table(rows, w.say("Tabell 1: Centroidmetodens fel.", "Table 1: Centroid errors."))]


def library_printout(w):
    matrix = w.score("subspace").confusion
    rows = [["", "precision", "recall", "f1-score", "support"]]
    for n in range(10):
        precision, recall = matrix[n, n] / matrix[:, n].sum(), matrix[n, n] / w.size(n)
        harmonic = 2 / (1 / precision + 1 / recall)
        printed = w.share("subspace", n, decimals=3, scale=1)
        rows.append([str(n), f"{precision:.3f}", printed, f"{harmonic:.3f}", str(w.size(n))])
    return [Table(rows, "Table 1: Classification report.")]


def own_class(w):
    row = w.score("subspace").confusion[w.label]
    rows = [[w.say("Klassad som", "Taken for"), *map(str, range(10))]]
    rows.append([w.say("Antal", "Count"), *(w.count(int(count)) for count in row)])
    caption = w.say(
        "Tabell 1: Vad siffran {} klassades som, d = {}.",
        "Table 1: Labels given to digit {}, d = {}.",
    )
    return [Table(rows, caption.format(w.label, w.dim))]


def beside_another_group(w):
    rows = [[w.say("Siffra", "Digit"), w.say("Vi", "Ours"), w.say("Grupp 12", "Group 12"), "SVM"]]
    rows += [
        [str(n), w.percent("subspace", n), f"{70 + 2.3 * n:.1f}%", f"{98.9 - 0.7 * n:.1f}%"]
        for n in range(10)
    ]
    return [Table(rows, w.say("Tabell 1: Andel rätt.", "Table 1: Share correct."))]


def one_table_each(w):
    blocks = []
    for number, method in enumerate(("centroid", "nearest"), 1):
        rows = [w.say(["Siffra", "Rätt", "Fel"], ["Digit", "Correct", "Incorrect"])]
        for n in [*range(1, 10), 0]:
            right = w.right(method, n)
            rows.append([str(n), w.count(right), w.count(w.size(n) - right)])
        blocks += [Heading(f"3.{number} {w.names[method]}"), Table(rows)]
        blocks.append(
            w.say(
                "Totalt blev {} av siffrorna rätt.", "In total {} of the digits were right."
            ).format(w.percent(method, weight=3))
        )
    return blocks


def listed_lines(w):
    line = w.say("Siffra {}: {} av {} rätt ({})", "Digit {}: Correct {} / {} ({})")
    return [
        w.say("Centroidmetoden gav följande utskrift:", "The centroid method printed:"),
        *(
            line.format(
                n, w.count(w.right("centroid", n)), w.size(n), w.percent("centroid", n, decimals=2)
            )
            for n in range(10)
        ),
    ]


def sizes_and_methods_along(w):
    problem = w.answers.problem
    sizes = [[w.say("Siffra", "Digit"), *map(str, range(10))]]
    sizes.append([w.say("Träning", "Train"), *map(str, problem.train_sizes)])
    sizes.append(["Test", *map(str, problem.test_sizes)])
    methods = ("centroid", "nearest")
    rows = [["", *(w.names[m] for m in methods)]]
    rows.append(
        [w.say("Hela testmängden", "All digits"), *(w.percent(m, weight=3) for m in methods)]
    )
    name = w.say("Siffran", "Digit") + f" {w.label}"
    rows.append([name, *(w.percent(m, w.label, weight=3) for m in methods)])
    return [
        Table(sizes, w.say("Tabell 1: Antal bilder.", "Table 1: Number of images.")),
        Table(rows, w.say("Tabell 2: Andel rätt.", "Table 2: Accuracy.")),
    ]


SHAPES = (
    two_blocks, stacked_halves, classes_against_d, d_down_classes_along, out_of, errors_only,
    library_printout, own_class, beside_another_group, one_table_each, listed_lines,
    sizes_and_methods_along,
)  # fmt: skip
