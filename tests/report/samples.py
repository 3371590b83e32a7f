"""Example reports in the shapes that groups use, with wrong numbers planted in them at random."""

import random
from collections import Counter

from tests.report.producers import Chart, Heading, Report, Table

NAMES = {
    "sv": {"nearest": "Närmaste granne", "centroid": "Centroid", "subspace": "Underrum"},
    "en": {"nearest": "Nearest neighbour", "centroid": "Centroid", "subspace": "SVD"},
}
DIGITS = ("noll", "ett", "två", "tre", "fyra", "fem", "sex", "sju", "åtta", "nio")


class Writer:
    """Gives the right numbers as text, and now and then a wrong one, which it notes."""

    def __init__(self, answers, seed, language, slips):
        self.answers, self.language, self.slips = answers, language, slips
        self.random = random.Random(seed)
        self.dim = self.random.randint(5, 10)
        self.label = self.random.choice([2, 3, 5, 8, 9])
        self.planted = []
        self.names = NAMES[language]
        self.sizes = answers.problem.test_sizes.tolist()
        self.tested, self.trained = sum(self.sizes), len(answers.problem.train_labels)

    def say(self, swedish, english):
        return swedish if self.language == "sv" else english

    def score(self, method, dim=None):
        return self.answers.score(method, dim or self.dim)

    def size(self, label=None):
        return self.tested if label is None else self.sizes[label]

    def right(self, method, label=None, dim=None):
        score = self.score(method, dim)
        return score.correct if label is None else int(score.per_class[label])

    def slip(self, weight=1):
        return self.random.random() < self.slips * weight

    def plant(self, text):
        self.planted.append(text)
        return text

    def count(self, value, weight=1):
        if not self.slip(weight):
            return str(value)
        change = self.random.choice([1, 2, 3, 9, 10])
        return self.plant(str(value - change if value > 20 else value + change))

    def share(self, method, label=None, dim=None, decimals=1, scale=100, weight=1, wrong=False):
        value = self.right(method, label, dim) / self.size(label)
        is_planted = self.slip(weight)
        if is_planted:
            value -= self.random.uniform(0.004, 0.03)
        text = f"{scale * (1 - value if wrong else value):.{decimals}f}"
        text = text.replace(".", self.say(",", "."))
        return self.plant(text) if is_planted else text

    def percent(self, *arguments, **options):
        return self.share(*arguments, **options) + self.say(" %", "%")


def right_and_wrong(w):
    methods = ("nearest", "centroid", "subspace")
    rows = [[w.say("Siffra", "Digit")]]
    rows[0] += [
        w.names[m].replace(" ", "\n") + w.say("\n(rätt/fel)", "\n(right/wrong)") for m in methods
    ]
    for label in [*range(10), None]:
        name = w.say("Hela\ntestmängden", "Whole\ntest set") if label is None else str(label)
        pairs = [(w.right(m, label), w.size(label) - w.right(m, label)) for m in methods]
        rows.append([name, *(f"{w.count(right)}/{w.count(wrong)}" for right, wrong in pairs)])
    rows.append([w.say("Körtid", "Run time"), "94.2 s", "0.31 s", "1.8 s"])
    caption = w.say("Tabell 1: Resultat för de tre metoderna.", "Table 1: Results of the methods.")
    return [Table(rows, caption, split_at=w.random.randint(3, 11))]


def one_class_against_d(w):
    dims = (5, 7, 9)
    rows = [
        ["Dim:", *map(str, dims)],
        [
            w.say("Korrekt:", "Correct:"),
            *(w.percent("subspace", w.label, d, weight=3) for d in dims),
        ],
    ]
    caption = w.say(
        f"Tabell 1. Andel korrekt klassificerade bilder av siffran {DIGITS[w.label]}.",
        f"Table 1. Share of digit {w.label} that the subspace method got right.",
    )
    return [Table(rows, caption)]


def classes_along(w):
    scale, decimals = w.random.choice([(100, 2), (1, 4)])
    rows = [["", *map(str, range(10))]]
    rows += [
        [short, *(w.share(m, label, decimals=decimals, scale=scale) for label in range(10))]
        for short, m in (("NN", "nearest"), ("SVD", "subspace"))
    ]
    return [
        Table(rows, w.say("Tabell 1: Träffsäkerhet per siffra.", "Table 1: Accuracy by digit."))
    ]


