"""Right reports that meet the whole assignment, in varied words and dispositions. Model-written."""

# ruff: noqa: E501

import random

from tests.report import more_samples, samples
from tests.report.producers import Heading, Report

PER_CLASS = (
    samples.right_and_wrong, samples.classes_along, samples.confusion, samples.spanning_headers,
    samples.with_predicted_counts, samples.prose, more_samples.two_blocks, more_samples.out_of,
    more_samples.classes_against_d, more_samples.one_table_each, more_samples.listed_lines,
)  # fmt: skip

# A heading, or the key of a paragraph.
DISPOSITIONS = {
    "sv": [
        "1. Inledning|aim|data|2. Metod|method|3.Resultat|results|own|4. Diskussion|why|4.1 Slutsats|end|5. Källor",
        "Inledning|Bakgrund|aim|Data|data|Metod|Teori|method|Resultat och diskussion|results|own|why|Slutsatser|end|Referenser",
        "1 Bakgrund|aim|2 Metod|2.1 Datamängd|data|2.2 Algoritmer|method|3 Resultat|3.1 Alla siffror|results|3.2 Vår siffra|own|4 Diskussion|4.1 Felen|why|4.2 Slutsats|end|Referenser",
        "Syfte|aim|data|Genomförande|method|Resultat|results|own|Diskussion och slutsats|why|end|Källförteckning",
    ],
    "en": [
        "1 Introduction|aim|data|2 Method|method|3 Results|results|own|4 Discussion|why|5 Conclusions|end|References",
        "Problem Description|aim|The data|data|Approach|Algorithm|method|Results|results|Our digit|own|Analysis|why|Summary|end|References",
        "I. Introduction|aim|II. Methods|data|method|III. Results|results|own|why|IV. Conclusion|end|References",
        "Background|aim|data|How the classifiers work|method|What we found|results|own|Discussion|why|end|Sources",
    ],
}  # fmt: skip

PARAGRAPHS = {
    "sv": {
        "aim": [
            "Posten sorterar miljontals brev varje dag, och då måste en dator kunna läsa postnummer. Vi undersöker hur bra det går med linjär algebra.",
            "Syftet med miniprojektet var att skriva ett program i MATLAB som känner igen handskrivna siffror.",
        ],
        "data": [
            "Siffrorna kommer från USPS [1]. Träningsmängden innehåller {trained} siffror och testmängden {tested}. Varje bild är {side}x{side} pixlar och görs om till en vektor i R^{features}.",
            "Vi fick en fil med {trained} kända siffror att träna på och {tested} okända. Med reshape blev varje {side} × {side}-matris en kolonn med {features} element.",
            "Datan består av drygt {rounded} träningsbilder och {tested} testbilder i tio klasser. Pixlarna läggs efter varandra i en lång kolumn.",
        ],
        "method": [
            "Centroidmetoden räknar ut medelvärdet för varje klass, och närmaste granne jämför med alla träningssiffror. I underrumsmetoden görs en SVD, A = UΣV^T, och de d = {dim} första kolonnerna i U blir en bas B. Residualen är r = ||b - Bx||. Den klass som ger minst residual eller avstånd väljs.",
            "Vi provade närmaste granne, centroid och underrum. För varje siffra sparade vi de {dim} vänstersingulärvektorer som hör till de största singulärvärdena. Testsiffran projiceras på dem, och den siffra vars projektion är längst blir svaret. De andra två metoderna mäter euklidiskt avstånd till medelbilden respektive träningsbilderna.",
        ],
        "own": [
            "Vår grupp studerade siffran {label}. Figur 3 visar tre som blev rätt och tre som blev fel.",
            "Nedan visas några exempel på vår siffra, både lyckade och misslyckade.",
        ],
        "why": [
            "De siffror som blev fel är slarvigt skrivna och liknar andra siffror. Det är rimligt, eftersom även vi hade svårt att läsa dem.",
            "När öglan inte är sluten hamnar bilden närmare en annan klass. Sådana bilder har också störst residual.",
        ],
        "end": [
            "Resultaten visar att enkla metoder räcker långt, och att ett underrum är bättre än ett medelvärde.",
            "Det går att känna igen de flesta siffror, men inte tillräckligt många för posten.",
        ],
    },
    "en": {
        "aim": [
            "Reading handwriting is easy for people and hard for computers. We ask how far linear algebra gets us.",
            "The goal of this project is to recognise handwritten digits automatically.",
        ],
        "data": [
            "We use the USPS data [1], with {trained} training images and {tested} test images of {side} × {side} pixels. Each is flattened into a vector with {features} entries.",
            "The file uspsDigits.mat holds {trained} labelled digits and another {tested} to test on. Unlike MNIST, with its 60000 training images, it is small. We treat every picture as a point in R^{features}.",
        ],
        "method": [
            "The centroid method compares a digit with the mean of each class, and nearest neighbour with every training digit, by the distance ||b - a||. The subspace method takes the SVD A = USV^T and keeps the first {dim} columns of U as a basis. The class with the smallest residual is chosen.",
            "We tried nearest neighbour, centroids and SVD bases. We keep the {dim} singular vectors with the largest singular values, solve a least-squares problem for each class, and answer with the class that fits best.",
        ],
        "own": [
            "Our digit is {label}. Figure 3 has three that were right and three that were wrong.",
            "Some successes and failures for our class are shown below.",
        ],
        "why": [
            "The misclassified images look like other digits, because they are slanted or have a gap in a stroke.",
            "Thin pen strokes overlap little with the typical image, so such digits end up in another class.",
        ],
        "end": [
            "A few basis vectors for each class give a high accuracy at a small cost, so we recommend that method.",
            "Linear algebra goes a long way, though a post office would want something more reliable.",
        ],
    },
}  # fmt: skip
CAPTIONS = {
    "sv": {"data": "Figur 1: Exempel ur träningsmängden.", "own": "Figur 3: Rätt och fel klassificerade bilder."},
    "en": {"data": "Figure 1: Some training digits.", "own": "Figure 3: Correctly and wrongly classified images."},
}  # fmt: skip


def whole_report(answers, producer, seed):
    choose = random.Random(f"{producer} {seed}").choice
    language = choose(["sv", "en"])
    writer = samples.Writer(answers, seed, language, slips=0)
    problem = answers.problem
    values = {
        **vars(writer),
        "side": problem.image_shape[0],
        "features": problem.features,
        "rounded": writer.trained // 1000 * 1000,
    }
    blocks = [Heading(writer.say("Handskrivna siffror", "Handwritten digits")), "Anna A, Bo B"]
    for part in choose(DISPOSITIONS[language]).split("|"):
        if part == "results":
            blocks += choose(PER_CLASS)(writer)
        elif part in PARAGRAPHS[language]:
            text = choose(PARAGRAPHS[language][part]).format(**values)
            # These would have to be in a formula for TeX.
            blocks.append(text.translate({94: "", 931: "S"}) if producer == "latex" else text)
            blocks += filter(None, [CAPTIONS[language].get(part)])
        else:
            blocks.append(Heading(part))
    blocks.append("[1] L. Eldén, Matrix Methods in Data Mining and Pattern Recognition, 2007.")
    is_wide = any(len(getattr(block, "rows", [[]])[0]) > 7 for block in blocks)
    return Report(f"report-{producer}-{seed}", blocks, producer, 1 if is_wide else choose([1, 2]))
