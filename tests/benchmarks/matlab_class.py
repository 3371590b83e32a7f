"""Nine example folders with the traits of real ones.

They hold 20 entry points. Ten have a double loop, and three of those take a matrix norm.
"""

IMA = """function ima(A)
a = reshape(squeeze(A), 16, 16); a = a - min(min(a));
colormap(linspace(1, 0, 20)' * ones(1, 3)); image(20 * a / max(max(a)))
"""
START = "clear; clc; close all\nload uspsDigits\n"
VECTORS = "X = reshape(trainDigits, 256, 7291); Y = reshape(testDigits, 256, 2007);\n"
MEANS = """M = zeros(16, 16, 10); antal = zeros(1, 10);
for j = 1:7291
    s = trainAns(j) + 1; M(:,:,s) = M(:,:,s) + trainDigits(:,:,j); antal(s) = antal(s) + 1;
end
for s = 1:10, M(:,:,s) = M(:,:,s) / antal(s); subplot(2, 5, s), ima(M(:,:,s)), end
"""
BY_CLASS = """for s = 0:9
    n = sum(testAns == s); r = sum(gissning(testAns == s) == s);
    fprintf('Digit %d: Correct %d / %d (%.2f%%)\\n', s, r, n, 100 * r / n);
end
"""
BASES = """for s = 0:9
    A = [];
    for j = 1:7291
        if trainAns(j) == s, A = [A reshape(trainDigits(:,:,j), 256, 1)]; end
    end
    [U, S, V] = svd(A); B(:,:,s+1) = U(:, 1:d);
end
"""
DISTANCES = {
    "vector": "norm(X(:,j) - Y(:,i))",
    "squares": "sqrt(sum(sum((trainDigits(:,:,j) - testDigits(:,:,i)).^2)))",
    "reshaped": "norm(reshape(trainDigits(:,:,j), 256, 1) - reshape(testDigits(:,:,i), 256, 1))",
    "matrix": "norm(trainDigits(:,:,j) - testDigits(:,:,i))",
}


def into_a_vector(distance, last=7291):
    return f"""{START}{VECTORS}gissning = zeros(2007, 1); tic
for i = 1:2007
    for j = 1:{last}, avst(j) = {DISTANCES[distance]}; end
    [~, j] = mink(avst, 1); gissning(i) = trainAns(j);
end
toc
{BY_CLASS}"""


def only_counting(distance):
    return f"""{START}{VECTORS}ratt = 0;
for i = 1:2007
    minsta = inf;
    for j = 1:7291
        a = {DISTANCES[distance]};
        if a < minsta, minsta = a; svar = trainAns(j); end
    end
    if svar == testAns(i), ratt = ratt + 1; end
end
disp([num2str(100 * ratt / 2007) '% Korrekta'])
"""


def centroid(norm=", 'fro'"):
    return f"""{START}{MEANS}gissning = zeros(2007, 1);
for i = 1:2007
    for s = 1:10, avst(s) = norm(M(:,:,s) - testDigits(:,:,i){norm}); end
    [~, s] = min(avst); gissning(i) = s - 1;
end
{BY_CLASS}"""


def subspace(dim, residual="b - B(:,:,s) * (B(:,:,s)' * b)"):
    return f"""{START}d = {dim};\n{BASES}resultat = [testAns zeros(2007, 1)];
for i = 1:2007
    b = reshape(testDigits(:,:,i), 256, 1);
    for s = 1:10, r(s) = norm({residual}); end
    [~, s] = min(r); resultat(i, 2) = s - 1;
end
gissning = resultat(:, 2);
{BY_CLASS}"""


BY_FUNCTION = {
    "arRatt.m": """function ok = arRatt(bilder, etiketter, bild, facit)
for j = 1:size(bilder, 3), a(j) = norm(bilder(:,:,j) - bild, 'fro'); end
[~, j] = min(a); ok = etiketter(j) == facit;
""",
    "main.m": f"""{START}{MEANS}for i = 1:2007
    traff(i, 1) = arRatt(M, 0:9, testDigits(:,:,i), testAns(i));
    traff(i, 2) = arRatt(trainDigits, trainAns, testDigits(:,:,i), testAns(i));
end
for s = 0:9, procent(s+1, :) = 100 * mean(traff(testAns == s, :)); end
bar(0:9, procent)
""",
}
# Each group's files, and the causes that must be named.
FOLDERS = {
    "group1": ({"granne.m": into_a_vector("vector"), "centroid.m": centroid()}, set()),
    "group2": (
        {"nn.m": only_counting("squares"), "medel.m": centroid(), "svd8.m": subspace(8)},
        set(),
    ),
    "group3": ({"granne.m": into_a_vector("matrix"), "centroid.m": centroid("")}, {"matrix-norm"}),
    "group4": (BY_FUNCTION | {"underrum.m": subspace(10, "B(:,:,s) * (B(:,:,s) \\ b) - b")}, set()),
    "group5": (
        {
            "granne.m": only_counting("reshaped"),
            "gammal.m": into_a_vector("matrix"),
            "c.m": centroid(),
        },
        set(),
    ),
    "group6": (
        {"granne.m": into_a_vector("vector", 2007), "c.m": centroid()},
        {"truncated-training"},
    ),
    "group7": ({"a.m": into_a_vector("squares"), "b.m": only_counting("vector")}, set()),
    "group8": ({"granne.m": only_counting("matrix"), "d5.m": subspace(5)}, {"matrix-norm"}),
    "group9": (
        {"d7.m": subspace(7), "d9.m": subspace(9, "(eye(256) - B(:,:,s) * B(:,:,s)') * b")},
        set(),
    ),
}