def confusion(w):
    style = w.random.choice(["labelled", "bare", "decimal"])
    matrix = w.score(w.random.choice(["subspace", "centroid"])).confusion
    matrix = matrix.T if w.random.random() < 0.3 else matrix
    end = ".0" * (style == "decimal")
    rows = [[w.count(int(count), weight=0.2) + end for count in row] for row in matrix]
    if style == "labelled":
        rows = [["", *map(str, range(10))], *([str(at), *row] for at, row in enumerate(rows))]
    return [Table(rows, w.say("Tabell 1: Förväxlingsmatris.", "Table 1: The confusion matrix."))]


def against_d(w):
    rows = [[w.random.choice("dk"), w.say("Andel rätt (%)", "Accuracy (%)")]]
    rows += [
        [str(d), w.share("subspace", dim=d, decimals=2, weight=2)] for d in (1, 2, 4, 6, 8, 10, 20)
    ]
    caption = w.say("Tabell 1: Underrumsmetoden för olika baser.", "Table 1: The SVD method.")
    return [Table(rows, caption)]


def spanning_headers(w):
    methods = ("centroid", "nearest")
    three = w.say(["Rätt", "Fel", "%"], ["Right", "Wrong", "%"])
    rows = [["", *(cell for m in methods for cell in (w.names[m], None, None))]]
    rows.append([w.say("Klass", "Class"), *three, *three])
    for label in [*range(10), None]:
        rows.append([w.say("Totalt", "Total") if label is None else str(label)])
        for method in methods:
            right = w.right(method, label)
            rows[-1] += [w.count(right), w.count(w.size(label) - right), w.share(method, label)]
    caption = w.say("Tabell 1: Resultat per klass.", "Table 1: Results for each class.")
    return [Table(rows, caption, header=2, split_at=w.random.choice([None, 6, 12]))]


def with_predicted_counts(w):
    given = w.score("subspace").confusion.sum(axis=0)
    rows = [
        w.say(
            ["Siffra", "Antal", "Gissade", "Andel rätt"],
            ["Digit", "Tested", "Predicted", "Accuracy"],
        )
    ]
    rows += [
        [str(label), str(w.size(label)), str(given[label]), w.percent("subspace", label)]
        for label in range(10)
    ]
    caption = w.say("Tabell 1: Underrumsmetoden, d = {}.", "Table 1: The subspace method, d = {}.")
    return [Table(rows, caption.format(w.dim))]


def methods_down(w):
    rows = [
        w.say(
            ["Metod", "Antal rätt", "Andel", "Tid (s)"], ["Method", "Correct", "Share", "Time (s)"]
        )
    ]
    for method, time in (("nearest", "97.3"), ("centroid", "0.8"), ("subspace", "2.5")):
        name = w.names[method] + f" (d = {w.dim})" * (method == "subspace")
        rows.append([name, w.count(w.right(method), 2), w.percent(method, weight=2), time])
    rows.append([w.say("Tangentavstånd [2]", "Tangent distance [2]"), "1955", "97.4%", "-"])
    return [Table(rows, w.say("Tabell 1: Jämförelse.", "Table 1: The methods compared."))]


def prose(w):
    def percent(*arguments, **options):
        return w.percent(*arguments, weight=3, **options)

    shares = [100 * w.right("subspace", label) / w.size(label) for label in range(10)]
    chart = Chart(
        [max(share, 77) for share in shares],
        w.say("Figur 2: Andel rätt för varje siffra.", "Figure 2: Accuracy for each digit."),
    )
    if w.language == "sv":
        return [
            f"Med d = {w.dim} klassificerade underrumsmetoden {w.count(w.right('subspace'), 3)} av "
            f"{w.tested} siffror rätt, vilket motsvarar {percent('subspace')}. Centroidmetoden gav "
            f"{percent('centroid')} rätt och närmaste granne {percent('nearest', decimals=2)}.",
            chart,
            f"För siffran {w.label} nådde centroidmetoden {percent('centroid', w.label)} rätt.",
        ]
    return [
        f"The subspace method with d = {w.dim} reached an accuracy of {percent('subspace')}. "
        f"Nearest neighbour and the centroid method classified {percent('nearest')} and "
        f"{percent('centroid')} of the test set correctly, respectively.",
        chart,
        f"The centroid method had an error rate of {percent('centroid', wrong=True)} in total, and "
        f"got {w.count(w.right('centroid', 0), 3)} of the {w.size(0)} zeros right.",
    ]


