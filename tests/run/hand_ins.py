"""Small hand-ins of scripts, and ways to write them."""

import json
import zipfile
from xml.sax.saxutils import escape

from tests.support import assess

CENTROIDS = """load uspsDigits
for k = 0:9
    M(:,k+1) = reshape(mean(trainDigits(:,:,trainAns==k), 3), [], 1);
end
T = reshape(testDigits, [], length(testAns));
"""
CENTROID = f"""{CENTROIDS}for i = 1:length(testAns)
    [~, j] = min(vecnorm(M - T(:,i)));
    gissning(i) = j - 1;
end
"""
DOUBLE_LOOP = """load uspsDigits
ratt = 0;
for i = 1:length(testAns)
    minsta = inf;
    b = testDigits(:,:,i);
    for j = 1:length(trainAns)
        skillnad = b - trainDigits(:,:,j);
        avst = norm(skillnad(:));
        if avst < minsta
            minsta = avst; svar = trainAns(j);
        end
    end
    if svar == testAns(i), ratt = ratt + 1; end
end
disp([num2str(100*ratt/length(testAns)) '% Korrekta'])
"""
PYTHON_CENTROIDS = """import numpy as np, scipy.io
data = scipy.io.loadmat('/Users/example/Desktop/uspsDigits.mat')
y, answers = data['trainAns'].ravel(), data['testAns'].ravel()
X, T = data['trainDigits'].reshape(-1, len(y)), data['testDigits'].reshape(-1, len(answers))
M = np.array([X[:, y == k].mean(axis=1) for k in range(10)])
"""
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def assess_files(folder, files, answers, **settings):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return assess(folder, answers, **settings)


def counted(assessment):
    results = [result for result in assessment.results if not result.set_aside]
    return {(result.method, result.verdict, result.cause) for result in results}


def write_live_script(path, code, outputs):
    """`outputs` are pairs of a type and the fields of its data."""
    paragraph = (
        '<w:p><w:pPr><w:pStyle w:val="{}"/></w:pPr><w:r><w:t><![CDATA[{}]]></w:t></w:r></w:p>'
    )
    cell = paragraph.format("code", code)
    body = (
        f"{paragraph.format('text', 'Ett exempel.')}<w:p><w:pPr><w:sectPr/></w:pPr></w:p>"
        f'<mc:AlternateContent xmlns:mc="urn:mc"><mc:Choice>{cell}</mc:Choice>'
        f"<mc:Fallback>{cell}</mc:Fallback></mc:AlternateContent>"
    )
    elements = "".join(
        "<element><outputData>"
        + "".join(f"<{key}>{escape(str(value))}</{key}>" for key, value in data.items())
        + f"</outputData><type>{kind}</type></element>"
        for kind, data in outputs
    )
    with zipfile.ZipFile(path, "w") as archive:
        document = f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
        archive.writestr("matlab/document.xml", document)
        saved = f"<embeddedOutputs><outputArray>{elements}</outputArray></embeddedOutputs>"
        archive.writestr("matlab/output.xml", saved)


def per_class_output(answers, method):
    shares = answers.score(method).per_class / answers.problem.test_sizes
    value = "\n".join(f"    {share:.4f}" for share in shares)
    return "matrix", {"name": "ans", "value": value, "rows": 10, "columns": 1}


def notebook(cells, printed=""):
    made = [{"cell_type": "code", "source": code.splitlines(True), "outputs": []} for code in cells]
    made[-1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": [printed]}]
    return json.dumps({"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