SHAPES = (
    right_and_wrong, one_class_against_d, classes_along, confusion, against_d, spanning_headers,
    with_predicted_counts, methods_down, prose,
)  # fmt: skip


def around(w, results):
    """A whole report. None of the numbers outside `results` is a result of the group's."""
    if w.language == "sv":
        return [
            Heading("Klassificering av handskrivna siffror (exempel)"),
            Heading("1. Inledning"),
            f"Vi använder datamängden USPS från 1990, med {w.trained} träningsbilder och "
            f"{w.tested} "
            "testbilder. Enligt Eldén [1] ger underrumsmetoden 93,1 % rätt, och en människa har "
            "2,5 % fel. Testmängden utgör 21,6 % av alla bilder.",
            "Figur 1: Några siffror ur träningsmängden.",
            Heading("2. Metod"),
            "Varje bild görs om till en vektor genom att kolonnerna staplas. Underrumsmetoden "
            "använder de första singulärvektorerna för varje klass, och de fångar 87,2 % av "
            "variansen. Den klass som ger minst residual väljs.",
            Heading("3.Resultat"),
            *results,
            Heading("4. Diskussion"),
            "Alla metoder fick över 78 % rätt. Grupp 4 fick 80,3 % rätt med centroidmetoden. "
            "Körningen tog 93,2 sekunder, och 12 av 166 åttor klassades som treor.",
            Heading("4.1 Slutsats"),
            "Skillnaden mellan de två bästa metoderna är bara 0,9 procentenheter.",
            Heading("5. Källor"),
            "[1] En lärobok i matrismetoder, 2007, s. 113-128.",
            "[2] En artikel om tangentavstånd, 1993.",
        ]
    return [
        Heading("Classifying handwritten digits (an example)"),
        Heading("1 Problem Description"),
        f"We use the USPS digits, with {w.trained} training images and {w.tested} test images. "
        "LeCun et al. (1990) report an error rate of 3.4% for a neural network, and guessing at "
        "random gives 10.3% correct.",
        "Figure 1: Some digits from the training set.",
        Heading("2 Approach"),
        "Each image is reshaped into a column vector. The subspace method keeps the first singular "
        "vectors of each class, and assigns a digit to the class with the smallest residual.",
        Heading("3 Results"),
        *results,
        Heading("4 Analysis"),
        "The accuracies lie between 74% and 99%. The group that we opposed got 91.7% correct. "
        "Of all the errors, 14.5% were twos. The script ran for 96.4 seconds.",
        Heading("5 Conclusion"),
        "With more training data we would expect an accuracy of 96.5%.",
        Heading("References"),
        "[1] A textbook on matrix methods, 2007.",
        "[2] A paper on tangent distance, 1993.",
    ]


def corpus(answers, producers, seed=0, shapes=SHAPES, slips=0.09):
    """Each shape from each producer, in a layout drawn at random."""
    reports = []
    for producer in producers:
        for shape in shapes:
            name = f"{shape.__name__}-{producer}-{seed}".replace("_", "-")
            choose = random.Random(name).choice
            writer = Writer(answers, name, choose(["sv", "en"]), slips)
            blocks = around(writer, shape(writer))
            widest = max((len(b.rows[0]) for b in blocks if isinstance(b, Table)), default=0)
            report = Report(
                name,
                blocks,
                producer,
                columns=choose([1, 2]) if widest < 8 or producer == "latex" else 1,
                align=choose(["left", "center", "right"]),
                captions_above=choose([True, False]),
                repeats_header=choose([True, False]),
                font=choose(["Liberation Serif", "Liberation Sans"]),
                planted=writer.planted,
            )
            reports.append(report)
    return reports


def flagged(assessment, level="error"):
    """The numbers that errors, or questions, point at."""
    return [
        mark["printed"].removesuffix("%").strip().removesuffix(".0")
        for finding in assessment.findings
        if level == ("question" if finding.question else finding.severity)
        for mark in finding.values.get("marks", [])
    ]


def missed_and_false(report, assessment):
    """The wrong numbers that nothing points at, and the right ones that an error does."""
    planted = Counter(text.removesuffix(".0") for text in report.planted)
    accused, asked = (Counter(flagged(assessment, level)) for level in ("error", "question"))
    return list((planted - accused - asked).elements()), list((accused - planted).elements())
